"""XML as the report formats use it."""

from pathlib import Path
from xml.etree import ElementTree

from firsthand.text import decode


def root_of(path: Path) -> ElementTree.Element:
    """Decoded first: a file that was saved again often declares an encoding that it has lost."""
    content = decode.decode(path.read_bytes()).lstrip()
    if "<!ENTITY" in content:
        raise ValueError("it declares XML entities, which no coverage tool writes")
    try:
        return ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
