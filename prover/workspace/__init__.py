"""Finding files and running the checker over them: configuration, the cache, workers and the baseline."""
