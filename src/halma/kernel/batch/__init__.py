"""Many games at once, for the learning environments."""
