"""``convsum summarize`` on a generated mailbox and on one ten times its size: time and peak memory."""

import itertools
import random
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

from benchmarks.measure import Comparison, Timing, measure
from convsum_lib import corpora

USUAL_MESSAGES = 10_000
_OPEN_THREADS = 50
_PEOPLE = ["Ann Lee", "Bob Ray", "Cy Fox", "Di Moss", "Eva Lund", "Femi Ade", "Gil Roth", "Hana Ito"]


def run(runs: int, messages: int = USUAL_MESSAGES) -> list[Comparison]:
    """Time the command, from its start to its last line of output."""
    usual, usual_mb = _summarize(messages, runs)
    large, large_mb = _summarize(10 * messages, 1)
    read, _ = _summarize(messages, 1, "--model", "encoder")
    return [
        Comparison(
            work=f"convsum summarize, a mailbox of {10 * messages:,} messages ({large_mb:.0f} MB)",
            against=f"{messages:,} messages ({usual_mb:.0f} MB), which peak at {usual.peak_mb:.0f} MB",
            seconds=large.seconds,
            their_seconds=usual.seconds,
            peak_mb=large.peak_mb,
            note="the large mailbox is timed once; memory includes the workers",
        ),
        Comparison(
            f"`--model encoder`, {messages:,} messages",
            "the default",
            read.seconds,
            usual.seconds,
            read.peak_mb,
        ),
    ]


def _summarize(messages: int, runs: int, *options: str) -> tuple[Timing, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generated.mbox")
        write_mailbox(path, messages)
        command = [sys.executable, "-m", "convsum_lib", "summarize", str(path), *options]
        timing = measure(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True), runs)
        return timing, path.stat().st_size / 1e6


def write_mailbox(path: Path, messages: int) -> None:
    """Interleaved threads of one to nine messages that quote their history, in the sample's words."""
    chance = random.Random(0)
    sample = corpora.load("bc3", "sample")
    sentences = [text for text in sample.text[~sample.quoted] if len(text.split()) > 3]
    numbers = itertools.count()
    threads = [_thread(next(numbers), sentences, chance) for _ in range(_OPEN_THREADS)]
    with path.open("wb") as file:
        for _ in range(messages):
            slot = chance.randrange(_OPEN_THREADS)
            while (message := next(threads[slot], None)) is None:
                threads[slot] = _thread(next(numbers), sentences, chance)
            file.write(message.encode())


def _thread(number: int, sentences: list[str], chance: random.Random) -> Iterator[str]:
    history, references = "", ""
    unused = chance.sample(sentences, 9 * 8)
    for place in range(chance.randint(1, 9)):
        name = chance.choice(_PEOPLE)
        sender = f"{name} <{name.split()[0].lower()}@example.org>"
        sent = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number + place)
        subject = f"{'Re: ' * bool(place)}Topic {number}"
        text = textwrap.fill(" ".join(unused.pop() for _ in range(chance.randint(2, 8))), 72)
        body = f"Hi all,\n\n{text}\n\nBest,\n{name}\n+1 555 010 0199\n\n{history}"
        yield (
            f"From - {sent:%c}\nFrom: {sender}\nTo: team@example.org\nDate: {format_datetime(sent)}\n"
            f"Subject: {subject}\nMessage-ID: <{number}.{place}@example.org>\nReferences:{references}\n"
            f"Content-Type: text/plain; charset=utf-8\n\n{body}\n"
        )
        references += f" <{number}.{place}@example.org>"
        if chance.random() < 0.5:
            history = f"On {sent:%a, %b %d, %Y at %H:%M} {sender} wrote:\n{textwrap.indent(body, '> ')}"
        else:
            history = f"From: {sender}\nSent: {sent:%d %B %Y %H:%M}\nTo: Team\nSubject: {subject}\n\n{body}"
