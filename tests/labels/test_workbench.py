import html
import json
import re
import subprocess
import threading
from pathlib import Path

import pandas as pd
import pytest
from ipywidgets import Widget

from convsum_lib import corpora
from convsum_lib.cli import main
from convsum_lib.display.labelling import picker, preview
from convsum_lib.display.labelling.ticks import PAGE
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
    content = text.encode()
    for start in range(0, len(content) or 1, 50):
        bench.picker.upload.receive(
            {"name": name, "start": start, "size": len(content)}, content[start:][:50]
        )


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
    return [box.description.startswith("☑") for box in bench.ticks.boxes]


def flip(bench, place):
    bench.ticks.boxes[place].click()


def test_looking_writes_nothing_and_suggestions_follow_the_slider(bench, folder):
    bench.ticks.preview.length.value = 5
    few, short = sum(ticked(bench)), bench.ticks.preview.summary.value
    bench.ticks.preview.length.value = 90
    assert sum(ticked(bench)) > few and len(bench.ticks.preview.summary.value) > len(short)
    assert "Score 0." in bench.ticks.sentences[1].value
    assert not folder.exists()


def test_a_tick_on_a_later_page_is_saved_and_outlives_the_slider_and_the_kernel(bench, folder):
    bench.ticks.forward.click()
    flip(bench, 1)
    expected = ticked(bench)
    row = saved(bench).iloc[PAGE + 1]
    assert row["label"] == expected[1] and row["text"] in bench.ticks.sentences[1].value
    bench.ticks.preview.length.value = 100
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
    bench.ticks.done.click()
    before = ticked(bench)[:3]
    assert read_labels(bench.labels)["label"].tolist() == before
    upload(bench, "call.txt", transcript("Bo: Then I will take it to the deputy today."))
    assert ticked(bench)[:3] == before and "☐" in bench.ticks.done.description
    assert "New." in bench.ticks.sentences[3].value and "grown" in bench.ticks.status.value
    assert len(list(bench.labels.parent.glob("uploads/*/call.txt"))) == 2


def test_a_tick_that_could_not_be_saved_is_not_shown(bench, monkeypatch):
    def locked_by_a_spreadsheet(*_):
        raise PermissionError(13, "Permission denied")

    before = ticked(bench)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked_by_a_spreadsheet)
        flip(bench, 0)
        bench.ticks.done.click()
    assert "NOT SAVED" in bench.ticks.status.value and "Permission denied" in bench.ticks.status.value
    assert ticked(bench) == before and "☐" in bench.ticks.done.description
    flip(bench, 0)
    assert saved(bench)["label"].tolist()[:PAGE] == ticked(bench) != before
    assert "Saved in" in bench.ticks.status.value


def test_the_list_marks_and_counts_labelled_threads(bench, folder):
    bench.picker.file.index = 1
    bench.ticks.done.click()
    bench.picker.conversation.index = 2
    flip(bench, 0)
    assert bench.picker.conversation.index == 2
    again = Workbench(folder)
    again.picker.file.index = 1
    for chooser in (bench.picker, again.picker):
        marks = [re.match(r"(?:. (done|begun))?", name)[1] for name, _ in chooser.conversation.options]
        assert marks == ["done", None, "begun", None]
        assert "4 conversations, 1 done and 1 begun" in chooser.readout.value


@pytest.mark.parametrize("name", ["thread.eml", "meeting.vtt"])
def test_the_summary_opens_as_the_command_prints_it(bench, capsys, name):
    bench.picker.path.value = str(FILES / name)
    main(["summarize", str(FILES / name)])
    shown = html.unescape(re.sub("<.*?>", "", bench.ticks.preview.summary.value))
    assert shown.split() == [word for word in capsys.readouterr().out.split() if word.strip("=")]


def test_a_long_conversation_is_ticked_before_it_is_scored_and_late_scores_are_dropped(bench, monkeypatch):
    go, summarize = threading.Event(), preview.summarize
    monkeypatch.setattr(preview, "AT_ONCE", 2)
    monkeypatch.setattr(
        preview, "summarize", lambda *table, **model: go.wait() and summarize(*table, **model)
    )
    bench.picker.file.index = 2
    abandoned = bench.ticks.preview.worker
    upload(bench, "call.txt", transcript())
    assert MARKER in bench.ticks.sentences[0].value and not bench.ticks.boxes[1].disabled
    flip(bench, 1)
    assert saved(bench)["label"].tolist() == ticked(bench)[:3] == [0, 1, 0]
    go.set()
    for worker in (abandoned, bench.ticks.preview.worker):
        worker.join()
    assert "of 3 sentences" in bench.ticks.preview.summary.value and ticked(bench)[:3] == [0, 1, 0]
    assert "Score 0." in bench.ticks.sentences[0].value


