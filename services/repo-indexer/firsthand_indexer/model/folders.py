"""How near two files of a repository are."""

from itertools import takewhile


def shared_folders(one: str, other: str) -> int:
    """How many folders two files' paths start with alike."""
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
