"""The benchmark. pytest does not run it: see scripts/benchmark."""
