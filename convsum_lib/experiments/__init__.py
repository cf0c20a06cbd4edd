"""The experiments that notebooks and benchmarks run, each cached and spread over the cores."""
