"""What test runs measured."""

from firsthand_indexer.domains.protocol import Domain


class CoverageDomain(Domain):
    name = "coverage"
    background = True
