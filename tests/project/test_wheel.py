"""The wheel holds all that the commands need, outside the checkout and without write access."""

import os
import subprocess
import sys
import zipfile

import pytest

from tools.manual import ROOT

pytestmark = pytest.mark.xdist_group("wheel")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(folder)]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        path.chmod(0o444)
    yield folder
    assert sorted(path for path in folder.rglob("*") if path.is_file()) == files


def python(site, cwd, *arguments):
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env = {**os.environ, **ascii_locale, "PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.check_output([sys.executable, *arguments], cwd=cwd, env=env).decode()


def test_summarize(site, tmp_path):
    (tmp_path / "call.txt").write_bytes("Zoë: Okay.\nAnn: We open the café in Łódź on Friday.\n".encode())
    assert "café in Łódź" in python(site, tmp_path, "-m", "convsum_lib", "summarize", "call.txt")


def test_a_lesson_alone_shows_the_published_tables_and_says_so(site, tmp_path):
    python(site, tmp_path, "-m", "convsum_lib", "study", "07", "--corpora", "sample")
    assert "published tables" in (tmp_path / "runs/sample/report.html").read_text(encoding="utf-8")


def test_lab_gives_an_editable_copy_once(site, tmp_path):
    code = (
        "from convsum_lib import cli, files; from convsum_lib.commands import lab; print(files.PACKAGE); "
        "lab.jupyterlab = print; cli.main(['lab', 'mine'])"
    )
    assert str(site) in python(site, tmp_path, "-c", code)
    copies = sorted((tmp_path / "mine").iterdir())
    assert [path.name for path in copies] == sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
    assert all(path.stat().st_mode & 0o200 for path in copies)
    copies[0].write_bytes(b"edited")
    assert f"root_dir={tmp_path / 'mine'}" in python(site, tmp_path, "-c", code)
    assert copies[0].read_bytes() == b"edited"


def test_the_models_are_under_thirty_megabytes(site):
    assert 0 < sum(path.stat().st_size for path in site.glob("convsum_lib/models/*.model")) < 30e6
