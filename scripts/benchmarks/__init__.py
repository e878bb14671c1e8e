"""The benchmarks. A module with a `run()` is a section of `scripts/bench`; `DEFAULT = True` runs it unasked."""
