PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint types clean

demo: $(INSTALLED)
	$(BIN)/blackgram demo

test: lint types
	$(BIN)/pytest -q -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy takes a package's name from its folder, so it reads the checkout through a link.
types: $(INSTALLED)
	@links=$$(mktemp -d) && ln -s "$(CURDIR)" "$$links/blackgram" && cd "$$links" && \
	"$(CURDIR)/$(BIN)/mypy" --config-file blackgram/pyproject.toml \
		--cache-dir "$(CURDIR)/.mypy_cache" -p blackgram; \
	status=$$?; rm -r "$$links"; exit $$status

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

clean:
	rm -rf .venv build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis
