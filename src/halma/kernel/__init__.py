"""The hot loops, compiled by Numba. Nothing here checks its input: the layers above do."""
