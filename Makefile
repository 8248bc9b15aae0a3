# Needs Python 3.11 or newer and make. Everything is installed into .venv.
#
#   make run                        the demo
#   make run SEED=URL TOPIC=FILE    crawl and index a real site (TOPIC is optional)
#   make test                       the tests; ARGS='tests/topics -x' goes to pytest
#   make lint                       style, types and the import rule
#   make test-install               install from a wheel and from git, and run the demo
#   make test-floors                the tests, on the oldest releases that pyproject.toml allows
#   make constraints                pin what pyproject.toml needs; ARGS=--upgrade moves the pins on

VENV := .venv
FLOORS := build/floors
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
# PYTHON=PATH chooses the interpreter. Otherwise it is the first of these that is new enough.
PYTHONS := $(if $(PYTHON),"$(PYTHON)",python3 python python3.14 python3.13 python3.12 python3.11)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Recipes read these from the environment, so that the shell leaves a URL's & and a path's spaces alone.
export SEED TOPIC

.PHONY: run test lint test-install test-floors constraints venv

run: $(VENV)/.installed
ifneq ($(SEED),)
	@set -f; $(BIN)/smartspider run $$SEED $(if $(TOPIC),--topic "$$TOPIC") $(ARGS)
else ifneq ($(TOPIC),)
	@echo "TOPIC needs a site to crawl: make run SEED=URL TOPIC=FILE" >&2; exit 2
else
	@$(BIN)/smartspider demo $(ARGS)
endif
	@echo "To use the smartspider command in this shell: . $(BIN)/activate" >&2

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

test-install: $(VENV)/.installed-dev
	$(BIN)/python -m pytest tests/packaging/check_install.py $(ARGS)

# In an environment of its own. Run it with Python 3.11: old releases have no wheels for a newer one.
test-floors: | venv
	$(INSTALL) uv
	$(BIN)/uv venv --quiet --allow-existing --seed --python $(BIN)/python $(FLOORS)
	$(BIN)/uv pip install --quiet --python $(FLOORS) --upgrade --resolution lowest-direct --all-extras -r pyproject.toml -e .
	$(FLOORS)/$(SCRIPTS)/python -m pytest -n auto --dist worksteal $(ARGS)

# One set of pins for every system and every supported Python.
constraints: | venv
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --custom-compile-command 'make constraints' -o constraints.txt $(ARGS)

$(VENV)/.installed: pyproject.toml constraints.txt | venv
	@echo "Installing SmartSpider into $(VENV); the first time takes a minute or two." >&2
	$(INSTALL) -c constraints.txt -e .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | venv
	@echo "Installing SmartSpider and its test tools into $(VENV); the first time takes a minute or two." >&2
	$(INSTALL) -c constraints.txt -e '.[dev]'
	@touch $(VENV)/.installed $@

# Looks for pip as well, because a failed `python -m venv` leaves an interpreter behind.
venv:
	@if $(BIN)/python $(NEW_ENOUGH) 2>/dev/null && $(BIN)/python -c 'import pip' 2>/dev/null; then exit 0; fi; \
	if [ -e $(VENV)/.installed ] || { $(BIN)/python -c '' 2>/dev/null && ! $(BIN)/python $(NEW_ENOUGH); }; then \
		echo "The Python in $(VENV) is too old or has gone: delete that folder and run make again." >&2; exit 1; \
	fi; \
	for python in $(PYTHONS); do \
		if "$$python" $(NEW_ENOUGH) 2>/dev/null; then exec "$$python" -m venv $(VENV); fi; \
	done; \
	found=$$($(or $(if $(PYTHON),"$(PYTHON)"),python3) --version 2>&1) || found=none; \
	echo "SmartSpider needs Python 3.11 or newer (found: $$found). Install it, or name it: make PYTHON=/path/to/python" >&2; \
	exit 1
