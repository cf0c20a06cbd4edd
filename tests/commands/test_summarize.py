import io
import json
import pickle
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from convsum_lib import read, summarize
from convsum_lib.cli import main
from convsum_lib.commands import summarize as command
from convsum_lib.files import bundled
from convsum_lib.readers.mail import mailboxes

FILES = bundled("data") / "sample" / "files"
MEETING, MAILBOX = FILES / "meeting.vtt", FILES / "mailbox.mbox"


@pytest.fixture
def convsum(capsys):
    def run(*arguments):
        status = main(["summarize", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, out, err.splitlines()

    return run


def message(number, text, references=""):
    return (
        f"From: w{number}@example.org\nDate: {number} Mar 2024 10:00 +0000\nSubject: Lunch\n"
        f"Message-ID: <{number}@example.org>\nReferences: {references}\n\n{text}\n"
    )


@pytest.mark.parametrize("path", [MEETING, MAILBOX])
def test_json_has_every_row_as_python_gives_it(convsum, path):
    status, out, errors = convsum(path, "--format", "json", "--sentences", 3)
    rows, expected = pd.DataFrame(json.loads(out)), summarize(read(path), sentences=3)
    assert (status, errors) == (0, [])
    for column in ("conversation", "speaker", "text", "selected"):
        assert rows[column].tolist() == expected[column].tolist()
    assert rows.score.tolist() == pytest.approx(expected.score.tolist())
    assert set(rows.groupby("conversation").selected.sum()) == {3}


def test_csv_of_unlike_files_has_one_header_with_all_columns(convsum):
    table = pd.read_csv(io.StringIO(convsum(MAILBOX, MEETING, "--format", "csv")[1]))
    assert len(table) == len(read(MAILBOX)) + len(read(MEETING))
    assert table.end.notna().equals(table.modality == "meeting")
    assert table.title.notna().equals(table.modality == "email")


def test_bad_files_are_listed_and_good_ones_summarized(convsum, tmp_path):
    bad = {"empty.vtt": b"", "cut.json": b'[{"text": "a', "cols.csv": b"a,b\n1,2\n", "old.pst": b"!BDN"}
    bad |= {"empty.eml": b"", "noise.txt": bytes(range(256))}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    names = [*bad, "missing\x1b[2J\n.vtt"]
    status, out, errors = convsum(*(tmp_path / name for name in names), MEETING, "--format", "json")
    assert status == 2 and len(json.loads(out)) == len(read(MEETING))
    assert len(errors) == len(names)
    for name in [*bad, r"missing\x1b[2J .vtt"]:
        assert sum(line.count(f"{name}: ") for line in errors) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--ratio", "2"], "ratio"),
        (["--model", MEETING], "meeting.vtt"),
        (["--since", "01/02/2024"], "like 2024-01-31"),
        (["--since", "2024-05-02", "--until", "2024-05-01"], "later than"),
        (["--subject", "no such subject"], "mailbox.mbox: "),
    ],
)
def test_bad_options(convsum, arguments, cause):
    status, out, errors = convsum(MAILBOX, *arguments)
    assert (status, out, len(errors)) == (2, "", 1) and cause in errors[0]


def test_same_names_stay_apart_and_one_thread_comes_together(convsum, tmp_path):
    for number, folder in enumerate(["april", "may"], 1):
        (tmp_path / folder).mkdir()
        shutil.copy(MEETING, tmp_path / folder)
        text = message(number, f"Shall we meet in {folder}?", "<1@example.org>" * (number > 1))
        (tmp_path / folder / "note.EML").write_text(text, encoding="utf-8")
    for arguments in ([tmp_path], [*sorted(tmp_path.glob("*/*")), tmp_path / "may"]):
        rows = pd.DataFrame(json.loads(convsum(*arguments, "--format", "json")[1]))
        assert set(rows.conversation) == {"meeting", "meeting (may/meeting.vtt)", "Lunch (2024-03-01)"}
        assert rows.speaker[rows.modality == "email"].tolist() == ["w1@example.org", "w2@example.org"]


def test_workers_give_the_same_output_from_tasks_that_carry_their_data(convsum, tmp_path, monkeypatch):
    paths = [shutil.copy(path, tmp_path) for path in (MAILBOX, MEETING)]
    expected, counts = convsum(*paths, "--format", "html"), []

    def elsewhere(function, tasks, description, scheduler):
        sent = [pickle.dumps((function, task)) for task in tasks]
        counts.append(len(sent))
        shutil.rmtree(tmp_path)
        return (job(*task) for job, task in map(pickle.loads, sent))

    monkeypatch.setattr(mailboxes, "BATCH_BYTES", 1)
    monkeypatch.setattr(command, "TASK_BYTES", 1)
    monkeypatch.setattr(command, "run_tasks", elsewhere)
    assert convsum(*paths, "--format", "html") == expected
    assert counts == [5]


def test_a_meeting_needs_no_heavy_library_and_no_process():
    script = (
        "import sys, multiprocessing; from convsum_lib.cli import main; main(sys.argv[1:]);"
        "heavy = {'sklearn', 'nltk', 'scipy', 'textblob', 'IPython', 'matplotlib'} & set(sys.modules);"
        "print(heavy, multiprocessing.active_children())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "summarize", MEETING], capture_output=True, check=True
    )
    assert done.stdout.splitlines()[-1] == b"set() []"
