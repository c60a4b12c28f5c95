"""The confidence from which an edge counts as resolved, and not as a guess."""

# An edge at this confidence or above is resolved; below it, a guess.
RESOLVED = 0.8
