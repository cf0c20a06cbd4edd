"""A course of toy notebooks in a folder of the test's own."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from convsum_lib.study import notebooks

PARAMETERS = 'corpora = "auto"\npreset = "full"\nseed = 0\nout = ""\n'
SET_UP = "import pandas as pd\nfrom convsum_lib.display.notebook import Lesson, live, say\n"


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Writes a notebook. Those with a number in front stand for the packaged lessons."""
    packaged, home = tmp_path / "packaged", tmp_path / "home"
    packaged.mkdir()
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setenv("CONVSUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(notebooks, "packaged", lambda: sorted(packaged.glob("*.ipynb")))

    def write(name, *cells, parameters="", set_up="", folder=None):
        cells = [
            new_markdown_cell(f"# Toy {name}\n\n**Question.** What of {name}?"),
            new_code_cell(PARAMETERS + parameters, metadata={"tags": ["parameters"]}),
            new_code_cell(f"{SET_UP}lesson = Lesson({name!r}, globals())\n{set_up}"),
            *(new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells),
        ]
        path = (folder or (packaged if name[0].isdigit() else home)) / f"{name}.ipynb"
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": notebooks.KERNEL}), path)
        return str(path)

    return write
