"""Endpoints, their handlers and captured requests."""

from firsthand_indexer.domains.protocol import Domain


class HttpDomain(Domain):
    name = "http"
