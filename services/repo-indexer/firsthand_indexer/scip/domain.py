"""Edges from a compiler's index, which overrule parsed ones."""

from firsthand_indexer.domains.protocol import Domain


class ScipDomain(Domain):
    name = "scip"
    background = True
