"""The manual's examples run, its links lead somewhere, and its generated parts are current."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from convsum_lib import cli
from convsum_lib.files import bundled
from convsum_lib.study.folder import read_tables
from convsum_lib.study.plan import plan
from tools.manual import ROOT, filled, pages, parameter_table
from tools.results import result_blocks

every_page = pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)


def examples(page):
    return re.findall(
        r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def follow(words):
    """Run a command; or, for a study on the published corpora or a server, check it as far as its start."""
    if words[0] == "make":
        assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
    elif words[0] == "papermill":
        subprocess.run([sys.executable, "-m", *words], check=True)
    elif words[0] == "convsum":
        arguments = cli.parse(words[1:])
        quick = arguments.command in ("summarize", "adapt", "evaluate")
        if quick or getattr(arguments, "corpora", "") == "sample":
            assert getattr(arguments, "scheduler", "") or cli.main(words[1:]) == 0
        elif arguments.command in ("study", "sweep"):
            assert plan(arguments.notebooks, dict(arguments.parameters))


@pytest.mark.parametrize("page", [page for page in pages() if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(bundled("data") / "sample" / "files", tmp_path, dirs_exist_ok=True)
    shutil.copytree(bundled("notebooks"), tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in examples(page):
        if language == "python":
            saved_as = re.match(r"# (\w+\.py)\n", code)
            if saved_as:
                (tmp_path / saved_as[1]).write_text(code, encoding="utf-8")
            exec(code, namespace)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(re.split(r" [>|] ", line)[0], comments=True)
            if words:
                follow(words)


@every_page
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_generated_parts_are_current():
    blocks = result_blocks(read_tables(bundled("data") / "results")) | {"parameters": parameter_table()}
    for page in pages():
        text = page.read_text(encoding="utf-8")
        assert filled(text, blocks) == text, "run `make publish`"
