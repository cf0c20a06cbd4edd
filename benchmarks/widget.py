"""What a user waits for in the labelling widget, on one very long conversation."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

import pandas as pd

from benchmarks.commands import as_vtt
from benchmarks.measure import Comparison, Timing, measure
from convsum_lib import corpora
from convsum_lib.display.workbench import Workbench
from convsum_lib.files import write_text

_SENTENCES = 50_000


def run(runs: int) -> list[Comparison]:
    timings: dict[str, list[Timing]] = defaultdict(list)
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            for work, step in _steps(Path(folder)):
                timings[work].append(measure(step, 1))
    medians = {work: sorted(own, key=lambda one: one.seconds)[runs // 2] for work, own in timings.items()}
    return [Comparison(work, "", median.seconds, 0, median.peak_mb) for work, median in medians.items()]


def _steps(folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """What a user does, in order."""
    _write_meeting(folder)
    bench = Workbench(folder / "private")

    def opening(name: str) -> Callable[[], None]:
        return partial(setattr, bench.picker.path, "value", str(folder / name))

    def scored() -> None:
        assert bench.ticks.preview.worker, bench.picker.readout.value
        bench.ticks.preview.worker.join()

    yield f"Open {_SENTENCES:,} timed cues (.vtt), until they can be ticked", opening("meeting.vtt")
    scored()
    yield f"Open {_SENTENCES:,} sentences of a table, until they can be ticked", opening("meeting.csv")
    yield "From then until suggestions, headings and reasons are all shown", scored
    yield "Save the first tick", bench.ticks.boxes[0].click
    yield "Save another", bench.ticks.boxes[1].click
    yield "Open the table again, with its saved ticks", opening("meeting.csv")
    scored()


def _write_meeting(folder: Path) -> None:
    """The sample's utterances over and over, each with a number so that no two are the same."""
    said = cycle(corpora.load("ami", "sample")[["speaker", "text"]].to_numpy().tolist())
    rows = [(who, f"{number}: {text}") for number, (who, text) in zip(range(_SENTENCES), said, strict=False)]
    write_text(folder / "meeting.csv", pd.DataFrame(rows, columns=["speaker", "text"]).to_csv(index=False))
    write_text(folder / "meeting.vtt", as_vtt((3 * n, 3 * n + 2, *row) for n, row in enumerate(rows)))
