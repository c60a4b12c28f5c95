"""History, blame and co-change."""
