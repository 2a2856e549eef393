PYTHON ?= python3
BIN := .venv/bin
SAMPLE := src/opinery/sample/made-up-reviews.csv

.PHONY: demo test lint docs

demo: .venv/base
	$(BIN)/opinery mine $(SAMPLE) -o demo

test: .venv/all
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/base
	$(BIN)/python -m typer opinery.cli.commands utils docs --name opinery --title "Command line" --output docs/cli.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

# A CPU build of torch is several GB smaller. Where pip is offered none, the second line takes the usual build.
.venv/all: pyproject.toml | $(BIN)/pip
	-$(BIN)/pip install -q "torch==2.13.0+cpu" 2>/dev/null
	$(BIN)/pip install -q -e ".[syntax,web,ray,train,dev]"
	touch $@ .venv/base
