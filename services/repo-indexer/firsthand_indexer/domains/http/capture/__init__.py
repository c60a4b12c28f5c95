"""The capture proxy, which is a process of its own, and what it leaves for the indexer."""
