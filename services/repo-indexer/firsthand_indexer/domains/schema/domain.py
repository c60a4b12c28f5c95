"""Tables, and the code that queries them."""

from firsthand_indexer.domains.protocol import Domain


class SchemaDomain(Domain):
    name = "schema"
