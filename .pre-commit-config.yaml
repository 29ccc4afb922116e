# The same checks as `make lint`, and kb's own hook, from the environment that `make setup` creates.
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
      - id: kb-check
        name: kb check
        entry: env KB_PROGRAM=.venv/bin/kb hooks/pre-commit
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
