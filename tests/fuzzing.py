"""Strategies that spoil a sound file a little, so that a reader gets far enough to be hurt."""

import copy

from hypothesis import strategies as st

SCRAPS = st.binary(max_size=4) | st.sampled_from(
    [
        *(b"\0", b"\n", b"\r", b'"', b"\\", b"<", b"[" * 2000, b"\xff\xfe", rb"\ud800"),
        *(b"-1", b"0", b"9" * 30, b"1e999", b"nan", b"null"),
    ]
)
VALUES = st.sampled_from(
    [
        *(None, True, False, -1, 0, 1, 2**31 - 1, 2**70, 0.5, 1e300, [], [[]], [""], {}, {"a": []}),
        *("", " ", "\0", "\ud800", "x" * 300, "repository:", "é:\n"),
        *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z", "1970-01-01T00:00:00Z"),
    ]
)


@st.composite
def damaged(draw, content):
    """The bytes with a few short stretches replaced, and sometimes cut short."""
    content, chance = bytearray(content), draw(st.randoms(use_true_random=True))
    for scrap in draw(st.lists(SCRAPS, min_size=1, max_size=3)):
        start = chance.randrange(len(content))
        content[start : start + chance.randrange(4)] = scrap
    return bytes(content[: chance.randrange(len(content))] if chance.random() < 0.2 else content)


@st.composite
def mutated(draw, document):
    """A JSON document with a few values removed, made odd, or taken from elsewhere in it."""
    document, chance = copy.deepcopy(document), draw(st.randoms(use_true_random=True))
    for odd in draw(st.lists(VALUES, min_size=1, max_size=3)):
        everywhere = list(places(document))
        if not everywhere:
            break
        holder, key = chance.choice(everywhere)
        alike = [other[name] for other, name in everywhere if name == key]
        if chance.random() < 0.1:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(chance.choice([odd, chance.choice(alike)]))
    return document


def places(value):
    """Each list or object within a JSON document, with each of its keys."""
    inner = value.items() if isinstance(value, dict) else ()
    for key, item in enumerate(value) if isinstance(value, list) else inner:
        yield value, key
        yield from places(item)
