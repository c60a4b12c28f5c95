from dataclasses import dataclass, field

import pytest

from firsthand import FirsthandError, config


@dataclass(frozen=True)
class Database:
    url: str
    timeout: float = 1.0


@dataclass(frozen=True)
class Settings:
    names: tuple[str, ...] = ()
    threads: int | None = None
    databases: dict[str, Database] = field(default_factory=dict)


def load(home, data):
    config.path(home).write_bytes(data if isinstance(data, bytes) else data.encode())
    return config.table(home, "schema", Settings)


def test_a_missing_file_gives_the_defaults(home):
    assert config.table(home, "schema", Settings) == Settings()


def test_nested_tables_are_typed(home):
    text = '[schema]\nnames = ["a"]\nthreads = 2\n[schema.databases.shop]\nurl = "x"\ntimeout = 3'
    assert load(home, text) == Settings(("a",), 2, {"shop": Database("x", 3.0)})


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(home, encoding, newline):
    text = f'[schema]{newline}names = ["café"]{newline}'
    assert load(home, text.encode(encoding)).names == ("café",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[schema\n", "line 1"),
        ("[schema]\nnames = [“a”]\n", "curly quotes"),
        ("[schema]\nthreads =\u00a02", "no-break"),
        ('[schema]\nnames = ["C:\\Users"]\n', "backslash"),
        ("[shema]", "did you mean 'schema'"),
        ("[schema]\nthread = 1", "did you mean 'threads'"),
        ("[schema]\nthreads = true", "schema.threads must be a whole number"),
        ('[schema]\nnames = "a"', "schema.names must be a list"),
        ("[schema.databases.shop]\ntimeout = 1", "schema.databases.shop.url must be set"),
        ("schema = 3", "schema must be a table"),
    ],
)
def test_a_mistake_is_named(home, text, cause):
    with pytest.raises(FirsthandError) as raised:
        load(home, text)
    assert cause in str(raised.value)
    assert str(config.path(home)) in str(raised.value)
    assert raised.value.reason == "BAD_CONFIG"


@pytest.mark.parametrize("name", ["user", "machine"])
def test_an_identity_cannot_be_blank(home, name):
    config.path(home).write_text(f'[identity]\n{name} = " "')
    with pytest.raises(FirsthandError, match=f"identity.{name} must be a name"):
        config.identity(home)
