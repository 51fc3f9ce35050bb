"""Finding files and running the checker over them: configuration, the cache, workers and the baseline."""

# Allocations between two collections, in our own processes. We make many objects and few cycles.
YOUNG_OBJECTS = 300_000
