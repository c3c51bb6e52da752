"""The engine's kernels: evaluation, search, planning and learning."""
