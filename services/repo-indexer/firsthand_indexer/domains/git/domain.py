"""History, blame and co-change."""

from firsthand_indexer.domains.protocol import Domain


class GitDomain(Domain):
    name = "git"
    background = True
