"""The searches: beams that find short solutions, and rounds of breadth-first search that prove bounds."""
