PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := actionlint shellcheck lefthook

.PHONY: setup tools demo test lint generate bench lock

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kb needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

# Programs that some tests need. Without them those tests are skipped, except in CI.
tools: $(TOOLS:%=.tools/bin/%)

.tools/bin/%:
	micromamba $(if $(wildcard .tools/conda-meta),install,create) --yes --quiet --prefix "$(CURDIR)/.tools" \
		--override-channels --channel conda-forge $(TOOLS)

demo: setup
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh .demo

test: lint
	$(BIN)/pytest --numprocesses auto

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites schemas/ and docs/commands.md. The tests fail while either is out of date.
generate: setup
	$(BIN)/python -m tests.generated

bench: setup
	$(BIN)/python -m benchmarks.ten_thousand

lock: setup
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
