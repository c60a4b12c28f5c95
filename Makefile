BIN := .venv/bin
INPUTS := pyproject.toml constraints.txt
REPO ?= .
export REPO
# Tests start many short processes, each of which would otherwise compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint tools bench proto interface constraints

run: .venv/installed
	@$(BIN)/python scripts/welcome.py "$$REPO"

test: lint tools
	$(BIN)/python scripts/other_pythons.py
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/generate.py --check
	$(BIN)/python scripts/interface.py --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

# The programs that the tests run against.
tools: .venv/installed-dev
	@for script in scripts/tools/*.sh; do bash "$$script" || exit 1; done

# The recall gate's table. docs/benchmarks.md has the other commands.
bench: .venv/installed-dev
	$(BIN)/python -m bench.gate

proto: .venv/installed-dev
	$(BIN)/python scripts/generate.py

# Records additions to the interface, and rewrites docs/tools.md.
interface: .venv/installed-dev
	$(BIN)/python scripts/interface.py

# torch keeps a range and its CUDA packages stay out, so that any CPU-only build fits.
constraints:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--no-header --constraint constraints.txt pyproject.toml \
		| grep -vE '^(torch==|triton|nvidia-|cuda-)' > constraints.new
	echo 'torch>=2.13,<2.17' >> constraints.new
	mv constraints.new constraints.txt

.venv/installed: $(INPUTS)
	@python3 scripts/install.py
	@touch $@

.venv/installed-dev: $(INPUTS)
	@python3 scripts/install.py --dev
	@touch $@ .venv/installed
