"""The whole study: from an empty cache, each notebook again, and after one changed parameter."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from benchmarks.measure import Comparison, Timing, measure
from convsum_lib.corpora.archives import ARCHIVES, locate
from convsum_lib.study import notebooks

_CHANGE = ("hmm_max_coverage", "0.25")


def run(runs: int, collection: str = "published", chosen: Sequence[str] = ()) -> list[Comparison]:
    """Each is run once, whatever ``runs`` says."""
    names = [path.name[:2] for path in notebooks.find(chosen)]
    for archive in ARCHIVES.values() if collection == "published" else []:
        locate(archive)  # downloads are not timed
    places = {"CONVSUM_ARCHIVES": str(ARCHIVES["bc3"].path.parent)}
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | places | {"CONVSUM_CACHE": f"{folder}/cache"}

        def study(*words: str) -> Timing:
            command = [sys.executable, "-m", "convsum_lib", "study", "--corpora", collection, *words]
            return measure(lambda: subprocess.check_output(command, cwd=folder, env=environment), runs=1)

        cold = study(*chosen)
        changed = study(*chosen, "-p", *_CHANGE)
        warm = {name: study(name, "--again") for name in names}
    slowest = max(warm, key=lambda name: warm[name].seconds)
    rows = [
        (f"{len(names)} notebooks and the report, from an empty cache", cold, ""),
        (f"The same again, with `-p {' '.join(_CHANGE)}`", changed, ""),
        (
            f"The slowest notebook to run again with a warm cache, {slowest}",
            warm[slowest],
            "; ".join(f"{name}: {timing.seconds:.0f} s" for name, timing in warm.items()),
        ),
    ]
    return [Comparison(work, "", timing.seconds, 0, timing.peak_mb, note=note) for work, timing, note in rows]
