"""One file over HTTP: resumed where it broke off, and kept only if its hash is right."""

from http import HTTPStatus
from pathlib import Path

from convsum_lib import parallel
from convsum_lib.provenance import file_digest

_SILENT_SECONDS = 15
_ATTEMPTS = 4


class WrongHash(Exception):
    """The server sent another file."""


def fetch(url: str, sha256: str, path: Path) -> None:
    """Download a file, unless it is there. Raises ``OSError`` or ``WrongHash``.

    What has arrived waits in ``<path>.partial``, for the next attempt or the next call.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    for attempt in range(1, _ATTEMPTS + 1):
        if path.is_file():
            return
        had = _size(partial)
        try:
            _continue(url, partial, path.name)
        except OSError:
            if _size(partial) <= had or attempt == _ATTEMPTS:
                raise
            continue
        if file_digest(partial) == sha256:
            partial.replace(path)
            return
        partial.unlink()
        if not had:  # otherwise the old part may be at fault
            break
    raise WrongHash(url)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _continue(url: str, partial: Path, name: str) -> None:
    import requests

    headers = {"Accept-Encoding": "identity"}  # a range counts the bytes as they are sent
    if _size(partial):
        headers["Range"] = f"bytes={_size(partial)}-"
    with requests.get(url, headers=headers, stream=True, timeout=_SILENT_SECONDS) as reply:
        if reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and "Range" in headers:
            return
        reply.raise_for_status()
        had = _size(partial) if reply.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        total = had + int(reply.headers.get("Content-Length", 0)) or None
        bar = parallel.Bar(desc=name, initial=had, total=total, unit="B", unit_scale=True, leave=False)
        with bar, partial.open("ab" if had else "wb") as file:
            for chunk in reply.iter_content(2**14):
                bar.update(file.write(chunk))
