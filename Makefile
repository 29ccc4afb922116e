PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := actionlint shellcheck lefthook
FIND_BROWSER := { command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: setup tools browser demo test lint generate bench lock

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

# The tests of the web view drive Chromium. This installs Debian's, unless one is on PATH.
browser:
	@$(FIND_BROWSER) || { $(AS_ROOT) apt-get update --quiet && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends chromium; }

demo: setup
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh .demo

# Hundreds of tests start kb, and each would compile it again where Python is told to write no bytecode.
test: lint
	@$(BIN)/python -m compileall -q kb
	$(BIN)/pytest --numprocesses auto --dist worksteal
	@$(FIND_BROWSER) || echo "Chromium is not on PATH, so the browser tests were skipped. 'make browser' installs it."

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --num-workers auto
	$(BIN)/lint-imports

# Rewrites schemas/ and docs/commands.md, and adds to the released surface. The tests fail while one is out of date.
generate: setup
	$(BIN)/python -m tests.generated
	$(BIN)/python -m tests.released.surface

bench: setup
	$(BIN)/python -m benchmarks $(PARTS)

lock: setup
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
