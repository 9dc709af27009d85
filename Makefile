# Everything runs through uv, which is installed into .uv if the machine has none.
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .uv/bin/uv)
RUN := $(UV) run --locked
NEEDS := $(filter .uv/%,$(UV))

.PHONY: demo run test lint bench fuzz migration fixture

demo run: $(NEEDS)
	@$(RUN) --no-dev tipster $@

test: lint
	$(RUN) pytest -n 2 --dist loadfile

lint: $(NEEDS)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) hadolint Dockerfile

bench: $(NEEDS)
	$(RUN) --group bench python -m benchmarks $(ONLY)

fuzz: $(NEEDS)
	EXAMPLES=$(or $(EXAMPLES),3000) $(RUN) pytest -n 2 tests/sources/test_fuzz.py

fixture: $(NEEDS)
	$(RUN) python -m tests.releases.make

migration: $(NEEDS)
	$(RUN) python -c 'import sys, storage.schema; storage.schema.draft(sys.argv[1])' "$(TITLE)"
	$(RUN) ruff format storage/migrations

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/pip install --quiet uv
