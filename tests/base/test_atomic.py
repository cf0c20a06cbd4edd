import os
import stat
import subprocess
import sys

import pytest

from convsum_lib.errors import InputError
from convsum_lib.files import atomic, expand_home, write_text


@pytest.fixture(params=["nameless", "named"])
def path(request, tmp_path, monkeypatch):
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    write_text(tmp_path / "kept.txt", "old")
    return tmp_path / "kept.txt"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path):
    with pytest.raises(OSError, match="full"), atomic(path) as scratch:
        scratch.write_bytes(b"half")
        raise OSError("disk full")
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_private_file_stays_private_even_while_it_is_written(path):
    path.with_name("plain").touch()
    assert mode(path) == mode(path.with_name("plain"))
    path.chmod(0o600)
    with atomic(path) as scratch:
        assert mode(scratch) == 0o600
        scratch.write_bytes(b"new")
    assert mode(path) == 0o600 and path.read_bytes() == b"new"


@pytest.mark.parametrize("target", ["kept.txt", "not yet there.txt"])
def test_a_symbolic_link_is_written_through(path, target):
    link = path.with_name("link")
    link.symlink_to(target)
    write_text(link, "new")
    assert link.is_symlink() and path.with_name(target).read_bytes() == b"new"


def test_only_a_file_is_replaced(path):
    os.mkfifo(pipe := path.with_name("pipe"))
    for other in (pipe, path.parent):
        with pytest.raises(OSError, match="Not a file"):
            write_text(other, "new")
    assert pipe.is_fifo()


def test_a_later_write_removes_only_abandoned_scratch_files(path):
    abandoned, growing, theirs = (path.with_name(f".{name}.part") for name in ("a" * 32, "b" * 32, "film"))
    growing.touch()
    for old in (abandoned, theirs):
        old.touch()
        os.utime(old, (0, 0))
    write_text(path, "new")
    assert set(path.parent.iterdir()) == {path, growing, theirs}


def test_a_kill_leaves_no_copy(tmp_path):
    try:
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_RDWR))
    except (AttributeError, OSError):
        pytest.skip("this file system has no nameless files")
    code = """import os, pathlib, sys, convsum_lib.files
with convsum_lib.files.atomic(pathlib.Path(sys.argv[1])) as scratch:
    scratch.write_bytes(b"private")
    os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "labels.csv"]).returncode == -9
    assert not list(tmp_path.iterdir())


def test_an_unknown_home_folder_is_named():
    with pytest.raises(InputError, match="no home folder is known for ~nobody-here"):
        expand_home("~nobody-here/mail.mbox")
