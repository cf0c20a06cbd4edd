"""Whether a notebook's earlier results still hold, and where such results can be found."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from convsum_lib import corpora
from convsum_lib.corpora.archives import ARCHIVES, PAPERS
from convsum_lib.files import bundled, cache_folder, write_text
from convsum_lib.provenance import environment
from convsum_lib.study import sources
from convsum_lib.study.folder import Entry, RunFolder

_PLACES_KEPT = 20


class Origins:
    """The code and data of a run, as they are when it starts."""

    def __init__(self, run: RunFolder, collection: str) -> None:
        self.run, self.library, self._collection = run, sources.Library(), collection
        self._packages = environment()
        self.corpus_digests = corpora.digests(collection)

    def of(self, entry: Entry, modules: list[str] | None = None) -> dict[str, Any]:
        """What a notebook with this entry is made from, given the modules that it used; by default, all."""
        extra = entry.get("needs", []) if self._collection == "published" else []
        for name in extra:
            if name not in self.corpus_digests and ARCHIVES[name].path.is_file():
                self.corpus_digests |= corpora.digests(self._collection, [name])
        digests = {
            "corpora": sources.digest(
                [self.corpus_digests.get(name) for name in ("sample", *PAPERS, *extra)]
            ),
            "packages": self._packages,
            "library": self.library.digest(modules),
            "own_files": sources.own_files(entry["changed"]),
        }
        return {"digests": digests, "modules": modules}

    def tables(self, notebooks: Iterable[str]) -> str:
        """A digest of what ``Lesson.results`` can give after these notebooks."""
        published = sorted((bundled("data") / "results").glob("*.csv"))
        return sources.digest(
            [self.run.rows_digest(notebooks), [sources.digest(p.read_bytes()) for p in published]]
        )

    def unchanged(self, entry: Entry) -> bool:
        """Whether the code and data that an entry was made from are those of now."""
        return self.of(entry, entry["modules"])["digests"] == entry["digests"]

    def current(self, notebook: str, entry: Entry) -> bool:
        """Whether they are, and the notebook's rows in the run's folder are all as it saved them."""
        rows = self.run.rows_digest([notebook])
        return self.unchanged(entry) and entry.get("rows", rows) == rows

    def earlier(self, notebook: str, key: str) -> list[tuple[Entry, dict[str, bytes]]]:
        """The entries and files of finished runs with this key, whose code and data are unchanged."""
        found = []
        for run in map(RunFolder, map(Path, _places(key))):
            entry = run.sound().get(notebook, {})
            if entry.get("key") == key and self.unchanged(entry):
                with suppress(OSError):
                    files = {name: (run.path / name).read_bytes() for name in entry["files"]}
                    if {name: sources.digest(data) for name, data in files.items()} == entry["files"]:
                        found.append((entry, files))
        return found

    def remember(self, key: str) -> None:
        """Note in the cache that this run's folder has the results of a key. The cache gets no results."""
        places = [str(self.run.path), *(place for place in _places(key) if place != str(self.run.path))]
        with suppress(OSError):  # a read-only cache
            write_text(_note(key), json.dumps(places[:_PLACES_KEPT]))


def beyond_the_papers(named: Iterable[Any]) -> list[str]:
    """Those of these values that name a corpus which not every run needs."""
    return sorted({name for name in named if name in corpora.NAMES and name not in PAPERS})


def _note(key: str) -> Path:
    return cache_folder() / "runs" / f"{key}.json"


def _places(key: str) -> list[str]:
    with suppress(OSError, ValueError):
        return json.loads(_note(key).read_bytes())
    return []
