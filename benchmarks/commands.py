"""What a user waits for at the command line, from the start of Python to its end."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks.measure import Comparison, measure
from convsum_lib import corpora
from convsum_lib.files import bundled, write_text

_MEETING = "Bed004"


def run(runs: int) -> list[Comparison]:
    meeting = corpora.load("icsi").query("conversation == @_MEETING").dropna(subset=["start", "end"])
    cues = zip(meeting["start"], meeting["end"], meeting["speaker"], meeting["text"], strict=True)
    with tempfile.TemporaryDirectory() as folder:
        transcript = Path(folder) / "meeting.vtt"
        write_text(transcript, as_vtt(cues))
        minutes = f"{meeting['end'].max() / 60:.0f}"
        commands: dict[str, list[str | Path]] = {
            "`convsum --help`": ["--help"],
            "`convsum summarize`, one thread": ["summarize", bundled("data") / "sample/files/thread.eml"],
            f"`convsum summarize`, a {minutes}-minute meeting": ["summarize", transcript],
            "The same with `--model encoder`": ["summarize", transcript, "--model", "encoder"],
            "The same with `--format html`": ["summarize", transcript, "--format", "html"],
        }
        timings = {work: measure(partial(_convsum, words), runs) for work, words in commands.items()}
    return [Comparison(work, "", timing.seconds, 0, timing.peak_mb) for work, timing in timings.items()]


def _convsum(words: list[str | Path]) -> None:
    subprocess.run([sys.executable, "-m", "convsum_lib", *words], check=True, stdout=subprocess.DEVNULL)


def as_vtt(cues: Iterable[tuple[float, float, str, str]]) -> str:
    """A WebVTT file of starts, ends, speakers and texts."""
    blocks = (f"{_clock(start)} --> {_clock(end)}\n<v {who}>{text}" for start, end, who, text in cues)
    return "\n\n".join(["WEBVTT", *blocks])


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds % 3600 // 60:02.0f}:{seconds % 60:06.3f}"
