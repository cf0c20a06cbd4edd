"""Chats that are spread over files: Slack's exports, WhatsApp's zip files, and a GitHub issue's pages."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.readers.chats.github import github_table
from convsum_lib.readers.chats.slack import looks_like_slack, names_of, slack_table
from convsum_lib.readers.fields import every, objects, parse_json, string
from convsum_lib.readers.source import MAX_BYTES, ZIP, as_text, naming

MAX_EXPORT_BYTES = 5 * 10**9
"""The most that a zip file's chats may unpack to. Each of them may hold `MAX_BYTES`."""

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_LISTS = ("users.json", "org_users.json", "channels.json", "groups.json", "mpims.json", "dms.json")
_WHATSAPP = re.compile(r"_chat\.txt|.*WhatsApp.*\.txt", re.I)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, UnicodeError)


class Member(NamedTuple):
    """A file in a folder or a zip file."""

    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        """Its bytes, and never more than it declares."""
        if self.size > MAX_BYTES:
            raise _too_large()
        with _undamaged(), self.open() as file:
            return file.read(self.size + 1)

    def json(self) -> Any:
        """Its parsed content."""
        return parse_json(as_text(self.read()))


class Bundle(NamedTuple):
    """The JSON files of one channel or issue, not yet parsed."""

    files: dict[str, bytes]
    table: Callable[[list[Any]], pd.DataFrame]

    def parse(self) -> tuple[pd.DataFrame, list[str]]:
        """The table, and a line for each file that could not be read."""
        values, problems = [], []
        for file, data in self.files.items():
            try:
                with naming(file):
                    values.append(parse_json(as_text(data)))
            except InputError as error:
                problems.append(str(error))
        return self.table(values), problems


def issue_bundle(files: list[Path]) -> Bundle:
    """An issue or pull request with its comments and reviews, which the API gives apart."""
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise _too_large()
    contents = {str(file): _on_disk(file).read() for file in files}
    return Bundle(contents, partial(github_table, name=files[0].stem))


def is_slack_folder(folder: Path, files: list[str]) -> bool:
    """Whether a folder that holds these files is a Slack export, or a channel of one."""
    if set(files) & set(_LISTS):
        days = folder.glob("*/????-??-??.json")
    else:
        days = (folder / name for name in files if _DAY.fullmatch(name))
    return any(is_slack_day(day) for day, _ in zip(days, range(3), strict=False))


def is_slack_day(file: Path) -> bool:
    """Whether a file holds one day of a Slack channel."""
    with suppress(InputError, OSError):
        if _DAY.fullmatch(file.name):
            return looks_like_slack(_on_disk(file).json())
    return False


def is_chat_zip(file: Path) -> bool:
    """Whether a file is a zip file with a chat in it."""
    try:
        with file.open("rb") as stream:
            if stream.read(4) != ZIP:
                return False
            with zipfile.ZipFile(stream) as archive:
                return any(map(_is_chat, _in_zip(archive)))
    except (OSError, *_DAMAGE):
        return False


def chats_in(
    path: Path, days: list[Path], on_error: Callable[[str], None]
) -> Iterator[tuple[str, bytes | Bundle]]:
    """Each chat or channel in a zip file or folder, with the name to give in errors.

    With ``days``, only those of a folder's files are read.
    """
    if path.is_dir():
        home = path.resolve()
        files = [home / day.name for day in days] or [*home.glob("*.json"), *home.glob("*/*.json")]
        files += [home.parent / name for name in _LISTS]
        members = {PurePosixPath(file.as_posix()): _on_disk(file) for file in files if file.is_file()}
        yield from _channels(members, path, on_error, PurePosixPath(home.as_posix()))
        return
    with path.open("rb") as stream, _undamaged(), zipfile.ZipFile(stream) as archive:
        members = _in_zip(archive)
        if not any(map(_is_chat, members)):
            raise InputError("a zip file, but not an export from Slack or WhatsApp; unpack it first")
        if sum(member.size for member in members.values()) > MAX_EXPORT_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_EXPORT_BYTES // 10**9} GB")
        chats = sorted(name for name in members if _WHATSAPP.fullmatch(name.name))
        for chat in chats:
            yield str(path if len(chats) == 1 else path / chat), members[chat].read()
        yield from _channels(members, path, on_error, PurePosixPath())


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError("the zip file is damaged, cut short or locked") from None


def _is_chat(name: PurePosixPath) -> bool:
    return bool(_DAY.fullmatch(name.name) or _WHATSAPP.fullmatch(name.name))


def _on_disk(file: Path) -> Member:
    return Member(file.stat().st_size, lambda: file.open("rb"))


def _in_zip(archive: zipfile.ZipFile) -> dict[PurePosixPath, Member]:
    members = {}
    for info in archive.infolist():
        name = PurePosixPath(info.filename.replace("\\", "/").lstrip("/"))
        if name.suffix in (".json", ".txt") and not any(p.startswith((".", "__MACOSX")) for p in name.parts):
            members[name] = Member(info.file_size, partial(archive.open, info))
    return members


def _channels(
    members: dict[PurePosixPath, Member], path: Path, on_error: Callable[[str], None], top: PurePosixPath
) -> Iterator[tuple[str, Bundle]]:
    folders: dict[PurePosixPath, list[PurePosixPath]] = {}
    names: dict[str, str] = {}
    direct: list[dict[str, Any]] = []
    for name in sorted(members):
        if _DAY.fullmatch(name.name):
            folders.setdefault(name.parent, []).append(name)
        elif name.name in _LISTS:
            with naming(name.name):
                listed = members[name].json()
            names |= names_of(listed)
            direct += objects(listed, "*") if name.name == "dms.json" else []
    titles = {
        string(chat, "id"): ", ".join(names.get(str(user), str(user)) for user in every(chat, "members.*"))
        for chat in direct
    }
    for folder, days in folders.items():
        where = path / folder.relative_to(top)
        try:
            with naming(where):
                if sum(members[day].size for day in days) > MAX_BYTES:
                    raise _too_large()
                files = {str(where / day.name): members[day].read() for day in days}
        except InputError as error:
            on_error(str(error))
            continue
        # A channel's part carries only the names that it uses.
        used = {key.decode() for data in files.values() for key in re.findall(rb"\b[A-Z][A-Z0-9_]+", data)}
        title = titles.get(folder.name) or f"#{folder.name or path.stem}"
        own = {key: names[key] for key in used & names.keys()}
        yield str(where), Bundle(files, partial(slack_table, channel=title, names=own))


def _too_large() -> InputError:
    return InputError(f"larger than the limit of {MAX_BYTES // 10**6} MB for a chat or channel")
