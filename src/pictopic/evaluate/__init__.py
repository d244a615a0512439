"""The measures by which `pictopic evaluate` and the benchmarks score results."""
