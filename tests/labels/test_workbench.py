import json
import subprocess
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from ipywidgets import Widget

from convsum_lib.display import picker
from convsum_lib.display.ticks import PAGE
from convsum_lib.display.workbench import Workbench
from convsum_lib.files import bundled
from convsum_lib.labels import read_labels

FILES = bundled("data") / "sample" / "files"
MARKER = "The zebra quartz invoice must be paid to Marker Ltd by Friday."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "private"


@pytest.fixture
def bench(folder, caplog):
    yield Workbench(folder)
    assert "Exception in callback" not in str(caplog.get_records("call"))  # a button only logs what it raises


def upload(bench, name, text):
    content = memoryview(text.encode())
    details = {"name": name, "type": "", "size": len(content), "last_modified": datetime(2024, 1, 1)}
    bench.picker.upload.value = ({**details, "content": content},)


def transcript(*more):
    lines = [
        f"Ann: {MARKER}",
        "Bo: Who signs it when the director is away?",
        "Ann: The deputy can sign.",
        *more,
    ]
    return "\n".join(lines) + "\n"


def saved(bench):
    return pd.read_csv(bench.labels)


def ticked(bench):
    return [box.value for box in bench.ticks.boxes]


def flip(bench, place):
    bench.ticks.boxes[place].value = not bench.ticks.boxes[place].value


def test_looking_writes_nothing_and_suggestions_follow_the_slider(bench, folder):
    bench.ticks.length.value = 5
    few, short = sum(ticked(bench)), bench.ticks.summary.value
    bench.ticks.length.value = 90
    assert sum(ticked(bench)) > few and len(bench.ticks.summary.value) > len(short)
    assert "Score 0." in bench.ticks.sentences[1].value
    assert not folder.exists()


def test_a_tick_on_a_later_page_is_saved_and_outlives_the_slider_and_the_kernel(bench, folder):
    bench.ticks.forward.click()
    flip(bench, 1)
    expected = ticked(bench)
    row = saved(bench).iloc[PAGE + 1]
    assert row["label"] == expected[1] and row["text"] in bench.ticks.sentences[1].value
    bench.ticks.length.value = 100
    assert ticked(bench) == expected
    again = Workbench(folder)
    again.ticks.page.value = 2
    assert ticked(again)[:2] == expected[:2]


def test_two_tabs_keep_each_others_ticks(bench, folder):
    other, before = Workbench(folder), ticked(bench)
    flip(bench, 0)
    flip(other, 2)
    assert ticked(other) == [tick != (place in (0, 2)) for place, tick in enumerate(before)]
    assert saved(bench)["label"].tolist()[:PAGE] == ticked(other)


def test_a_grown_upload_reopens_and_must_be_marked_done_again(bench):
    upload(bench, "call.txt", transcript())
    flip(bench, 2)
    bench.ticks.done.value = True
    before = ticked(bench)[:3]
    assert read_labels(bench.labels)["label"].tolist() == before
    upload(bench, "call.txt", transcript("Bo: Then I will take it to the deputy today."))
    assert ticked(bench)[:3] == before and not bench.ticks.done.value
    assert "New." in bench.ticks.sentences[3].value and "grown" in bench.ticks.status.value
    assert len(list(bench.labels.parent.glob("uploads/*/call.txt"))) == 2


def test_a_failed_save_is_shown_and_can_be_made_good(bench, monkeypatch):
    def locked_by_a_spreadsheet(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked_by_a_spreadsheet)
        flip(bench, 0)
        bench.ticks.done.value = True
        expected = ticked(bench)
        bench.picker.file.index = 2
        assert "NOT SAVED" in bench.ticks.status.value and "Permission denied" in bench.ticks.status.value
        bench.picker.file.index = 0
    bench.ticks.retry.click()
    assert read_labels(bench.labels)["label"].tolist()[:PAGE] == expected == ticked(bench)
    assert "Saved in" in bench.ticks.status.value and bench.ticks.done.value


def test_a_mailbox_is_narrowed_and_a_long_one_is_cut(bench, monkeypatch):
    bench.picker.path.value = f'"{FILES / "mailbox.mbox"}"'
    everything = [name for name, _ in bench.picker.conversation.options]
    assert len(everything) == 4
    bench.picker.subject.value = everything[2].split(" (")[0].upper()
    assert [name for name, _ in bench.picker.conversation.options] == [everything[2]]
    assert everything[2].split(" (")[0] in bench.ticks.summary.value
    bench.picker.subject.value, bench.picker.since.value = "", "2031-01-01"
    assert 'role="alert"' in bench.picker.readout.value
    monkeypatch.setattr(picker, "MOST_LISTED", 3)
    bench.picker.since.value = ""
    assert len(bench.picker.conversation.options) == 3 and "narrow" in bench.picker.readout.value


@pytest.mark.parametrize(("name", "text"), [("empty.vtt", ""), ("mail.pst", "!BDN"), ("a.csv", "x,y\n1,2\n")])
def test_a_bad_file_is_named_and_the_open_conversation_stays(bench, name, text):
    before = bench.ticks.summary.value
    upload(bench, name, text)
    assert 'role="alert"' in bench.picker.readout.value and name in bench.picker.readout.value
    assert bench.ticks.summary.value == before


def test_markup_stays_text_and_an_upload_stays_in_its_folder(bench, folder):
    upload(bench, "../../<img>.csv", "speaker,text\n<u>Ann,Pay <script>alert(1)</script> $5 or $6 today.\n")
    shown = [bench.picker.readout, bench.ticks.summary, bench.ticks.sentences[0]]
    assert "&lt;script&gt;" in bench.ticks.sentences[0].value
    assert not [tag for html in shown for tag in ("<img", "<u>", "<script", "$5") if tag in html.value]
    assert [path.name for path in folder.parent.iterdir()] == ["private"]


def test_git_ignores_everything_that_is_written(bench, folder):
    upload(bench, "call.txt", transcript())
    flip(bench, 0)
    subprocess.run(["git", "init", "-q"], cwd=folder.parent, check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=folder.parent) == b""


@pytest.mark.parametrize("labels", ["their own", "a longer copy of the sample", "damaged"])
def test_a_new_widget_holds_no_text_of_the_user_until_asked(bench, folder, labels):
    flip(bench, 0)
    upload(bench, "zebra quartz.txt", transcript())
    flip(bench, 0)
    table = saved(bench)
    if labels == "a longer copy of the sample":
        table["conversation"] = "zebra quartz"
    table.assign(label=MARKER if labels == "damaged" else table["label"]).to_csv(bench.labels, index=False)
    Widget.close_all()
    fresh = Workbench(folder)
    assert "zebra" not in json.dumps(Widget.get_manager_state(), default=str)
    fresh.picker.earlier.click()
    fresh.picker.file.index = 3
    assert "zebra" in json.dumps(Widget.get_manager_state(), default=str)
    assert "zebra" not in repr(fresh)


def test_adapting_needs_finished_labels_and_gives_its_verdict(bench):
    bench.adapt.click()
    assert "Nothing is labelled" in bench.verdict.value
    bench.use_model.value = True
    assert "Adapt first" in bench.verdict.value and not bench.use_model.value
    flip(bench, 0)
    bench.adapt.click()
    assert "no conversation is marked done" in bench.verdict.value
    bench.ticks.done.value = True
    bench.adapt.click()
    assert "too few" in bench.verdict.value.lower() and not bench.use_model.value
    bench.use_model.value = True
    assert bench.model.exists() and bench.use_model.value
