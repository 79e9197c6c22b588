PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOWEST ?= build/lowest

.PHONY: demo test lint types pytest lowest clean

demo: $(INSTALLED)
	$(BIN)/blackgram demo

# mypy keeps only one core busy, so the tests run beside it.
test: lint
	@$(MAKE) --no-print-directory -j2 types pytest

# Many tests start a process, which would otherwise compile the package again.
pytest: $(INSTALLED)
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and import-linter take a package's name from its folder, so they read it through a link.
types: $(INSTALLED)
	@links=$$(mktemp -d) && ln -s "$(CURDIR)" "$$links/blackgram" && cd "$$links" && \
	"$(CURDIR)/$(BIN)/lint-imports" --no-cache --no-logo blackgram/pyproject.toml && \
	"$(CURDIR)/$(BIN)/mypy" --config-file blackgram/pyproject.toml \
		--cache-dir "$(CURDIR)/.mypy_cache" -p blackgram; \
	status=$$?; rm -r "$$links"; exit $$status

# The tests, on the lowest versions that pyproject.toml allows. The dev tools are not held low.
# fsspec is left free, since datasets does not allow its newest.
lowest: $(LOWEST)/bin/uv
	$< pip compile --quiet --python $(LOWEST) --upgrade --resolution lowest-direct \
		--extra transformers --extra cluster --no-emit-package fsspec \
		--output-file $(LOWEST)/constraints.txt pyproject.toml
	$< pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/constraints.txt --editable ".[dev]"
	PYTHONDONTWRITEBYTECODE= $(LOWEST)/bin/pytest -q $(or $(TESTS),-n 2 --dist worksteal)

$(LOWEST)/bin/uv:
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv

# pip compiles on one core, and the libraries' own tests too. Not every file there is valid Python.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -qq -j0 -x '/site-packages/.*/tests/' .venv/lib || true
	touch $@

clean:
	rm -rf .venv build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis
