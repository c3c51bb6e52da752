"""The puzzle solver's kernels: packed positions, a set of them, and the children of each family."""
