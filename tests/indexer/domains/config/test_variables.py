"""An environment variable leads to where it is read and set."""

from textwrap import dedent

from tests.harness import write
from tests.indexer.answers.graph.asking import asking

FILES = {
    "pyproject.toml": "",
    "a.py": """
        def connect(): return os.environ.get("DB_URL")
        def fake(): os.environ["DB_URL"] = "secret"
        # os.getenv("DB_URL")
        def start(): connect()
        class Settings(BaseSettings):
            model_config = SettingsConfigDict(env_prefix="db_")
            url: str
    """,
    "b.ts": "function b() { return process.env.DB_URL == 1 }\nconst { X, DB_URL } = process.env",
    "c.go": 'package c\nfunc c() { os.LookupEnv("DB_URL") }',
    "d.rb": 'def d\n  ENV.fetch("DB_URL")\nend',
    ".env.example": "DB_URL=secret",
    "Dockerfile": "FROM a\nENV DB_URL secret",
    "compose.yml": "a:\n environment:\n  - DB_URL=secret\n labels:\n  DB_URL: no\n x: ${DB_URL}",
    "pod.yaml": "env:\n- name: DB_URL\n  value: secret\nports:\n- name: DB_URL",
}


def test_reads_and_sets(tmp_path, home):
    write(tmp_path, {path: dedent(text) for path, text in FILES.items()})
    with asking(home, tmp_path) as asker:
        answer = asker.refs("env:DB_URL")
        assert "secret" not in asker.text("refs", "env:DB_URL") + asker.text("impact", "env:DB_URL")
        assert "a.start" in [each.symbol for each in asker.impact("env:DB_URL").results]
        assert [each.kind for each in asker.path("start", "env:DB_URL").edges] == ["calls", "reads"]
    assert [f"{each.kind} {each.path}:{each.line}" for each in answer.results] == [
        "sets .env.example:1",
        "sets Dockerfile:2",
        "reads a.py:2",
        "sets a.py:3",
        "reads a.py:8",
        "reads b.ts:1",
        "reads b.ts:2",
        "reads c.go:2",
        "sets compose.yml:3",
        "reads compose.yml:6",
        "reads d.rb:2",
        "sets pod.yaml:2",
    ]
