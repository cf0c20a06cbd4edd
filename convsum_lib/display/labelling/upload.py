"""An upload button for files of any size.

The one in ipywidgets sends a file as one message, and above 10 MB Jupyter drops that without a word.
"""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from anywidget import AnyWidget

from convsum_lib.files import atomic, private_folder


class Upload(AnyWidget):
    """Keeps each file under ``folder/uploads`` and gives its path to ``use``, which says if it was usable."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    def __init__(self, folder: Path, use: Callable[[Path], bool], on_error: Callable[[str], None]) -> None:
        super().__init__()
        self._folder, self._use, self._on_error = folder, use, on_error
        self._pieces: IO[bytes] | None = None
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers[0]))

    def kept(self) -> list[Path]:
        """The files that were uploaded, oldest first."""
        return sorted(self._folder.glob("uploads/*/[!.]*"), key=lambda path: path.stat().st_mtime)

    def receive(self, message: dict[str, Any], piece: bytes) -> None:
        """Take the piece at ``start`` of a file with a ``name`` and a ``size``, and ask for the next."""
        name = PureWindowsPath(message["name"]).name
        try:
            if self._pieces is None or message["start"] == 0:
                self._pieces = tempfile.TemporaryFile(dir=private_folder(self._folder))  # noqa: SIM115
            if self._pieces.tell() != message["start"]:
                raise OSError(0, "a piece of it was lost")
            self._pieces.write(piece)
            self.send(True)
            if self._pieces.tell() == message["size"]:
                pieces, self._pieces = self._pieces, None
                with pieces:
                    self._keep(pieces, name)
        except OSError as error:
            self._pieces = None
            self.send(False)
            self._on_error(f"{name} could not be kept in {self._folder}: {error.strerror}")

    def _keep(self, content: Any, name: str) -> None:
        content.seek(0)
        # A folder for each content: a second file of the same name must not replace the first.
        path = self._folder / "uploads" / hashlib.file_digest(content, "sha256").hexdigest()[:8] / name
        is_new = not path.exists()
        content.seek(0)
        with atomic(path) as scratch, scratch.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        if not self._use(path) and is_new:
            path.unlink()
