"""Writing into a folder without ever losing a file that its user put or edited there."""

import itertools
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from convsum_lib.files import atomic, write_text


class OwnedFiles:
    """The files of a folder that convsum wrote, by their paths inside it.

    ``.written/`` has the digest of each. A file without one, or with another, is the user's.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self._notes = folder, folder / ".written"

    def names(self, pattern: str) -> list[str]:
        """Those that match a glob pattern and are still as they were written."""
        noted = (note.relative_to(self._notes).as_posix() for note in self._notes.glob(pattern))
        return sorted(name for name in noted if self.digest(name))

    def digest(self, name: str) -> str | None:
        """A file's SHA-256, if convsum wrote it so."""
        with suppress(OSError):
            digest = sha256((self.folder / name).read_bytes()).hexdigest()
            if digest.encode() in (self._notes / name).read_bytes() and not (self.folder / name).is_symlink():
                return digest
        return None

    def write(self, name: str, data: bytes) -> None:
        """Write a file whole. One of the user's that has its name moves to ``yours/``."""
        path, before, digest = self.folder / name, self.digest(name), sha256(data).hexdigest()
        if before == digest:
            return
        if not before and (path.exists() or path.is_symlink()):
            self._move_aside(name)
        write_text(self._notes / name, f"{before or ''} {digest}")  # true on either side of a kill
        with atomic(path) as scratch:
            scratch.write_bytes(data)

    def remove(self, *patterns: str) -> None:
        """Delete those that match."""
        for name in {name for pattern in patterns for name in self.names(pattern)}:
            (self.folder / name).unlink()
            (self._notes / name).unlink()

    def _move_aside(self, name: str) -> None:
        first = self.folder / "yours" / name
        others = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
        free = next(path for path in itertools.chain([first], others) if not path.exists())
        free.parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).rename(free)
        print(f"convsum did not write {name} as it was, so it is kept as {free}", file=sys.stderr)
