# Each target installs what it needs into .venv. To use another environment: make VENV=PATH
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GLINER := build/gliner
BENCHMARKS ?= commands report scoring compact careful masking tables documents session reading detectors opf training
PIP := -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: gates test test-gliner journey lint benchmarks

gates: $(VENV)/.base
	$(BIN)/pytest gates $(ARGS)

test: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest tests -m "not real_model" -n 2 --dist loadfile -rfEs $(ARGS)

# GLiNER needs an older transformers than OPF does, so it has an environment of its own.
test-gliner: $(GLINER)/.installed
	$(GLINER)/bin/pytest tests/peers/test_gliner.py $(ARGS)

# The last commit, installed from its git URL and a folder of wheels: make journey PYTHON=python3.14
journey: $(VENV)/.base
	JOURNEY_PYTHON=$(PYTHON) $(BIN)/pytest tests/journey -rfEs $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

# On an idle machine. Some of them: make benchmarks BENCHMARKS="commands report"
benchmarks: $(VENV)/.dev
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n## %s\n\n' $$name; $(BIN)/python benchmarks/$$name.py || status=1; \
	done; exit $$status

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python $(PIP) -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python $(PIP) -e '.[opf,train,dev]'
	touch $@ $(VENV)/.base

$(GLINER)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m venv $(GLINER)
	$(GLINER)/bin/python $(PIP) -e '.[gliner]'
	touch $@
