"""The folder that a run writes, and the rules that keep everything in it from one run."""

import json
import platform
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import filelock
import pandas as pd

from convsum_lib import parameters
from convsum_lib.errors import InputError
from convsum_lib.files import PACKAGE, atomic, private_folder, write_text
from convsum_lib.provenance import file_digest, fingerprint

LOCK_HELD = "CONVSUM_RUN_FOLDER"
"""The environment variable by which the runner tells its notebooks which folder it has locked."""

_PLACES = ("corpora", "out", "scheduler")  # parameters that say where, not what, to compute
_CONTENTS = ("report.html", "tables", "figures", "notebooks", "parts", "manifest.json")


def folder_name(collection: str, values: Mapping[str, Any]) -> str:
    """``published`` or ``sample``, with a suffix when parameters differ from their defaults.

    >>> folder_name("sample", {"seed": 0}), folder_name("sample", {"seed": 1})[:14]
    ('sample', 'sample-seed-1-')
    """
    changed = sorted(changed_parameters(values).items())
    if not changed:
        return collection
    words = re.sub(r"[^\w.]+", "-", "-".join(f"{name}-{value}" for name, value in changed))
    return f"{collection}-{words[:40]}-{fingerprint(repr(changed))[:6]}"


def changed_parameters(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that bear on the results and are not at their defaults."""
    defaults = {name: field.default for name, field in parameters.declared().items()}
    return {
        name: value for name, value in values.items() if name not in _PLACES and value != defaults.get(name)
    }


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """The result tables in a folder, by name."""
    return {path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))}


class RunFolder:
    """Holds ``notebooks/``, ``tables/``, ``figures/``, ``manifest.json`` and, once finished, ``report.html``.

    Several notebooks add rows to one table, so each keeps its own rows under ``parts/``, and ``tables/``
    holds them joined.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.report = self.path / "report.html"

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
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads((self.path / "manifest.json").read_bytes()))
        return {}

    def update(self, **entries: Any) -> None:
        """Change entries of the manifest."""
        write_text(self.path / "manifest.json", json.dumps(self.manifest | entries, indent=2) + "\n")

    def begin(
        self, notebooks: Iterable[str], values: Mapping[str, Any], collection: str, digests: Mapping[str, str]
    ) -> None:
        """Make room for these notebooks' results, keeping others' only where they still belong with them."""
        old, notebooks = self.manifest, list(notebooks)
        values = {name: value for name, value in values.items() if name not in _PLACES} | {
            "corpora": collection
        }
        others = {name: entry for name, entry in self._sound().items() if name not in notebooks}
        before = old["parameters"] if others else {}
        for name in values.keys() & before.keys():
            if values[name] != before[name]:
                raise InputError(
                    f"{self.path} holds results for {name} = {before[name]!r}, not {values[name]!r}; "
                    "choose another folder, or delete that one"
                )
        sources = {"corpus_digests": dict(digests), "code_digest": _code_digest(), "versions": _versions()}
        sources["input_digests"] = _input_digests(before | values)
        if others and any(old.get(key) != value for key, value in sources.items()):
            print(
                f"The code or data changed, so the results of {', '.join(others)} are dropped.",
                file=sys.stderr,
            )
            others, before = {}, {}
        # In this order, a kill at any point leaves no report beside tables that are not its own.
        self.report.unlink(missing_ok=True)
        self.update(finished=False, notebooks=others)
        self._keep_only(others)
        self.update(corpora=collection, seed=values.get("seed"), parameters=before | values, **sources)

    def record(self, notebook: str, **entry: Any) -> None:
        """Note in the manifest how a notebook went."""
        self.update(notebooks=dict(sorted((self.manifest["notebooks"] | {notebook: entry}).items())))

    def has(self, prefix: str) -> bool:
        """Whether the notebook whose name starts so has left tables here, and did not fail."""
        return any(part.name in self._sound() for part in self.path.glob(f"parts/{prefix}*"))

    def save_table(self, notebook: str, name: str, table: pd.DataFrame) -> None:
        """Keep a notebook's rows of a table."""
        _write_csv(self.path / "parts" / notebook / f"{name}.csv", table)
        self._join(name)

    def figure_path(self, notebook: str, name: str) -> Path:
        """Where a notebook's figure goes."""
        return self.path / "figures" / f"{notebook}-{name}.png"

    def _sound(self) -> dict[str, Any]:
        """The notebooks that did not fail. One opened alone never reports its end, and counts."""
        entries = self.manifest.get("notebooks", {})
        return {name: entry for name, entry in entries.items() if entry.get("finished", True)}

    def _join(self, name: str) -> None:
        parts = sorted(self.path.glob(f"parts/*/{name}.csv"))
        rows = [pd.read_csv(part, dtype=str, keep_default_na=False) for part in parts]
        _write_csv(self.path / "tables" / f"{name}.csv", pd.concat(rows))

    def _keep_only(self, notebooks: Iterable[str]) -> None:
        for table in self.path.glob("tables/*.csv"):
            table.unlink()
        for part in self.path.glob("parts/*"):
            if part.name not in notebooks:
                shutil.rmtree(part)
        kept = tuple(f"{name}{end}" for name in notebooks for end in ("-", ".ipynb"))
        for path in [*self.path.glob("figures/*.png"), *self.path.glob("notebooks/*.ipynb")]:
            if not path.name.startswith(kept):
                path.unlink()
        for name in {part.stem for part in self.path.glob("parts/*/*.csv")}:
            self._join(name)


def _write_csv(path: Path, table: pd.DataFrame) -> None:
    with atomic(path) as scratch:
        table.to_csv(scratch, index=False, lineterminator="\n")


def _code_digest() -> str:
    return fingerprint(sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("models/*")]))


def _input_digests(values: Mapping[str, Any]) -> dict[str, str]:
    """The digests of the user's files that parameters name: by their path, or as ``module:Class``."""
    digests = {}
    for name, value in changed_parameters(values).items():
        module = str(value).partition(":")[0].replace(".", "/") + ".py"
        for path in (Path(str(value)), Path(module)):
            if isinstance(value, str) and path.is_file():
                digests[name] = file_digest(path)
    return digests


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for requirement in ["convsum", *(metadata.requires("convsum") or [])]:
        name = re.split(r"[^\w-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):  # an extra that is not installed
            versions[name] = metadata.version(name)
    return versions
