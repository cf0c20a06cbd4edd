"""Where things are kept, and how bytes are read and written."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from convsum_lib.errors import InputError

PACKAGE = Path(__file__).parent
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp932", "gb18030")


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


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces ``path`` once the block has ended without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))


def decode(data: bytes) -> str:
    """The text in Unicode or in one of the usual Windows code pages, without a byte-order mark."""
    import chardet

    found = chardet.detect(
        data, include_encodings=_UNICODE + _CODE_PAGES, max_bytes=len(data) + 1, compat_names=False
    )
    try:
        return data.decode(found["encoding"] or "utf-8")  # none, if it has many control characters
    except UnicodeError:
        raise InputError("not text in UTF-8, UTF-16 or a usual Windows code page; save it as UTF-8") from None


def encodable(text: str) -> str:
    """Text that can be written as UTF-8. A file name or JSON can hold half of a surrogate pair."""
    return text.encode("utf-8", "replace").decode()
