"""Whether memory works here: counts of its use, marks on answers, and trials of extraction."""
