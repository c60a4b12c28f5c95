"""How the files of each ecosystem say that they use a library."""

from typing import NamedTuple


class Ecosystem(NamedTuple):
    endings: tuple[str, ...]  # Of the files that may say so.
    pattern: str  # Matches the start of such a line. `NAME` is the library's.


# Python's and Go's manifests also list what their dependencies need, so only an import counts.
PYTHON = Ecosystem((".py",), r"(from|import) NAME\b")
GO = Ecosystem((".go",), r'(import )?([\w.]+ )?"[\w./-]*\bNAME[/"]')
NODE = Ecosystem(
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", "package.json"),
    r"""(\w|\}).*\b(from|import|require)[ (]*['"]NAME['"/]"""
    r"""|.*"NAME"\s*:\s*"([\d^~*>]|catalog|latest)""",
)
JVM = Ecosystem((".java", ".kt", ".scala", ".groovy"), r"import (static )?NAME\b")
DOTNET = Ecosystem(
    (".cs", ".fs", ".csproj"), r'((global )?using |open |<Package\w+ Include=")NAME\b'
)
RUST = Ecosystem(("Cargo.toml",), r"NAME(\.workspace)? *= *[\"{t]")
RUBY = Ecosystem((".rb", ".ru", "Gemfile"), r"""(gem|require) ['"]NAME(-rails)?['"/]""")
PHP = Ecosystem((".php",), r"use \\?NAME\b")
ELIXIR = Ecosystem((".ex",), r"use NAME\b")
NATIVE = Ecosystem((".c", ".cc", ".cpp", ".h", ".hpp"), r'# *include *[<"]NAME\b')
