# The dependencies are declared once, in pyproject.toml.
name: convsum
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pip
  - pip:
      - --editable .[peers]
