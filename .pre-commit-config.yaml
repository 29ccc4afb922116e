# The same checks as `make lint`, from the environment that `make setup` creates.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^kb/
        pass_filenames: false
      - id: import-linter
        name: import layers
        entry: .venv/bin/lint-imports
        language: system
        files: ^kb/
        pass_filenames: false
