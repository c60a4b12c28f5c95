"""Questions about the whole graph: paths, neighbours and the report."""
