import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import postgresql_server
from tests.harness import installed

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _nobodys_home(tmp_path_factory):
    """Keeps every test away from the real user's settings. Only download caches are shared."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME") or str(cache / "huggingface"))
        patch.setenv("HOME", str(tmp_path_factory.mktemp("user")))
        for name in ("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
            patch.delenv(name, raising=False)
        for name in ("FIRSTHAND_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    """An empty FIRSTHAND_HOME."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FIRSTHAND_HOME", str(path))
    return path


@pytest.fixture
def firsthand(home):
    """An installation in `home`, whose services are stopped after the test."""
    with installed(home) as installation:
        yield installation


@pytest.fixture(scope="session")
def postgres():
    """One PostgreSQL with pgvector, started by the first test that needs it."""
    with postgresql_server.running() as server:
        yield server


@pytest.fixture
def database_url(postgres):
    """An empty database, whose owner has a password and is no superuser."""
    with postgres.database() as url:
        yield url


@pytest.fixture
def anyio_backend():
    return "asyncio"
