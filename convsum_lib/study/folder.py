"""The folder that a run writes, and the rules that keep everything in it from one run."""

import glob
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import filelock
import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.files import private_folder, write_text
from convsum_lib.study.owned import OwnedFiles
from convsum_lib.study.sources import digest

LOCK_HELD = "CONVSUM_RUN_FOLDER"
"""The environment variable by which the runner tells its notebooks which folder it has locked."""

Entry = Mapping[str, Any]
"""What the manifest says of one notebook."""

_CONTENTS = ("report.html", "tables", "figures", "notebooks", "parts", "manifest.json")


def folder_name(collection: str, changed: Mapping[str, Any]) -> str:
    """``published`` or ``sample``, with a suffix when parameters differ from their defaults.

    >>> folder_name("sample", {}), folder_name("sample", {"seed": 1})[:14]
    ('sample', 'sample-seed-1-')
    """
    if not changed:
        return collection
    pairs = sorted(changed.items())
    words = re.sub(r"[^\w.]+", "-", "-".join(f"{name}-{value}" for name, value in pairs))
    return f"{collection}-{words[:40]}-{sha256(ascii(pairs).encode()).hexdigest()[:6]}"


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """The result tables in a folder, by name."""
    return {path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))}


class RunFolder:
    """Holds ``notebooks/``, ``tables/``, ``figures/``, ``manifest.json`` and, once finished, the report.

    Several notebooks add rows to one table, so each keeps its own rows under ``parts/``, and ``tables/``
    holds them joined.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.report = self.path / "report.html"
        self.files = OwnedFiles(self.path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock when a process dies."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; a run needs a folder")
        if not self.path.exists() or not any(self.path.iterdir()):
            private_folder(self.path)
        if "notebooks" not in self.manifest and any((self.path / name).exists() for name in _CONTENTS):
            raise InputError(f"{self.path} holds files that a run would overwrite; choose another folder")
        try:
            lock = filelock.FileLock(self.path / ".lock").acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(
                f"another run is writing to {self.path}; wait, or choose another folder"
            ) from None
        with lock:
            yield

    @property
    def manifest(self) -> dict[str, Any]:
        """What was run, on what, and how far it got; empty if this is no run's folder."""
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads((self.path / "manifest.json").read_bytes()))
        return {}

    def update(self, **entries: Any) -> None:
        """Change entries of the manifest."""
        text = json.dumps(self.manifest | entries, indent=2, default=repr)
        write_text(self.path / "manifest.json", text + "\n")

    def sound(self) -> dict[str, Entry]:
        """The entries of the notebooks that did not fail. One opened alone never reports its end."""
        entries = self.manifest.get("notebooks", {})
        return {name: e for name, e in entries.items() if "changed" in e and e.get("finished", True)}

    def begin(
        self, entries: Mapping[str, Entry], collection: str, current: Callable[[str, Entry], bool]
    ) -> None:
        """Make room for notebooks, each with its ``parameters`` and those of them that are ``changed``.

        Other notebooks' results stay if they are ``current``.
        """
        others = {name: entry for name, entry in self.sound().items() if name not in entries}
        if others and self.manifest["corpora"] != collection:
            self._refuse("corpora", self.manifest["corpora"], collection)
        for old in others.values():
            for new in entries.values():
                for name in old["parameters"].keys() & new["parameters"].keys():
                    if old["changed"].get(name) != new["changed"].get(name):
                        self._refuse(name, old["parameters"][name], new["parameters"][name])
        # In this order, a kill at any point leaves no report beside tables that are not its own.
        self.files.remove("report.html", "lessons/*")
        self.update(finished=False, corpora=collection, notebooks=self.manifest.get("notebooks", {}))
        self.drop(*self.manifest["notebooks"].keys() - others.keys(), *entries)
        self.drop_outdated(current)

    def drop_outdated(self, current: Callable[[str, Entry], bool]) -> None:
        """Delete the results that are no longer those of their code and data, and say so."""
        if outdated := [name for name, entry in self.sound().items() if not current(name, entry)]:
            self.drop(*outdated)
            names = ", ".join(outdated)
            print(f"The code or data changed, so the results of {names} are dropped.", file=sys.stderr)

    def _refuse(self, name: str, old: Any, new: Any) -> None:
        raise InputError(
            f"{self.path} holds results for {name} = {old!r}, not {new!r}; "
            "choose another folder, or delete that one"
        )

    def record(self, notebook: str, entry: Entry) -> None:
        """Note in the manifest how a notebook went."""
        self._list(dict(sorted((self.manifest["notebooks"] | {notebook: entry}).items())))

    def _list(self, entries: Mapping[str, Entry]) -> None:
        entries = {name: entry for name, entry in entries.items() if "changed" in entry}
        values = {name: value for entry in entries.values() for name, value in entry["parameters"].items()}
        changed = {name: value for entry in entries.values() for name, value in entry["changed"].items()}
        self.update(notebooks=entries, seed=values.get("seed"), parameters=values, changed=changed)

    def written_by(self, notebook: str) -> list[str]:
        """The paths, inside the folder, of a notebook's executed copy, figures and rows."""
        name = glob.escape(notebook)
        patterns = f"notebooks/{name}.ipynb", f"figures/{name}-*.png", f"parts/{name}/*.csv"
        longer = tuple(
            f"figures/{n}-" for n in self.manifest.get("notebooks", {}) if n.startswith(f"{notebook}-")
        )
        return [
            path for pattern in patterns for path in self.files.names(pattern) if not path.startswith(longer)
        ]

    def drop(self, *notebooks: str) -> None:
        """Forget these notebooks, and delete what they wrote."""
        self._list({name: e for name, e in self.manifest["notebooks"].items() if name not in notebooks})
        self.files.remove(*(glob.escape(path) for name in notebooks for path in self.written_by(name)))
        self.join()

    def has(self, prefix: str) -> bool:
        """Whether the notebook whose name starts so has left tables here, and did not fail."""
        return any(
            self.files.names(f"parts/{name}/*.csv") for name in self.sound() if name.startswith(prefix)
        )

    def rows_digest(self, notebooks: Iterable[str]) -> str:
        """Of the rows that these notebooks have saved."""
        names = [path for name in notebooks for path in self.files.names(f"parts/{glob.escape(name)}/*.csv")]
        return digest({name: self.files.digest(name) for name in names})

    def save_table(self, notebook: str, name: str, table: pd.DataFrame) -> None:
        """Keep a notebook's rows of a table."""
        self.files.write(f"parts/{notebook}/{name}.csv", csv_bytes(table))

    def join(self) -> None:
        """Make ``tables/`` hold the rows under ``parts/``."""
        parts: dict[str, list[pd.DataFrame]] = {}
        for name in self.files.names("parts/*/*.csv"):
            rows = pd.read_csv(self.path / name, dtype=str, keep_default_na=False)
            parts.setdefault(f"tables/{Path(name).name}", []).append(rows)
        self.files.remove(*(glob.escape(name) for name in self.files.names("tables/*") if name not in parts))
        for name, tables in parts.items():
            self.files.write(name, csv_bytes(pd.concat(tables)))

    def tables(self) -> dict[str, pd.DataFrame]:
        """The run's tables, by name."""
        return {Path(name).stem: pd.read_csv(self.path / name) for name in self.files.names("tables/*.csv")}


def csv_bytes(table: pd.DataFrame) -> bytes:
    """A table as the study writes it: its columns, without its index."""
    return table.to_csv(index=False, lineterminator="\n").encode()
