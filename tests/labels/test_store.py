import csv
import io
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.labels import progress, read_labels, reopen, save_labels

STORED = Path(__file__).with_name("labels-version-1.csv")
THREAD = [
    "The roof over the store room has leaked twice since January.",
    "Thanks.",
    "I have asked two firms for a price, and the lower one is 900 pounds.",
    "Book them for Friday, and tell the caretaker.",
    "Thanks.",
]
OTHER = ["Who has the projector?", "It is in room four."]


def thread(texts=THREAD, name="roof", label=0):
    return pd.DataFrame({"conversation": name, "text": texts, "label": label, "modality": "email"})


def rewrite(path, change=lambda rows: rows, delimiter=",", encoding="utf-8"):
    """Save the file again as a spreadsheet would."""
    header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *change(rows)])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


def test_a_stored_file_of_the_documented_format_opens():
    table = read_labels(STORED)
    assert table["text"].tolist() == [
        "Hi Zoë,",
        'The roofer can come on Friday, if we say "yes" today.',
        "+1, please book him.",
    ]
    assert table["label"].tolist() == [0, 1, 1]
    assert table["start"].iloc[2] == 1709632800


def test_saving_keeps_the_other_conversations_of_a_stored_file(path):
    shutil.copy(STORED, path)
    save_labels(path, thread(), {0: True})
    pd.testing.assert_frame_equal(read_labels(path), read_labels(STORED))
    standup = reopen(path, thread(["The build is red again.", "Okay."], "standup"))
    assert standup["label"].tolist() == [1, 0]


def test_the_first_tick_saves_the_suggestions_beside_it(path):
    save_labels(path, thread(label=[1, 0, 1, 0, 0]), {2: False, 3: True})
    assert reopen(path, thread())["label"].tolist() == [1, 0, 0, 1, 0]


def test_reopening_writes_nothing(path):
    assert not reopen(path, thread())["saved"].any()
    assert not list(path.parent.iterdir())


def test_only_conversations_marked_done_count(path):
    save_labels(path, thread(), {0: True})
    with pytest.raises(InputError, match="labels.csv: no conversation is marked done"):
        read_labels(path)
    save_labels(path, thread(OTHER, "projector"), {1: True}, done=True)
    assert read_labels(path)["text"].tolist() == OTHER
    save_labels(path, thread(), {}, done=True)
    save_labels(path, thread(), {3: True})
    save_labels(path, thread(OTHER, "projector"), {}, done=False)
    assert read_labels(path)["label"].tolist() == [1, 0, 0, 1, 0]


def test_a_second_tab_does_not_undo_the_first(path):
    first, second = reopen(path, thread()), reopen(path, thread())
    save_labels(path, first, {0: True})
    assert save_labels(path, second, {3: True})["label"].tolist() == [1, 0, 0, 1, 0]


def test_writers_at_the_same_moment_lose_nothing(path):
    writers = [threading.Thread(target=save_labels, args=(path, thread(), {row: True})) for row in range(5)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert reopen(path, thread())["label"].tolist() == [1] * 5


@pytest.mark.parametrize("name", ["roof", "the same thread in another file"])
def test_a_grown_thread_keeps_its_ticks_and_must_be_finished_again(path, name):
    save_labels(path, thread(), {2: True, 4: True}, done=True)
    grown = reopen(path, thread([*THREAD[:2], "Is it covered?", *THREAD[2:], "Booked."], name))
    assert grown["label"].tolist() == [0, 0, 0, 1, 0, 1, 0]
    assert grown["saved"].tolist() == [True, True, False, True, True, True, False]
    assert not grown["done"].any()
    assert len(read_labels(path)) == 5
    save_labels(path, grown, {6: True}, done=True)
    assert read_labels(path)["label"].tolist() == [0, 0, 0, 1, 0, 1, 1]


def test_an_older_copy_neither_drops_nor_finishes_later_sentences(path):
    in_one_tab = save_labels(path, thread(THREAD[:2]), {})
    save_labels(path, thread(), {2: True})
    merged = save_labels(path, in_one_tab, {1: True}, done=True)
    assert merged["text"].tolist() == THREAD
    assert merged["label"].tolist() == [0, 1, 1, 0, 0]
    assert not merged["done"].any()


def test_two_conversations_of_one_name_stay_apart(path):
    save_labels(path, thread(), {0: True}, done=True)
    save_labels(path, thread([*OTHER, "Thanks."]), {1: True}, done=True)
    assert read_labels(path).groupby("conversation")["label"].agg(list).to_dict() == {
        "roof": [1, 0, 0, 0, 0],
        "roof #2": [0, 1, 0],
    }
    assert reopen(path, thread([*OTHER, "Thanks."]))["label"].tolist() == [0, 1, 0]


def test_common_replies_do_not_make_two_conversations_one(path):
    save_labels(path, thread(["Yeah, that is right."] * 30 + THREAD), {})
    assert not reopen(path, thread(["Yeah, that is right.", *OTHER], "other"))["saved"].any()


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")])
def test_a_spreadsheet_may_sort_and_save_the_file(path, delimiter, encoding):
    texts = [*THREAD, "Zoë paid the café €12 for her crème brûlée.", "1."]
    save_labels(path, thread(texts), {3: True, 4: True, 6: True}, done=True)

    def sort_and_retype(rows):
        return sorted([*row[:4], row[4].replace("1.", "1"), *row[5:]] for row in rows)[::-1]

    rewrite(path, sort_and_retype, delimiter, encoding)
    assert read_labels(path)["text"].tolist()[:6] == texts[:6]
    reopened = reopen(path, thread(texts))
    assert reopened["label"].tolist() == [0, 0, 0, 1, 1, 0, 1]
    assert reopened["done"].all()


def test_a_column_that_the_user_added_is_kept(path):
    save_labels(path, thread(), {})
    pd.read_csv(path).assign(note=["ask Bo", "", "", "", ""]).to_csv(path, index=False)
    save_labels(path, thread(), {1: True}, done=True)
    assert read_labels(path)["note"].tolist() == ["ask Bo", "", "", "", ""]


@given(st.lists(st.text() | st.sampled_from(["=1+1", "@x", "'-2", "\x1b[31m", "NA", "007"]), min_size=1))
def test_any_text_reads_back_unchanged_and_is_no_formula(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("any") / "labels.csv"
    save_labels(path, thread(texts, "=name"), {0: True}, done=True)
    assert read_labels(path)["text"].tolist() == texts
    assert reopen(path, thread(texts, "=name"))["done"].all()
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "@", "+", "-"))]


