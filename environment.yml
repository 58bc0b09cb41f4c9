# From this folder: conda env create -f environment.yml
# conda-forge's LangGraph and JupyterLab are too old, so pip installs what pyproject.toml lists.
name: hitl-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - --editable .[test]
