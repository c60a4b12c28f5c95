BIN := .venv/bin
INSTALLED := .venv/installed
REPO ?= .

.PHONY: proto

proto:
	$(BIN)/python scripts/generate.py
