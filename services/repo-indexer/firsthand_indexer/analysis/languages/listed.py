"""The languages that are read. Each is a folder beside this file."""

from firsthand_indexer.analysis.resolver.language import Language

from .c.language import C
from .cpp import CPP
from .csharp import CSHARP
from .go import GO
from .java import JAVA
from .kotlin import KOTLIN
from .php import PHP
from .python import PYTHON
from .ruby import RUBY
from .rust import RUST
from .typescript import TYPESCRIPT

LANGUAGES: tuple[Language, ...] = (
    PYTHON,
    TYPESCRIPT,
    GO,
    JAVA,
    KOTLIN,
    CSHARP,
    PHP,
    RUBY,
    RUST,
    C,
    CPP,
)