def test_a_write_that_dies_leaves_the_last_save(path, monkeypatch):
    save_labels(path, thread(), {0: True})
    before = path.read_bytes()

    def fill_the_disk(self, data):
        with self.open("wb") as file:
            file.write(data[:20])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="cannot be written .No space left"):
        save_labels(path, thread(), {1: True})
    assert path.read_bytes() == before


def test_a_held_lock_is_reported(path, monkeypatch):
    monkeypatch.setattr("convsum_lib.labels.store._LOCK_SECONDS", 0.05)
    with FileLock(path.with_name(".labels.csv.lock")), pytest.raises(InputError, match="locked"):
        save_labels(path, thread(), {0: True})


@pytest.mark.parametrize("content", ["", "\ufeff\n", "conversation;done;label;text\n;;;\n"])
def test_a_file_that_the_user_cleared_starts_afresh(path, content):
    path.write_text(content, encoding="utf-8")
    save_labels(path, thread(), {0: True}, done=True)
    assert read_labels(path)["text"].tolist() == THREAD


def test_a_file_that_cannot_be_read_is_never_overwritten(path):
    path.write_bytes(b"text,label\nHello,maybe\n")
    with pytest.raises(InputError, match="labels.csv.*'maybe'"):
        save_labels(path, thread(), {0: True})
    assert path.read_bytes() == b"text,label\nHello,maybe\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("text,label\na,1\nb,0\nc,\n", [1, 0, -1]),
        ("Text;Label\na;x\nb;\n", [1, 0]),
        ("conversation,text,label\np,a,1\nq,b,\np,c,0\n", [1, 0]),
        ("conversation,text,label, Done\np,a,1,yes\n,b,0,\nq,c,1,\n", [1, 0]),
    ],
)
def test_tables_labelled_elsewhere(path, content, expected):
    path.write_text(content, encoding="utf-8")
    assert read_labels(path)["label"].tolist() == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text\na\n", "no 'label' column"),
        ("text,label\na,\n", "no sentence has a label"),
        ("text,label,done\na,1,1\nb,0,0\n", "'done' is 1 on some rows"),
        ("text,label,done\na,1,soon\n", "'done' holds 'soon'"),
        ("", "empty"),
    ],
)
def test_unusable_labels_are_named_with_the_cause(path, content, cause):
    path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"labels.csv: .*{cause}"):
        read_labels(path)


@pytest.mark.parametrize("separator", [",", ";"])
def test_edits_by_hand_outlive_a_tick(path, separator):
    mail = thread().assign(speaker=["SPEAKER_00", "Bo", "SPEAKER_00", "Bo", "SPEAKER_00"])
    on_screen = save_labels(path, mail, {0: True})
    save_labels(path, thread(OTHER, "projector"), {})
    edited = pd.read_csv(path).replace({"SPEAKER_00": "Ann", "roof": "Leak", THREAD[3]: "Book them."})
    edited = edited.assign(modality="meeting", row="mine").iloc[:, ::-1]
    note = "Labelled in March; ask Bo, too\n\n"
    path.write_text(f"sep={separator}\n{note}{edited.to_csv(sep=separator, index=False)}", encoding="utf-8")

    save_labels(path, on_screen, {1: True})
    save_labels(path, mail, {3: True})
    assert path.read_text(encoding="utf-8-sig").startswith(note)
    expected = edited.assign(label=[1, 1, 0, 1, 0, 0, 0])
    pd.testing.assert_frame_equal(pd.read_csv(path, skiprows=2), expected)


def test_a_name_corrected_in_a_stored_file_stays_and_its_ticks_open(path):
    as_read = read_labels(STORED).drop(columns="label")
    path.write_bytes(STORED.read_bytes().replace(b"Ann Lee", b"Anne Leigh"))
    assert reopen(path, as_read)["label"].tolist() == [0, 1, 1]
    save_labels(path, reopen(path, as_read), {0: True})
    again = reopen(path, as_read)
    assert again["speaker"].tolist() == ["Anne Leigh", "Anne Leigh", "Zoë Marsh"]
    assert again["label"].tolist() == [1, 1, 1] and again["done"].all()


def test_progress_tells_done_from_begun_and_grown(path):
    threads = [complete(table) for table in (thread(), thread(OTHER, "projector"), thread([*THREAD, "Ok."]))]
    assert progress(path, threads) == ["", "", ""]
    save_labels(path, threads[0], {}, done=True)
    assert progress(path, threads) == ["done", "", "begun"]
    save_labels(path, threads[1], {0: True})
    assert progress(path, threads) == ["done", "begun", "begun"]
