"""SCIP, the precision layer: what a compiler-backed indexer says of each name."""
