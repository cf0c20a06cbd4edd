"""Where things are kept, and how bytes are read and written."""

import errno
import os
import stat
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from convsum_lib.errors import InputError

PACKAGE = Path(__file__).parent
_OPEN_FILES = Path("/proc/self/fd")
_ABANDONED_SECONDS = 600  # a younger scratch file may be another process's, and still growing
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp932", "gb18030")
_HEAD_START = 0.01  # for the commonest code page, since a word or two is too little to tell them apart


def bundled(name: str) -> Path:
    """The folder ``notebooks`` or ``data``: inside an installed package, or beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def cache_folder() -> Path:
    """The per-user cache, which ``CONVSUM_CACHE`` moves."""
    return Path(os.environ.get("CONVSUM_CACHE") or platformdirs.user_cache_dir("convsum"))


def private_folder(path: Path) -> Path:
    """Create a folder that git ignores, whichever repository it is in."""
    path.mkdir(parents=True, exist_ok=True)
    if not (path / ".gitignore").exists():
        write_text(path / ".gitignore", "*\n")
    return path


def expand_home(path: str | os.PathLike[str]) -> Path:
    """A path as a person typed it, with ``~`` or ``~name`` spelt out."""
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):
        raise InputError(f"{path}: no home folder is known for {Path(path).parts[0]}") from None


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield an empty scratch file that replaces ``path`` once the block has ended without an error.

    As with an ordinary write, a symbolic link is followed, the file keeps its permissions and owner, and a
    read-only one is refused. On Linux the scratch file has no name until it is whole, so a kill leaves
    nothing behind. Elsewhere a later write to the folder removes what a kill left.
    """
    path = Path(os.path.realpath(path))
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "Not a file that may be written", str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(path.parent)
    named = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with _scratch(named) as scratch:
            if path.exists():  # before any private text is in it
                _copy_access(path, scratch)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
        named.replace(path)
    finally:
        named.unlink(missing_ok=True)


@contextmanager
def _scratch(named: Path) -> Iterator[Path]:
    """An empty file that has the path ``named`` after the block and, where that is possible, none before."""
    descriptor = None
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system can
            descriptor = os.open(named.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
    if descriptor is None:
        named.touch()
        yield named
        return
    try:
        yield _OPEN_FILES / str(descriptor)
        # Only when it is given some descriptor does `link` follow the link in /proc.
        os.link(_OPEN_FILES / str(descriptor), named, src_dir_fd=descriptor)
    finally:
        os.close(descriptor)


def _copy_access(old: Path, new: Path) -> None:
    status = old.stat()
    with suppress(OSError, AttributeError):  # Windows has no `chown`, and only root may give a file away
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)
    with suppress(PermissionError):  # a file system without modes
        new.chmod(stat.S_IMODE(status.st_mode))


def _remove_abandoned(folder: Path) -> None:
    for scratch in folder.glob(f".{'[0-9a-f]' * 32}.part"):
        with suppress(OSError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                scratch.unlink()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))


def decode(data: bytes) -> str:
    """The text in Unicode or in one of the usual Windows code pages, without a byte-order mark."""
    import chardet

    guesses = chardet.detect_all(
        data, True, include_encodings=_UNICODE + _CODE_PAGES, max_bytes=len(data) + 1, compat_names=False
    )
    found = max(
        guesses, key=lambda guess: guess["confidence"] + _HEAD_START * (guess["encoding"] == "cp1252")
    )
    try:
        return data.decode(found["encoding"] or "utf-8")  # none, if it has many control characters
    except UnicodeError:
        raise InputError("not text in UTF-8, UTF-16 or a usual Windows code page; save it as UTF-8") from None


def encodable(text: str) -> str:
    """Text that can be written as UTF-8. A file name or JSON can hold half of a surrogate pair."""
    return text.encode("utf-8", "replace").decode()
