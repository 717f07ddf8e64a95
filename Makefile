# Every target does its own set-up, in .venv/ and node_modules/.

PYTHON ?= python3
LAMBDA_PYTHON := python3.14
PORT ?= 8000
FUZZ_SECONDS ?= 120
CALLS ?= 20000
BIN := .venv/bin
CDK := node_modules/.bin/cdk
QUIET := --quiet --disable-pip-version-check
PINS := pyproject.toml requirements.txt

.PHONY: run test lint e2e real-data bench stress fuzz pins
.PHONY: synth bootstrap deploy destroy rehearse arm64 app-setup has-node node-advice

run: .venv/.run
	@$(BIN)/agent-tools serve --port $(PORT)

test: $(CDK) .venv/.test app-setup
	@command -v git >/dev/null || { echo "git is needed to test the merge driver: install it." >&2; exit 1; }
	$(BIN)/pytest

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/vulture

# Real clients against a running server. Needs Node 22 or newer, Chromium, Firefox and geckodriver.
e2e: .venv/.e2e tests/e2e/node_modules
	$(BIN)/pytest tests/e2e

# DATA is a folder of public test data; docs/development.md says what it holds.
real-data: .venv/.test
	AGENT_TOOLS_TEST_DATA="$(DATA)" $(BIN)/pytest tests/real_data

# PARTS chooses some parts of `bench` or of `stress`, like PARTS="checks driver".
bench: .venv/.e2e
	AGENT_TOOLS_TEST_DATA="$(DATA)" $(BIN)/python -m tests.benchmarks $(PARTS)

# Each part is a module to run. One that fails does not stop the others.
STRESS_PARTS := everyday arrays records boards peers load reads requests
STRESS.everyday := tests.core.merge.everyday
STRESS.arrays := tests.core.merge.arrays
STRESS.records := tests.core.merge.records
STRESS.boards := tests.core.merge.task_boards
STRESS.peers := tests.benchmarks.long_gossip
STRESS.load := tests.benchmarks.load $(CALLS)
STRESS.reads := tests.benchmarks.costly_reads
STRESS.requests := tests.benchmarks.worst_cases

stress: .venv/.test
	@$(MAKE) --no-print-directory --keep-going $(addprefix stress-,$(or $(PARTS),$(STRESS_PARTS)))

$(addprefix stress-,$(STRESS_PARTS)): stress-%:
	$(BIN)/python -m $(STRESS.$*)

# atheris is not pinned, because each release has wheels for only some Pythons.
fuzz: .venv/.test
	$(BIN)/pip install $(QUIET) atheris
	for target in pointers layout comments presets edits choices patches diffs queries jsonrpc; do \
		$(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS) || exit; \
	done

# docs/deploy.md explains these. CDK_FLAGS go to the CDK, like CDK_FLAGS="--profile work".
synth: $(CDK) node-advice
	$(CDK) synth --quiet $(CDK_FLAGS)

bootstrap deploy destroy: $(CDK) node-advice
	$(CDK) $@ $(CDK_FLAGS)

# Deploys to an emulator on loopback, then runs the built code under Lambda's runtime client.
rehearse: $(CDK) .build/rehearsal/.ready .build/proxy/.ready .venv/.e2e tests/e2e/node_modules app-setup
	$(BIN)/pytest -rfEs tests/rehearsal

# Runs the arm64 build under qemu. Needs micromamba, qemu-user-static and libc6-arm64-cross.
arm64: $(CDK) .build/arm64/.ready .venv/.test app-setup
	$(BIN)/pytest tests/arm64

# cdk.json asks for this, so that a bare `cdk deploy` works in a fresh clone.
app-setup: has-node .venv/.deploy

# Rewrites the pinned requirements from pyproject.toml. Needs uv.
COMPILE := uv pip compile --quiet --no-annotate --custom-compile-command "make pins"
pins:
	$(COMPILE) pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-emit-package pip -o requirements.txt
	$(COMPILE) --group layer -c requirements.txt --python-version 3.14 -o functions/layer/requirements.txt
	$(COMPILE) --group rehearsal --python-version 3.14 -o tests/rehearsal/requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Python 3.11 or newer is needed: install it, or pass PYTHON=/path/to/python." >&2; exit 1; }
	@$(PYTHON) -m venv .venv >/dev/null 2>&1 || \
		{ echo "Python's venv module is needed: on Debian or Ubuntu, install python3-venv." >&2; exit 1; }

.venv/.run: $(PINS) | $(BIN)/pip
	$(BIN)/pip install $(QUIET) -c requirements.txt -e .
	@touch $@

# One stamp for each extra in pyproject.toml.
.venv/.deploy .venv/.test .venv/.e2e: .venv/.%: $(PINS) | $(BIN)/pip
	$(BIN)/pip install $(QUIET) -c requirements.txt -e ".[$*]"
	@touch $@

tests/e2e/node_modules: tests/e2e/package.json | has-node
	npm install --prefix tests/e2e --no-package-lock --no-audit --no-fund
	@touch $@

has-node:
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null && \
		command -v npm >/dev/null || \
		{ echo "Node.js is needed, with npm: install version 22 or newer." >&2; exit 1; }

# The CDK still runs on Node 20. One line says what its libraries would say in twenty.
export JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION := 20
export AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED := true
node-advice: has-node
	@node -e 'process.exit(+(parseInt(process.versions.node) < 22))' || \
		echo "Warning: this Node.js is past its end of life. Install version 22 or newer." >&2

$(CDK): package.json | has-node
	npm install --include=dev --loglevel=error
	@touch $@

# Apart from .venv, because the emulator runs the functions on its own interpreter.
.build/rehearsal/.ready: tests/rehearsal/requirements.txt
	@$(LAMBDA_PYTHON) -m venv --clear $(@D) 2>/dev/null || \
		{ echo "The rehearsal needs $(LAMBDA_PYTHON), with venv, on PATH: install it." >&2; exit 1; }
	$(@D)/bin/pip install $(QUIET) -r $<
	@touch $@

# AWS's signing proxy, where the rehearsal's `uvx` finds it.
.build/proxy/.ready: .build/rehearsal/.ready
	UV_TOOL_DIR=$(@D) UV_TOOL_BIN_DIR=$(@D)/bin .build/rehearsal/bin/uv tool install --quiet \
		--python .build/rehearsal/bin/python mcp-proxy-for-aws==2.0.0
	@touch $@

.build/arm64/.ready:
	@command -v micromamba >/dev/null || \
		{ echo "micromamba is needed, to fetch Python for arm64: install it." >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(@D)" --platform linux-aarch64 \
		--override-channels -c conda-forge python=3.14
	@touch $@
