"""The gate's copy of the store, with the indexes that search it."""
