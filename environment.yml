# From this folder: conda env create -f environment.yml
# conda-forge's LangGraph and JupyterLab are too old, so pip installs what pyproject.toml lists.
name: hitl-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11 # the one that the extras are tested on too
  - pip
  - pip:
      - --editable .[test]
