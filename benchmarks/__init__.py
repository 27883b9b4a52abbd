"""Timings, as ratios against the usual ways of doing the same. Run `python -m benchmarks`."""