def test_a_mailbox_is_narrowed_and_a_long_one_is_cut(bench, monkeypatch):
    bench.picker.path.value = f'"{FILES / "mailbox.mbox"}"'
    everything = [name for name, _ in bench.picker.conversation.options]
    assert len(everything) == 4
    bench.picker.subject.value = everything[2].split(" (")[0].upper()
    assert [name for name, _ in bench.picker.conversation.options] == [everything[2]]
    assert everything[2].split(" (")[0] in bench.ticks.preview.summary.value
    bench.picker.subject.value, bench.picker.since.value = "", "2031-01-01"
    assert 'role="alert"' in bench.picker.readout.value
    monkeypatch.setattr(picker, "MOST_LISTED", 3)
    bench.picker.since.value = ""
    assert len(bench.picker.conversation.options) == 3 and "narrow" in bench.picker.readout.value


@pytest.mark.parametrize(("name", "text"), [("empty.vtt", ""), ("mail.pst", "!BDN"), ("a.csv", "x,y\n1,2\n")])
def test_a_bad_file_is_named_and_the_open_conversation_stays(bench, name, text):
    before = bench.ticks.preview.summary.value
    upload(bench, name, text)
    assert 'role="alert"' in bench.picker.readout.value and name in bench.picker.readout.value
    assert bench.ticks.preview.summary.value == before
    assert bench.picker.file.label == "Sample: thread.eml" and len(bench.picker.file.options) == 3
    assert not bench.picker.upload.kept()


@pytest.mark.parametrize("typed", ["~nobody-here/mail.mbox", "missing.vtt", "x" * 300, "-"])
def test_each_bad_path_gets_its_own_error(bench, typed):
    bench.picker.path.value = "earlier.mbox"
    bench.picker.path.value = typed
    assert typed in bench.picker.readout.value and "earlier" not in bench.picker.readout.value
    assert bench.picker.file.label == "Sample: thread.eml"


def test_an_upload_that_lost_a_piece_is_refused_and_the_next_is_taken(bench):
    for start in (0, 20):
        bench.picker.upload.receive({"name": "cut.txt", "start": start, "size": 30}, b"Ann: Hello")
    assert "cut.txt could not be kept" in bench.picker.readout.value
    upload(bench, "call.txt", transcript())
    assert [path.read_text(encoding="utf-8") for path in bench.picker.upload.kept()] == [transcript()]


def test_markup_stays_text_and_an_upload_stays_in_its_folder(bench, folder):
    upload(bench, "../../<img>.csv", "speaker,text\n<u>Ann,Pay <script>alert(1)</script> $5 or $6 today.\n")
    shown = [bench.picker.readout, bench.ticks.preview.summary, bench.ticks.sentences[0]]
    assert "&lt;script&gt;" in bench.ticks.sentences[0].value
    assert not [tag for part in shown for tag in ("<img", "<u>", "<script", "$5") if tag in part.value]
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
    assert "zebra" not in f"{fresh!r}{fresh.still}" and "Hi all," in fresh.still


def test_adapting_needs_finished_labels_and_gives_its_verdict(bench):
    bench.adapt.click()
    assert "Nothing is labelled" in bench.verdict.value
    bench.use_model.value = True
    assert "Adapt first" in bench.verdict.value and not bench.use_model.value
    flip(bench, 0)
    bench.adapt.click()
    assert "no conversation is marked done" in bench.verdict.value
    bench.ticks.done.click()
    bench.adapt.click()
    assert "too few" in bench.verdict.value.lower() and not bench.use_model.value
    bench.use_model.value = True
    assert bench.model.exists() and bench.use_model.value


def test_a_better_model_stays_until_the_user_replaces_it(bench, folder):
    threads = corpora.load("bc3", "sample")
    threads = threads.assign(label=(threads["text"].str.len() < 40) * 1)
    folder.mkdir()
    threads.to_csv(bench.labels, index=False)
    bench.adapt.click()
    good = bench.model.read_bytes()
    assert bench.use_model.value and bench.replace.layout.display == "none"
    threads.iloc[: len(threads) // 2].to_csv(bench.labels, index=False)
    bench.adapt.click()
    assert bench.model.read_bytes() == good and bench.use_model.value and not bench.replace.layout.display
    bench.replace.click()
    assert bench.model.read_bytes() != good
