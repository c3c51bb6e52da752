"""The HTTP interface. Routes parse, check who is asking, call and answer."""
