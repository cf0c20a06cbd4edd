import gzip
import io
import os
import shutil
import sys
import threading

import pytest

from convsum_lib import InputError, read
from convsum_lib.cli import main
from convsum_lib.files import bundled
from convsum_lib.readers import paths, source

FILES = bundled("data") / "sample" / "files"
posix = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and links")


def pipe_in(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))


@pytest.mark.parametrize("name", ["thread.eml", "mailbox.mbox", "meeting.vtt", "labels.csv"])
def test_a_dash_reads_standard_input_as_the_same_bytes_in_a_file(tmp_path, monkeypatch, name):
    pipe_in(monkeypatch, (FILES / name).read_bytes())
    assert read("-").equals(read(shutil.copy(FILES / name, tmp_path / "stdin")))


@posix
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_named_pipe_holds_a_mailbox_of_several_blocks(tmp_path, pack):
    data = (FILES / "mailbox.mbox").read_bytes()
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(
        target=pipe.write_bytes, args=[pack(data + b"\n" * 1_100_000 + data)], daemon=True
    ).start()
    assert read(pipe).equals(read(FILES / "mailbox.mbox"))


def test_a_piped_outlook_message_goes_to_its_own_reader(tmp_path, monkeypatch):
    (tmp_path / "a.msg").write_bytes(cut := b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100))
    pipe_in(monkeypatch, cut)
    causes = []
    for path in ("-", tmp_path / "a.msg"):
        with pytest.raises(InputError) as error:
            read(path)
        causes.append(str(error.value).partition(": ")[2])
    assert causes[0] == causes[1]


def test_a_pipe_is_named_in_errors_and_has_a_limit(monkeypatch):
    pipe_in(monkeypatch, b"")
    with pytest.raises(InputError, match="^stdin: the file is empty"):
        read("-")
    for module in (paths, source):
        monkeypatch.setattr(module, "MAX_BYTES", 1_000_000)
    pipe_in(monkeypatch, b"yes\n" * 1_000_000)
    with pytest.raises(InputError, match="^stdin: larger than the limit of 1 MB"):
        read("-")
    assert sys.stdin.buffer.read(1)


@posix
def test_a_dangling_link_in_a_folder_is_reported_and_the_rest_is_read(tmp_path, capsys):
    shutil.copy(FILES / "meeting.vtt", tmp_path)
    (tmp_path / "gone.eml").symlink_to("nowhere.eml")
    (tmp_path / "loop").symlink_to("loop")
    assert main(["summarize", str(tmp_path)]) == 2
    out, err = capsys.readouterr()
    assert "meeting" in out and len(err.splitlines()) == 2
    assert "gone.eml: a link to nowhere.eml, which is not there" in err


def test_wildcards_are_expanded_where_the_shell_did_not(tmp_path):
    (folder := tmp_path / "calls [old]").mkdir()
    for name in ("b.vtt", "a.vtt", "c.srt"):
        shutil.copy(FILES / "meeting.vtt", folder / name)
    assert read(folder / "*.vtt").conversation.unique().tolist() == ["a", "b"]
    with pytest.raises(InputError, match=r"\*\.eml: "):
        read(folder / "*.eml")
