PYTHON ?= python3
VENV = .venv
# To use an environment that already has the packages, such as conda's: make test RUN=python
RUN = $(VENV)/bin/python
needs = $(if $(filter $(VENV)/%,$(RUN)),$(VENV)/has-$(1))
PYTEST = $(RUN) -m pytest
INSTALL = .venv/bin/uv pip install --quiet --compile-bytecode -c constraints.txt

.PHONY: help lab present author test test-browser test-install test-autograder test-colab test-conda test-newest check notebooks edition site benchmark
.PHONY: homework homework-points test-homework

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-16s %s\n", $$1, $$2}' Makefile

lab: $(call needs,course) ## Copy the lessons to my-notebooks/ and open JupyterLab
	$(RUN) -m pdlib start my-notebooks $(ARGS)

present: $(call needs,course) ## The same, as slides
	$(RUN) -m pdlib start my-notebooks --present $(ARGS)

author: $(call needs,course) ## Open the lessons' source as notebooks, to change them
	$(RUN) -m jupyterlab --allow-root notebooks/source \
	    --LabApp.app_settings_dir="$(CURDIR)/tools/lessons/lab" $(ARGS)

test: $(call needs,course) ## Re-execute the notebooks, and run the unit tests and doctests
	$(PYTEST) -n 2

test-browser: site ## Drive JupyterLab, the slides and the site in chromium
	$(PYTEST) -o addopts= tests/browser

test-install: | .venv/bin/uv ## Install from a wheel and from a git URL, and use the result
	tests/install.sh $(PYTHON)

test-autograder: ## Grade an exercise with nbgrader
	tests/autograder.sh $(PYTHON)

test-colab: $(call needs,site) ## Run the site's notebooks on Colab's versions (needs micromamba)
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/colab" --channel conda-forge python=3.13
	$(PYTEST) -o addopts= -n 2 tests/colab

test-conda: ## Run the tests in a new environment from environment.yml (needs micromamba)
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/conda" --file environment.yml
	OMP_NUM_THREADS=2 build/conda/bin/python -m pytest -n 2 --ignore=tests/test_source.py --ignore=tests/test_released.py

test-newest: | .venv/bin/uv ## Run the checker's tests on the newest Python (needs micromamba)
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/newest" --channel conda-forge python=3.15
	$(INSTALL) --python build/newest/bin/python -e '.[test]'
	build/newest/bin/python -m pytest -n 2 tests/test_checker.py tests/test_exercises.py

check: $(call needs,check) ## Run ruff and mypy
	$(RUN) -m ruff check
	$(RUN) -m ruff format --check
	$(RUN) -m mypy

notebooks: $(call needs,course) ## Build notebooks/ from notebooks/source/ (ONLY=03 for one)
	OMP_NUM_THREADS=1 $(RUN) -m tools.lessons $(ONLY)

edition: $(call needs,course) ## Record the lessons as this version's, so that their copies can be updated
	$(RUN) -m tools.editions

site: $(call needs,site) ## Build the web book in site/, to publish at URL=… (needs npm and chromium)
	rm -rf site
	$(RUN) -m tools.site --url "$(URL)"

homework: $(call needs,homework) ## Draw the homeworks from a secret SEED=…, into build/homework/
	@OMP_NUM_THREADS=1 $(RUN) -m tools.homework.build "$$SEED"

homework-points: $(call needs,homework) ## Grade the notebooks in the folder FROM=… for HW=hw1
	@OMP_NUM_THREADS=1 $(RUN) -m tools.homework.points "$$HW" "$$FROM" $(ARGS)

test-homework: $(call needs,homework) ## Grade the keys and the usual mistakes (SEEDS=30 for more draws)
	$(PYTEST) -o addopts= tests/homework

benchmark: $(call needs,benchmark) ## Time pdlib beside its peers
	$(RUN) -m tools.benchmark $(ARGS)

$(sort .venv/pyvenv.cfg $(VENV)/pyvenv.cfg):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv $(@D) || { rm -f $@; exit 1; }

.venv/bin/uv: | .venv/pyvenv.cfg
	.venv/bin/python -m pip install --quiet --disable-pip-version-check uv

# One install serves the lessons and the tests. Other targets add their extra of pyproject.toml.
$(VENV)/has-course: EXTRAS = test
$(VENV)/has-%: pyproject.toml constraints.txt | .venv/bin/uv $(VENV)/pyvenv.cfg
	$(INSTALL) --python $(VENV)/bin/python -e '.[$(or $(EXTRAS),$*)]'
	@touch $@
