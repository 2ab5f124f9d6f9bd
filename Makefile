PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: demo test lint docs reference pins

demo: .venv/.runtime
	$(BIN)/boldsift run --cores $(CORES)

test: lint
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: docs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# Builds the manual in site/, and fails on a broken link or anchor.
docs: .venv/.dev
	$(BIN)/mkdocs build

reference: .venv/.runtime
	$(BIN)/python docs/reference.py

.venv/.runtime: envs/requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "boldsift needs Python 3.11 or later: try make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r envs/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/.dev: .venv/.runtime envs/requirements-dev.txt
	$(BIN)/pip install --quiet -r envs/requirements-dev.txt
	touch $@

# Needs uv. The pins hold for every supported Python and platform.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:
	$(PIN) --output-file envs/requirements.txt
	$(PIN) --extra dev --constraint envs/requirements.txt --output-file envs/requirements-dev.txt
