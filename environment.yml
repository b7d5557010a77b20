# conda env create -f environment.yml
name: pdlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13 # Binder reads only this form
  - numpy>=2.4 # earlier ones give false matmul warnings on Apple's M4
  - scipy>=1.12
  - pandas>=2.2.1
  - matplotlib-base>=3.10.7
  - scikit-learn>=1.6
  - jupyterlab>=4.2,<5
  - ipywidgets>=8.1
  - ipython>=7.34
  - nbconvert-core>=7.16
  - nbformat>=5.9
  - charset-normalizer>=3.3
  - contourpy>=1.2
  - cycler>=0.12
  - joblib>=1.3
  - pillow>=10
  - psutil>=5.9
  - threadpoolctl>=3.1
  - tqdm>=4.66
  # for the tests
  - pytest>=9
  - pytest-xdist>=3.8
  - nbval>=0.11
  - nbclient>=0.10
  - jupytext>=1.16
  - python-flint>=0.7
  - distributed>=2024.12
  - pip
  - pip:
      - -e . # pip also brings turbohtml
