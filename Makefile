# Each target makes .venv first if it has to. ARGS goes to the command: make study ARGS="03 -p preset quick"
PYTHON ?= python3
UV ?= uv
NEWEST ?= 3.14
ENVS ?= .venv/versions
BIN := .venv/bin

.PHONY: study lab test lint pytest test-browser test-lowest test-newest benchmarks publish

study: .venv/study
	$(BIN)/convsum study $(ARGS)

lab: .venv/study
	$(BIN)/convsum lab $(ARGS)

test: lint pytest

lint: .venv/all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

pytest: .venv/all
	$(BIN)/python -m tools.browser
	$(BIN)/pytest -n auto --dist loadgroup $(ARGS)

test-browser: .venv/all
	$(BIN)/python -m tools.browser
	$(BIN)/pytest -m browser $(ARGS)

# The tests with the lowest versions that pyproject.toml allows, and on the newest Python. Both need uv.
test-lowest: VERSION = 3.11
test-lowest: RESOLUTION = lowest-direct
test-newest: VERSION = $(NEWEST)
test-newest: RESOLUTION = highest
test-lowest test-newest: test-%:
	$(UV) venv --quiet --clear --python $(VERSION) $(ENVS)/$*
	$(UV) pip install --quiet --compile-bytecode --python $(ENVS)/$* --resolution $(RESOLUTION) --editable ".[audio,cluster,peers,train]"
	$(UV) pip install --quiet --compile-bytecode --python $(ENVS)/$* --editable ".[test]"
	$(ENVS)/$*/bin/python -m tools.browser
	$(ENVS)/$*/bin/pytest $(ARGS)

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
