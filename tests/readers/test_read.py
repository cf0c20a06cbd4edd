import datetime
import shutil

import pytest

from convsum_lib import InputError, read
from convsum_lib.files import bundled
from convsum_lib.readers import read_batches
from convsum_lib.readers.mail import mailboxes

FILES = bundled("data") / "sample" / "files"
MAILBOX = FILES / "mailbox.mbox"


@pytest.mark.parametrize("name", ["thread.eml", "mailbox.mbox", "meeting.vtt", "labels.csv"])
@pytest.mark.parametrize("ending", ["", ".txt", ".TXT"])
def test_content_decides_where_the_ending_does_not(tmp_path, name, ending):
    copy = shutil.copy(FILES / name, tmp_path / (name.partition(".")[0] + ending))
    assert read(str(copy)).equals(read(FILES / name))


def test_a_pasted_thread_is_mail_and_talk_about_mail_is_not(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"Noon suits me.\n\nOn 4 Mar 2024, at 10:15, Ann Lee wrote:\n> Lunch?\n")
    assert read(path)[["speaker", "text", "modality"]].to_numpy().tolist() == [
        ["Ann Lee", "Lunch?", "email"],
        ["", "Noon suits me.", "email"],
    ]
    path.write_bytes(b"Ana: Hi.\nBen: On 4 March 2024 Ann Lee wrote:\nAna: What?\nBen: Nothing.\n")
    assert read(path).speaker.tolist() == ["Ana", "Ben", "Ana", "Ben"]
    assert set(read(path, modality="email").modality) == {"email"}


@pytest.mark.parametrize(
    ("wanted", "first_words"),
    [
        ({"until": "2024-04-15"}, ["Order"]),
        ({"since": datetime.date(2024, 4, 23), "until": "13 May 2024"}, ["Geology", "Where"]),
        ({"subject": "FIELD TRIP"}, ["Geology"]),
    ],
)
def test_mail_is_narrowed_alike_as_a_mailbox_and_as_a_table(tmp_path, wanted, first_words):
    read(MAILBOX).to_csv(tmp_path / "mail.csv", index=False)
    for path in (MAILBOX, tmp_path / "mail.csv"):
        assert [name.split()[0] for name in read(path, **wanted).conversation.unique()] == first_words
        with pytest.raises(InputError, match=path.name):
            read(path, since="2030-01-01")


def test_batches_hold_whole_threads(monkeypatch):
    monkeypatch.setattr(mailboxes, "BATCH_BYTES", 1)
    assert [batch.conversation.nunique() for batch in read_batches(MAILBOX)] == [1, 1, 1, 1]
    assert read(MAILBOX).index.is_unique


def test_folders(tmp_path):
    with pytest.raises(InputError, match="holds no mail, transcript or table"):
        read(tmp_path)
    shutil.copy(FILES / "meeting.vtt", tmp_path)
    (tmp_path / "slides.pdf").write_bytes(b"%PDF")
    (tmp_path / "~$open.docx").write_bytes(b"lock")
    assert set(read(tmp_path).conversation) == {"meeting"}
    (tmp_path / "cut.srt").touch()
    with pytest.raises(InputError, match=r"cut\.srt: the file is empty"):
        read(tmp_path)
