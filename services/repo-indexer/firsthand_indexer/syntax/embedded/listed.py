"""The kinds of file that hold code among other things, by extension."""

from collections.abc import Callable

from .components import astro, svelte, vue
from .erb import erb
from .excerpt import Excerpt
from .notebooks import notebook
from .scripts import has_no_extension, script

_READERS: dict[str, Callable[[bytes], Excerpt]] = {
    "vue": vue,
    "svelte": svelte,
    "astro": astro,
    "erb": erb,
    "ipynb": notebook,
}


def excerpt_of(path: str, source: bytes) -> Excerpt | None:
    """The code in a file of one of these kinds. It may raise `Unparsable`."""
    if has_no_extension(path):
        return script(path, source)
    read = _READERS.get(path.rpartition(".")[2].lower())
    return read(source) if read else None
