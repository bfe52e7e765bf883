PYTHON ?= python3
PORT ?= 8000
VENV ?= .venv
GRADESERVER_HOME ?= $(CURDIR)/.demo
export GRADESERVER_HOME

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PINS := pyproject.toml constraints.txt

.PHONY: demo quick test lint benchmark constraints

demo: $(VENV)/.run
	$(BIN)/gradeserver demo --port $(PORT)

quick: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses=2 -m "not (browser or processes or slow)" \
		tests/questions/engine $(addprefix tests/grading/,assignments attempts regrades scoring) $(ARGS)

test: $(VENV)/.test
	$(BIN)/python -m pytest --numprocesses=2 $(ARGS)

lint: $(VENV)/.test $(VENV)/.lint node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome lint --error-on-warnings
	node_modules/.bin/tsc
	$(BIN)/gradeserver makemigrations --check --dry-run
	$(BIN)/gradeserver questions check questions/bank

benchmark: $(VENV)/.test $(VENV)/.benchmark
	$(BIN)/python -m benchmarks.formulas
	$(BIN)/python -m benchmarks.slips
	$(BIN)/python -m benchmarks.variants
	$(BIN)/python -m benchmarks.checking
	$(BIN)/python -m benchmarks.routes
	$(BIN)/python -m benchmarks.load
	$(BIN)/python -m benchmarks.fairness
	$(BIN)/python -m benchmarks.sizing

# Pin whatever is installed now.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools > constraints.txt

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: $(PINS) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.test: $(PINS) | $(BIN)/python
	$(INSTALL) --editable ".[test]"
	@# Open edX's LTI code plays the LMS in tests. The rest of its platform isn't needed.
	$(INSTALL) --no-deps lti-consumer-xblock
	touch $@

$(VENV)/.lint $(VENV)/.benchmark: $(VENV)/.%: $(PINS) | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	touch $@
