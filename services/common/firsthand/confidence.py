"""The one scale on which every edge is trusted."""

# An edge at this confidence or above is resolved; below it, a guess.
RESOLVED = 0.8
