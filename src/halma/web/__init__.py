"""The browser app: a local server, and the page in `static/`. Start it with `halma serve`."""
