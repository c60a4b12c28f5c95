"""Runs the tests that depend on Python's version on each other supported Python that is here."""

import sys
import tempfile

from install import PYTHON, ROOT, SUPPORTED, VERSION, find_uv, interpreters, output, succeeds

# Line events, mitmproxy, marshal, the members of built-in types and the reading of dates differ.
TESTS = (
    "tests/common/test_dates.py",
    "tests/indexer/analysis/test_python.py",
    "tests/indexer/domains/coverage/test_tests.py",
    "tests/indexer/domains/http/test_proxy.py",
    "tests/indexer/test_service.py",
)
# None of those tests loads a model or opens a browser.
LEFT_OUT = ("sentence-transformers", "playwright", "scikit-learn")


def passes(uv: str, python: str, version: str) -> bool:
    venv = ROOT / f".tools/python{version}"
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as overrides:
        overrides.writelines(f"{name}; sys_platform == 'never'\n" for name in LEFT_OUT)
        overrides.flush()
        install = [
            "--python",
            venv,
            "--constraint",
            "constraints.txt",
            "--override",
            overrides.name,
        ]
        return (
            succeeds(uv, "venv", "--quiet", "--allow-existing", "--python", python, venv)
            and succeeds(uv, "pip", "install", "--quiet", *install, "--editable", ".[dev]")
            and succeeds(venv / "bin/pytest", "--quiet", "-n", 2, "--dist", "loadfile", *TESTS)
        )


def main() -> None:
    uv, own = find_uv(str(PYTHON)), output(PYTHON, "-c", VERSION)
    for version in sorted(set(SUPPORTED) - {own}):
        found = (each for each in interpreters(version) if output(each, "-c", VERSION) == version)
        if python := next(found, None):
            print(f"Python {version}:", flush=True)
            if not passes(uv, python, version):
                sys.exit(f"The tests failed on Python {version}.")
        else:
            print(f"Python {version} is not here, so it is not tested.")


if __name__ == "__main__":
    main()
