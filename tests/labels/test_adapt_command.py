import json

import pytest

from convsum_lib import corpora
from convsum_lib.cli import main
from convsum_lib.files import bundled
from convsum_lib.labels import save_labels

THREAD = str(bundled("data") / "sample" / "files" / "thread.eml")


def scores(capsys, *options):
    assert main(["summarize", THREAD, "--format", "json", *options]) == 0
    return {row["text"]: row["score"] for row in json.loads(capsys.readouterr().out)}


def test_ticks_become_a_model_that_summarize_uses(tmp_path, capsys):
    labels, model = tmp_path / "labels.csv", str(tmp_path / "my.model")
    for name, thread in corpora.load("bc3", "sample").groupby("conversation"):
        greetings = thread["text"].str.split().str.len() <= 3
        save_labels(labels, thread.assign(label=greetings), {}, done=name != "release-date")
    assert main(["adapt", str(labels), "--out", model]) == 0
    verdict = capsys.readouterr().out
    assert "9 labelled email conversations" in verdict and "The labels helped" in verdict
    before, after = scores(capsys), scores(capsys, "--model", model)
    assert after["Hi all,"] > before["Hi all,"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"text\nHello\n", "no 'label' column"),
        (b"text,label,done\nHello,1,0\n", "marked done"),
    ],
)
def test_unusable_labels_get_one_line_and_status_2(tmp_path, capsys, content, cause):
    labels, model = tmp_path / "labels.csv", tmp_path / "my.model"
    labels.write_bytes(content)
    assert main(["adapt", str(labels), "--out", str(model)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(labels) in line and cause in line and not model.exists()


@pytest.mark.parametrize(("out", "cause"), [(".", "a folder"), ("~nobody-here/m", "no home folder")])
def test_an_unusable_place_for_the_model_gets_one_line_and_status_2(capsys, out, cause):
    assert main(["adapt", str(bundled("data") / "sample" / "files" / "labels.csv"), "--out", out]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
