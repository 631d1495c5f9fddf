PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench books

demo: .venv/.has-web
	$(BIN)/oddsworth solve little-cooperation
	$(BIN)/oddsworth bingo play examples/boards.csv
	$(BIN)/oddsworth ayto play

test: .venv/.has-test
	$(BIN)/pytest

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

books: .venv/.has-test
	$(BIN)/python -m oddsworth.ayto.bookmaking

bench: .venv/.has-bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# One stamp for each extra, so that pip runs again only when the dependencies change.
.venv/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	$(BIN)/python -m compileall -q src
	@touch $@
