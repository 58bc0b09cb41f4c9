"""Speed, as ratios within one run. docs/contributing/benchmarks.md gives the method."""
