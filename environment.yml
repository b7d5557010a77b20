# conda env create -f environment.yml
name: pdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=1.26
  - scipy>=1.12
  - pandas>=2.2.1
  - matplotlib-base>=3.10.7
  - scikit-learn>=1.6
  - jupyterlab>=4.2
  - ipywidgets>=8.1
  # for the tests
  - pytest>=8
  - pytest-xdist>=3.5
  - nbval>=0.11
  - python-flint>=0.7
  - distributed>=2024.12
  - pip
  - pip:
      - jupyterlab-deck>=0.2
      - -e .
