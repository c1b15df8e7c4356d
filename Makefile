# Each target installs what it needs into .venv. To choose the Python: make PYTHON=python3.12 test
PYTHON ?= python3
HTTP ?= 127.0.0.1:8080
TABLES ?= runs/tables.db
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip
PYTEST := $(BIN)/pytest
NODE_PACKAGES := node_modules/.package-lock.json
# The tests and the benchmarks start Cardhall hundreds of times, and it should not be compiled for each.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo contest play quick test test-all lint docs stubs bench soak fuzz ladder

install: $(VENV)/with-web

demo: $(VENV)/with-web
	rm -rf runs/demo
	PATH="$(CURDIR)/$(BIN):$$PATH" cardhall run tournament/examples/demo.toml

contest: $(VENV)/with-web
	rm -rf runs/contest
	PATH="$(CURDIR)/$(BIN):$$PATH" sh tournament/examples/contest.sh runs/contest $(HTTP)

play: $(VENV)/with-web
	$(BIN)/cardhall play --http $(HTTP) --tables "$(TABLES)"

# Many tests wait for a process, so four at once suit two cores as well. numpy's idle threads would only spin.
SIDE_BY_SIDE := -n 4 --dist worksteal
quick test test-all: export OPENBLAS_NUM_THREADS = 1

quick: $(VENV)/with-web,cluster,test
	$(PYTEST) $(SIDE_BY_SIDE) -m "quick and not clock and not nightly"

test: $(VENV)/with-web,cluster,test
	$(PYTEST) $(SIDE_BY_SIDE) -m "not clock and not nightly"
	$(PYTEST) -m "clock and not nightly"

test-all: $(VENV)/with-web,cluster,test $(VENV)/with-peers $(VENV)/trainer
	$(PYTEST) $(SIDE_BY_SIDE) -m "not clock"
	$(PYTEST) -m clock

lint: $(VENV)/with-web,cluster,lint $(NODE_PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy bots/training bots/examples/python service/examples/hearts/cardhall_hearts deploy/action protos/generate.py .ci/floors.py
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	$(BIN)/buf breaking protos --against protos/released.binpb
	$(BIN)/python protos/generate.py service --check
	$(BIN)/python -m reference --check
	PATH="$(abspath $(BIN)):$$PATH" npm run --silent lint

# The pages link to files outside docs/. Zensical gets copies, since it can hang when it walks the whole checkout.
docs: $(VENV)/with-docs
	rm -rf dist/pages && mkdir -p dist/pages
	cp -R README.md CHANGELOG.md LICENSE docs deploy protos dist/pages
	$(BIN)/zensical build --clean --strict
	@echo "The manual is in dist/manual. To read and search it, run: $(BIN)/zensical serve"

# All that is generated and committed: the protos' stubs, the manual's reference, and the pages' bundles.
stubs: $(VENV)/with-web,cluster,lint $(NODE_PACKAGES)
	$(BIN)/python protos/generate.py service
	$(BIN)/python -m reference
	npm run --silent build

# Run these on a machine that is doing nothing else.
bench: $(VENV)/with-web,cluster,test $(VENV)/with-peers
	set -e; for part in pairing simulations paired_rounds luck tuning; \
		do $(BIN)/python -m benchmarks.statistics.$$part; echo; done
	$(BIN)/python -m benchmarks.bots.review
	$(BIN)/python -m benchmarks.bots.likeness
	$(BIN)/python -m benchmarks.speed

ladder: $(VENV)/with-web,cluster,test
	$(BIN)/python -m benchmarks.bots.ladder
	$(BIN)/python -m benchmarks.bots.experts
	$(BIN)/python -m benchmarks.bots.house_rules

soak: $(VENV)/with-web,cluster,test
	$(BIN)/python -m tests.engine.laws.soak

fuzz: $(VENV)/with-web,cluster,test $(VENV)/with-fuzz
	$(BIN)/python -m tests.fuzz

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Cardhall needs Python 3.11 or later")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/trainer: bots/examples/ppo/requirements.txt constraints.txt | $(BIN)/pip
	$(PIP) install --quiet --constraint constraints.txt --requirement $<
	@touch "$@"

# The file's name ends in the extras that it stands for.
$(VENV)/with-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch "$@"

# Only for work on Cardhall. Installing and using it needs no Node.
$(NODE_PACKAGES): package-lock.json
	npm ci --no-audit --no-fund
