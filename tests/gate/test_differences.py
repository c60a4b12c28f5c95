import pytest

from firsthand_gate.text.wording import Wording
from firsthand_gate.verdict import mismatches


def found(query, memory):
    listed = mismatches.between(Wording(query), Wording(memory))
    return [(each.what, each.asked, each.stored) for each in listed]


@pytest.mark.parametrize(
    ("query", "memory", "difference"),
    [
        ("timeout on staging", "In prod it is 5 s.", ("environment", "staging", "prod")),
        ("limit in the demo environment", "On staging, 9.", ("environment", "demo", "staging")),
        ("crash on Windows", "It crashes on Ubuntu.", ("platform", "Windows", "Ubuntu")),
        ("fails on Ruby 3.3", "Ruby 3.1 fails.", ("version", "Ruby 3.3", "Ruby 3.1")),
        ("pin lib==2.0.1?", "We need lib==2.0.10.", ("version", "lib==2.0.1", "lib==2.0.10")),
        ("exits with code 2", "It exited with code 137.", ("version", "code 2", "code 137")),
        ("the proxy gives 504", "We saw 502s.", ("status", "504", "502")),
        ("a.b.KeyError in sync", "Sync hit OSError.", ("error", "KeyError", "OSError")),
        ("the mail service", "The tax service.", ("service", "mail service", "tax service")),
        ("copy from b1 to a1", "Copy from a1 to b1.", ("direction", "b1 to a1", "a1 to b1")),
    ],
)
def test_names_the_difference(query, memory, difference):
    assert difference in found(query, memory)


@pytest.mark.parametrize(
    ("query", "memory"),
    [
        ("timeout in production", "In prod it is 5 s."),
        ("timeout in production", "The timeout is 5 s."),
        ("timeout on staging", "Staging differs from production."),
        ("sliding windows on Linux", "On Ubuntu the windows overlap."),
        ("fails on Ruby 3.1.4", "Ruby 3.1 fails."),
        ("works on Node 18?", "Node 16 to 20 work."),
        ("move to lib 2.x", "We stay on lib 1.9, as 2.x breaks."),
        ("pool of size 20 is full", "The pool of size 5 was full."),
        ("broken since 2.53", "See the range 1..20 in 2.53."),
        ("takes 500 ms", "It gave 404."),
        ("otterly is slow", "Add an index."),
        ("otterly calls badgerly", "badgerly retries twice."),
    ],
)
def test_what_only_one_side_says_is_no_difference(query, memory):
    assert found(query, memory) == []


@pytest.mark.parametrize(
    ("query", "applies_to", "differs"),
    [
        ("on postgres 16", "postgres 14", True),
        ("on Postgres 16", "PostgreSQL 14", True),
        ("on postgres 15", "postgres 14-16", False),
        ("python 3.12", "python>=3.11", False),
        ("python 3.9", "python >= 3.11", True),
        ("python 3.13", "python>=3.11,<3.13", True),
        ("python 3.12.1", "Python 3.11+", False),
        ("pydantic 2.4", "pydantic<2", True),
        ("node v18", "Node 20 or later", True),
        ("in production", "staging", True),
        ("anywhere", "staging, postgres 14", False),
    ],
)
def test_applies_to_is_read_as_ranges(query, applies_to, differs):
    assert bool(mismatches.from_declared(Wording(query), applies_to)) is differs
