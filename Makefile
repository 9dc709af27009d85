# TensorFlow and numba have wheels for these alone. Alpine's C library is not the one that they need.
SUPPORTED := Linux-x86_64 Linux-aarch64 Darwin-arm64
PLATFORM := $(if $(wildcard /etc/alpine-release),Alpine,$(shell uname -s))-$(shell uname -m)
ifeq ($(filter $(PLATFORM),$(SUPPORTED)),)
$(error TensorFlow has no build for $(PLATFORM). Use 64-bit Linux or Apple silicon, or on an Intel Mac or Alpine run `docker compose up -d --build`)
endif

# Everything runs through uv, which is installed into .uv if the machine has none.
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .uv/bin/uv)
RUN := $(UV) run --locked
NEEDS := $(filter .uv/%,$(UV))

.PHONY: demo demo-app run doctor test lint bench browser fuzz migration fixture translations docs

demo run doctor: $(NEEDS)
	@$(RUN) --no-dev tipster $@

demo-app: $(NEEDS)
	@$(RUN) --no-dev tipster demo --app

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

# Needs Chromium or Chrome on the PATH, or named by CHROMIUM. SHOTS is a folder for screenshots.
browser: $(NEEDS)
	$(RUN) --with 'playwright>=1.50,<2' pytest tests/browser/*_in_chromium.py

fuzz: $(NEEDS)
	EXAMPLES=$(or $(EXAMPLES),3000) $(RUN) pytest -n 2 tests/sources/test_fuzz.py tests/running/test_kills.py

fixture: $(NEEDS)
	$(RUN) python -m tests.releases.make

docs: $(NEEDS)
	$(RUN) python -m tests.competitions_page

translations: $(NEEDS)
	$(RUN) python -m tests.translations $(CODE)

migration: $(NEEDS)
	$(RUN) python -m tests.releases.draft "$(TITLE)"
	$(RUN) ruff format storage/migrations

.uv/bin/uv:
	@python3 install_uv.py
