import pytest


def lines(expected):
    return {line.strip() for line in expected.strip().splitlines()}


def spelt(link, arrow):
    """A guess ends in `?`."""
    name = link.source.partition("::")[2] or link.source.rpartition("/")[2].rstrip(":")
    return f"{link.target.removeprefix('endpoint:')} {arrow} {name}{'?' * (link.confidence < 0.8)}"


@pytest.fixture
def check(indexed_application):
    """Indexes files, and compares every `serves` edge, or every `requests` edge, or both."""

    def check(files, served=None, requested=None):
        app = indexed_application(files)
        for kind, arrow, expected in (("serves", "->", served), ("requests", "<-", requested)):
            if expected is not None:
                assert {spelt(link, arrow) for link in app.links("http", kind)} == lines(expected)
        return app

    return check
