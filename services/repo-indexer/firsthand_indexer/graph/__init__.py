"""Questions about the whole graph: paths, neighbours, Cypher and the report."""
