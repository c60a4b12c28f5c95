"""repo-indexer: one parsed graph per work tree."""
