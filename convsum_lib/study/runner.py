"""Run notebooks through papermill into one run folder."""

import queue
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import joblib
import nbformat
from tqdm import tqdm

from convsum_lib import corpora
from convsum_lib.corpora.archives import PAPERS
from convsum_lib.errors import InputError, NotebookError
from convsum_lib.files import expand_home, private_folder
from convsum_lib.parallel import CORES_FILE, connect
from convsum_lib.study import sources
from convsum_lib.study.execution import Executed, execute, kill, with_values
from convsum_lib.study.folder import LOCK_HELD, Entry, RunFolder, folder_name
from convsum_lib.study.origins import Origins
from convsum_lib.study.plan import Step, plan
from convsum_lib.study.report import write_report


def run_study(
    notebooks: Sequence[str] = (), values: Mapping[str, Any] | None = None, *, again: bool = False
) -> Path:
    """Run notebooks (numbers, names or paths; by default all) with these parameters; return the run's folder.

    A lesson whose cells, parameters, library code and data are those of an earlier run is copied from
    that run, unless ``again``. Raises ``InputError`` before anything runs if a parameter is misspelt or
    invalid, and ``NotebookError`` if a notebook fails.
    """
    steps, places = plan(notebooks, values or {})
    with connect(places["scheduler"]):
        pass  # an unreachable scheduler is refused now, not minutes into the run
    needs = [name for step in steps for name in step.needs if notebooks]
    collection = corpora.resolve(places["corpora"], [*PAPERS, *needs])
    steps = [step for step in steps if collection == "sample" or _has_its_corpora(step)]
    changed = {name: value for step in steps for name, value in step.changed.items()}
    out = places["out"] or private_folder(Path("runs")) / folder_name(collection, changed)
    folder = RunFolder(expand_home(out))
    with folder.locked():
        run = _Run(folder, steps, places | {"corpora": collection, "out": str(folder.path)}, again)
        try:
            run.complete()
        except BaseException:  # Ctrl-C too: no kernel may write on once the folder is free
            kill(run.kernels)
            raise
    return folder.path


def _has_its_corpora(step: Step) -> bool:
    """A corpus that only one lesson needs does not hold up the rest of the course."""
    try:
        corpora.resolve("published", step.needs)
    except InputError as error:
        print(f"{step.name} is left out: {error}", file=sys.stderr)
        return False
    return True


