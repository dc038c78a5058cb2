PYTHON ?= python3
RUN := .venv-run
DEV := .venv

.PHONY: run test lint docs lock soak bench eval

run: $(RUN)/installed
	@$(RUN)/bin/python -m costa_bot.cli.demo .demo

test: $(DEV)/installed
	$(DEV)/bin/pytest -q -n auto

lint: $(DEV)/installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports --no-logo

docs: $(DEV)/installed
	$(DEV)/bin/python -m costa_bot.assistant.reference > docs/commands.md

soak: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.soak_promises
	$(DEV)/bin/python -m benchmarks.soak

bench: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.bench

eval: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.evaluation

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements/run.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev -c requirements/run.txt -o requirements/dev.txt

$(RUN)/installed: requirements/run.txt
$(DEV)/installed: requirements/dev.txt
$(RUN)/installed $(DEV)/installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q -r $^
	$(@D)/bin/pip install -q --no-deps -e .
	$(@D)/bin/python -m compileall -q costa_bot
	@touch $@
