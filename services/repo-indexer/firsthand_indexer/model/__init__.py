"""The graph's vocabulary: symbols, nodes, edges and their kinds."""
