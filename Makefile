PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs reference test-data spacy-model

demo: .venv/.base
	$(BIN)/synthlang transform examples/sample.conllu --order SOV --case overt

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadgroup

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.docs
	$(BIN)/zensical build --clean --strict

reference: .venv/.docs
	$(BIN)/python -m tools.reference

test-data:
	$(PYTHON) tools/lay_out_test_data.py test-data

# spaCy's models are not on PyPI. Without this one, the tests that need it skip.
spacy-model: .venv/.dev
	$(BIN)/python -c "import importlib.metadata as m; m.version('en_core_web_sm')" 2> /dev/null || { \
	    micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/spacy-model" --channel conda-forge --no-deps \
	        spacy-model-en_core_web_sm=3.8 && \
	    echo "$(CURDIR)/.venv/spacy-model" > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/spacy-model.pth"; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.docs: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[docs]"
	touch $@

# The tests are run against one known PyTorch. Users are not held to it.
.venv/.dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
