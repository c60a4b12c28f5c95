"""The domains that are joined to the code."""

from firsthand_indexer.domains.config.domain import ConfigDomain
from firsthand_indexer.domains.coverage.domain import CoverageDomain
from firsthand_indexer.domains.git.domain import GitDomain
from firsthand_indexer.domains.http.domain import HttpDomain
from firsthand_indexer.domains.protocol import Domain
from firsthand_indexer.domains.schema.domain import SchemaDomain
from firsthand_indexer.domains.scip.domain import ScipDomain
from firsthand_indexer.domains.search.domain import SearchDomain

DOMAINS: tuple[type[Domain], ...] = (
    ScipDomain,
    GitDomain,
    SchemaDomain,
    HttpDomain,
    ConfigDomain,
    CoverageDomain,
    SearchDomain,
)
