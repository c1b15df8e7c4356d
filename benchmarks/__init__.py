"""Benchmarks, each run as `python -m benchmarks.FOLDER.NAME`."""
