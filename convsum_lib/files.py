"""Where things are kept, and how bytes are read and written."""

import codecs
import logging
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from bs4 import UnicodeDammit

from convsum_lib.errors import InputError

PACKAGE = Path(__file__).parent
_ENCODINGS = ("utf", "cp1252")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # `decode` reports its own failure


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
    """The text in UTF-8, UTF-16 or Windows-1252 bytes, without a byte-order mark."""
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if text.contains_replacement_characters or not str(text.original_encoding).startswith(_ENCODINGS):
        raise InputError("not text in UTF-8, UTF-16 or Windows-1252")
    return str(text.unicode_markup)


def encodable(text: str) -> str:
    """Text that can be written as UTF-8. A file name or JSON can hold half of a surrogate pair."""
    return text.encode("utf-8", "replace").decode()