class _Run:
    def __init__(self, folder: RunFolder, steps: list[Step], places: dict[str, str], again: bool) -> None:
        self.folder, self.steps, self.places = folder, steps, places
        self.origins = Origins(folder, places["corpora"])
        self.keys = {step.name: step.key() for step in steps}
        # Read now, since they may be in this very folder.
        self.earlier = {
            name: self.origins.earlier(name, key) for name, key in self.keys.items() if key and not again
        }
        self.done = 0
        self.kernels: list[Any] = []

    def complete(self) -> None:
        folder, origins = self.folder, self.origins
        folder.begin({step.name: step.entry for step in self.steps}, self.places["corpora"], origins.current)
        folder.update(
            corpus_digests=origins.corpus_digests,
            code_digest=origins.library.digest(),
            versions=sources.versions(),
        )
        self._take([step for step in self.steps if not step.reads_results])
        for step in self.steps:
            if step.reads_results:
                self._drop_outdated_readers()
                self._take([step])
        self._drop_outdated_readers()
        write_report(folder)
        folder.update(corpus_digests=origins.corpus_digests, finished=True)

    def _read(self, step: Step) -> dict[str, Any]:
        """The part of an entry that says which tables a notebook could read."""
        others = sorted(self.folder.sound().keys() - {step.name}) if step.reads_results else []
        return {"reads": others, "tables": self.origins.tables(others)} if step.reads_results else {}

    def _drop_outdated_readers(self) -> None:
        def current(_name: str, entry: Entry) -> bool:
            return "reads" not in entry or entry["tables"] == self.origins.tables(entry["reads"])

        self.folder.drop_outdated(current)

    def _values(self, step: Step) -> dict[str, Any]:
        return step.given | {name: value for name, value in self.places.items() if name in step.values}

    def _take(self, steps: list[Step]) -> None:
        """Copy what can be copied, and run the rest. After a failure, no more are started."""
        read = {step.name: self._read(step) for step in steps}
        waiting = deque(step for step in steps if not self._copy(step, read[step.name]))
        own_files = {step.name: sources.own_files(step.changed) for step in waiting}
        for step in waiting:
            self.folder.record(step.name, step.entry | {"finished": False})
        errors = []
        for step, (notebook, imported, error), seconds in self._executed(waiting):
            output = f"notebooks/{step.path.name}"
            self.folder.files.write(output, nbformat.writes(notebook).encode())
            if error:
                so_far = NotebookError(f"{error}. Its output so far is in {self.folder.path / output}")
                errors.append(so_far if isinstance(error, NotebookError) else error)
                continue
            entry = (
                step.entry
                | read[step.name]
                | self.origins.of(step.entry, self.origins.library.used(imported))
            )
            entry["digests"]["own_files"] = own_files[step.name]
            if sources.Library().digest(entry["modules"]) != entry["digests"]["library"]:
                entry["digests"]["library"] = "edited during the run"
            self._finish(step, entry | {"seconds": round(seconds, 1), "reused": False}, f"{seconds:.0f} s")
        if errors:
            raise errors[0]

    def _copy(self, step: Step, read: Mapping[str, Any]) -> bool:
        for entry, files in self.earlier.pop(step.name, []):
            if entry.get("tables") == read.get("tables"):
                for name, data in files.items():
                    if name.endswith(".ipynb"):
                        notebook = with_values(nbformat.reads(data.decode(), 4), self._values(step))
                        data = nbformat.writes(notebook).encode()
                    self.folder.files.write(name, data)
                self._finish(step, {**entry, **read, "reused": True}, "unchanged, so not run again")
                return True
        return False

    def _finish(self, step: Step, entry: dict[str, Any], note: str) -> None:
        folder, key = self.folder, self.keys[step.name]
        files = {
            name: sources.digest((folder.path / name).read_bytes()) for name in folder.written_by(step.name)
        }
        folder.join()
        folder.record(
            step.name,
            entry | {"finished": True, "key": key, "files": files, "rows": folder.rows_digest([step.name])},
        )
        if key:
            self.origins.remember(key)
        self.done += 1
        tqdm.write(f"[{self.done}/{len(self.steps)}] {step.name}: {note}", file=sys.stderr)

    def _executed(self, waiting: deque[Step]) -> Iterator[tuple[Step, Executed, float]]:
        """Run two notebooks at a time, each on half the cores, and yield each as it ends.

        The two start from opposite ends, since neighbours share cached work that both would otherwise do.
        The last one to run gets all the cores for the rest of its work.
        """
        lanes = min(2, len(waiting), joblib.cpu_count())
        ended: queue.Queue[Any] = queue.Queue()

        def run(step: Step, lane: int) -> None:
            environment = {
                LOCK_HELD: str(self.folder.path),
                CORES_FILE: f"{scratch}/cores",
                "LOKY_MAX_CPU_COUNT": str(joblib.cpu_count() // lanes),
            }
            start, bar = time.perf_counter(), {"desc": step.name, "position": lane}
            try:
                outcome = execute(
                    step.name, step.notebook, self._values(step), environment, bar, self.kernels
                )
            except Exception as error:
                outcome = Executed(step.notebook, [], error)
            ended.put((lane, step, outcome, time.perf_counter() - start))

        def start(lane: int) -> None:
            step = waiting.pop() if lane else waiting.popleft()
            threading.Thread(target=run, args=(step, lane), daemon=True).start()

        with tempfile.TemporaryDirectory() as scratch:
            running = lanes
            for lane in range(lanes):
                start(lane)
            while running:
                lane, step, outcome, seconds = ended.get()
                if outcome.error:
                    waiting.clear()
                if waiting:
                    start(lane)
                else:
                    running -= 1
                    Path(scratch, "cores").write_bytes(b"%d" % joblib.cpu_count())
                yield step, outcome, seconds
