"""All of the authority's SQL. Each module is a set of functions over a `Transaction`."""
