# Each target makes .venv first if it has to. ARGS goes to the command: make study ARGS="03 -p preset quick"
PYTHON ?= python3
BIN := .venv/bin

.PHONY: study lab test test-browser benchmarks publish

study: .venv/study
	$(BIN)/convsum study $(ARGS)

lab: .venv/study
	$(BIN)/convsum lab $(ARGS)

test: .venv/all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m tools.browser
	$(BIN)/pytest -n auto --dist loadgroup $(ARGS)

test-browser: .venv/all
	$(BIN)/python -m tools.browser
	$(BIN)/pytest -m browser $(ARGS)

benchmarks: .venv/all
	$(BIN)/python -m benchmarks $(ARGS)

publish: .venv/all
	$(BIN)/python -m tools.publish

.venv/study: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[peers]"
	touch $@

.venv/all: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[audio,cluster,peers,test,train]"
	touch $@ .venv/study

$(BIN)/python:
	$(PYTHON) -m venv .venv
