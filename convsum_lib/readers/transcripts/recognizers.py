"""The JSON of speech recognizers. To read another's, add a row to `RECOGNIZERS`."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from math import isfinite, isnan, nan
from typing import Any, NamedTuple

from convsum_lib.errors import InputError
from convsum_lib.readers.fields import every, first, objects, string
from convsum_lib.readers.transcripts.speech import Piece
from convsum_lib.readers.values import numbers

Item = dict[str, Any]


class Recognizer(NamedTuple):
    """Where one program keeps what was said. Each field holds paths, as `fields.every` takes them."""

    program: str
    sign: str
    """What shows that a file is this program's: each of the parts between ``&`` leads somewhere."""
    segments: str
    text: str = "text"
    speaker: str = "speaker"
    start: str = "start"
    end: str = "end"
    words: str = "words.*"
    """A segment's words. Their speakers and times are at the same paths as its own."""
    word: str = ""
    """A word's text. Without it, the words only time the segment's text."""
    per_second: int = 1
    prepare: Callable[[Any, list[Item]], list[Item]] | None = None
    """What paths cannot say: it gets the file and its segments, and gives the segments to read."""


def _by_channel(_file: Any, channels: list[Item]) -> list[Item]:
    """The words of all the channels, in order. Where each party has one, they are the speakers."""
    if len(channels) == 1:
        return channels
    words = [
        word | {"speaker": f"{number}.{word['speaker']}" if word.get("speaker") else number}
        for number, channel in enumerate(channels)
        for word in objects(channel, "words.*")
    ]
    return [{"words": sorted(words, key=lambda word: _seconds(word.get("start")))}] if words else channels


def _with_labels(file: Any, _results: list[Item]) -> list[Item]:
    """Amazon's words. Older files list the speakers apart, by their times."""
    turns = objects(file, "results.speaker_labels.segments.*")
    starts = [_seconds(turn.get("start_time")) for turn in turns]
    channels = {
        string(item, "start_time"): channel.get("channel_label")
        for channel in objects(file, "results.channel_labels.channels.*")
        for item in objects(channel, "items.*")
    }
    words = objects(file, "results.items.*")
    for word in words:
        place = max(bisect_right(starts, _seconds(word.get("start_time"))) - 1, 0)
        word["listed"] = (
            turns[place].get("speaker_label") if turns else channels.get(string(word, "start_time"))
        )
    return [{"words": words, "text": string(file, "results.transcripts.0.transcript")}]


def _once(_file: Any, results: list[Item]) -> list[Item]:
    """Google's results. With speakers, version 1 gives all the words again in the last one."""
    tagged = [result for result in results if every(result, _GOOGLES_SPEAKERS)]
    count = [len(every(result, "alternatives.0.words.*")) for result in results]
    if len(tagged) == 1 or (tagged and _opens_alike(results[0], results[-1]) and count[-1] > count[0]):
        results = tagged[-1:] if max(count) == len(every(tagged[-1], "alternatives.0.words.*")) else results
    channels = {string(result, "channelTag | channel_tag") for result in results}
    return [
        {"speaker": first(result, "channelTag | channel_tag") if len(channels) > 1 else None} | best
        for result in results
        for best in objects(result, "alternatives.0")
    ]


def _opens_alike(one: Item, other: Item) -> bool:
    """Whether two of Google's results start with the same words at the same times."""
    paths = [f"alternatives.0.words.{n}.{key}" for n in range(3) for key in ("word", "endTime", "end_time")]
    return all(first(one, path) in (None, first(other, path)) for path in paths)


def _with_names(file: Any, monologues: list[Item]) -> list[Item]:
    """Rev's monologues. Its human transcripts list the speakers' names apart."""
    names = {string(speaker, "id"): string(speaker, "name") for speaker in objects(file, "speakers.*")}
    return [{"listed": names.get(string(monologue, "speaker"))} | monologue for monologue in monologues]


_GOOGLES_SPEAKERS = " | ".join(
    f"alternatives.0.words.*.{key}" for key in ("speakerTag", "speakerLabel", "speaker_tag", "speaker_label")
)
_FIREFLIES_ANSWER = "data.transcript.sentences.* | data.sentences.* | transcript.sentences.*"

RECOGNIZERS = (
    Recognizer(
        "Deepgram",
        "results.channels.0.alternatives",
        "results.channels.*.alternatives.0",
        text="transcript",
        word="punctuated_word | word",
        prepare=_by_channel,
    ),
    Recognizer("Deepgram", "results.utterances.0", "results.utterances.*", text="transcript"),
    Recognizer(
        "Amazon Transcribe",
        "results.transcripts",
        "results",
        speaker="speaker_label | channel_label | listed",
        start="start_time",
        end="end_time",
        word="alternatives.0.content",
        prepare=_with_labels,
    ),
    Recognizer(
        "Google Speech-to-Text",
        "results.*.alternatives.0 | response.results.*.alternatives.0",
        "results.* | response.results.*",
        text="transcript",
        speaker="speakerLabel | speakerTag | speaker_label | speaker_tag | speaker",
        start="startTime | startOffset | start_time | start_offset",
        end="endTime | endOffset | end_time | end_offset",
        word="word",
        prepare=_once,
    ),
    Recognizer(
        "Rev",
        "monologues.*.elements",
        "monologues.*",
        speaker="speaker_info.display_name | speaker_name | listed | speaker",
        start="ts | timestamp",
        end="end_ts | end_timestamp",
        words="elements.*",
        word="value",
        prepare=_with_names,
    ),
    Recognizer(
        "Fireflies",
        f"0.sentence | data.0.sentence | sentences.0.speaker_name | {_FIREFLIES_ANSWER}",
        f"{_FIREFLIES_ANSWER} | data.* | sentences.* | *",
        text="sentence | text",
        speaker="speaker_name | speaker_id",
        start="startTime | start_time | time",
        end="endTime | end_time",
    ),
    Recognizer(
        "Amazon Transcribe's call analytics",
        "Transcript.0.Content",
        "Transcript.*",
        text="Content",
        speaker="ParticipantRole | ParticipantId",
        start="BeginOffsetMillis",
        end="EndOffsetMillis",
        per_second=1000,
    ),
    Recognizer(
        "ElevenLabs' editor",
        "segments.0.start_time",
        "segments.*",
        speaker="speaker.name | speaker.id | speaker",
        start="start_time",
        end="end_time",
    ),
    Recognizer("Whisper, WhisperX", "segments", "segments.*"),
    Recognizer(
        "whisper.cpp",
        "transcription.*",
        "transcription.*",
        start="offsets.from",
        end="offsets.to",
        per_second=1000,
    ),
    Recognizer("Transformers", "chunks", "chunks.*", start="timestamp.0", end="timestamp.1"),
    Recognizer("ElevenLabs", "text & words.0.speaker_id | words.0.type", "words.*", speaker="speaker_id"),
    Recognizer("ElevenLabs", "transcripts.*.words.0.type", "transcripts.*", word="text", prepare=_by_channel),
    Recognizer("AssemblyAI's utterances", "0.confidence & 0.speaker & 0.words.0.text", "*", per_second=1000),
    Recognizer(
        "AssemblyAI",
        "text | audio_duration & utterances.0 | sentences.0 | paragraphs.0 | words.0.text | audio_url",
        "utterances.* | sentences.* | paragraphs.* | words.*",
        speaker="speaker | channel",
        per_second=1000,
    ),
)
"""The first whose sign is in a file reads it."""

_WITH_TEXT_ALONE = {"text", "language", "duration", "task", "usage", "words"}
_CLOSES = re.compile(r"[.,?!;:…。、，？！)%]+\s*")


def recognized_pieces(file: Any) -> list[Piece] | None:
    """Each segment, or each of its words where they are timed. None if the JSON is no recognizer's."""
    program = next((row for row in RECOGNIZERS if _is_signed(file, row)), None)
    is_table = every(file, "0.text") and not every(file, "0.words.0.text")  # whose rows are to be kept
    if program is None or is_table:
        alone = (
            isinstance(file, dict) and isinstance(file.get("text"), str) and file.keys() <= _WITH_TEXT_ALONE
        )
        return [Piece(string(file, "text"))] if alone else None
    segments = every(file, program.segments)
    if program.prepare:
        segments = program.prepare(file, objects(segments, "*"))
    pieces: list[Piece] = []
    for number, segment in enumerate(segments, 1):
        has_text = isinstance(segment, dict) and any(key in segment for key in program.text.split(" | "))
        if not (program.word or has_text):
            raise InputError(f"segment {number} has no 'text'")
        pieces += _pieces(segment, program)
    return pieces or [Piece(string(file, "text"))]


def _is_signed(file: Any, program: Recognizer) -> bool:
    return all(every(file, paths) for paths in program.sign.split(" & "))


def _pieces(segment: Item, program: Recognizer) -> Iterator[Piece]:
    whole, timed = _piece(segment, program, string(segment, program.text)), every(segment, program.words)
    words = [string(word, program.word) for word in timed] if program.word else whole.text.split()
    if not timed or len(timed) != len(words):
        yield whole
        return
    before = Piece("", whole.speaker, whole.start, whole.start)
    for text, details in zip(words, timed, strict=True):
        word = _piece(details, program, text)
        if program.word and (_CLOSES.fullmatch(text) or not text.strip()):
            before = before._replace(text=before.text + text.strip())
            continue
        if not word.start <= word.end:  # WhisperX cannot align numerals, and Google leaves out a 0
            word = word._replace(start=before.end, end=before.end if isnan(word.end) else word.end)
            word = word._replace(start=0.0) if isnan(word.start) and not isnan(word.end) else word
        yield before
        before = word._replace(speaker=whole.speaker or word.speaker)
    yield before


def _piece(item: Any, program: Recognizer, text: str) -> Piece:
    start, end = (_seconds(first(item, path)) / program.per_second for path in (program.start, program.end))
    speaker = string(item, program.speaker).strip()
    numbered = re.fullmatch(r"[\d.]+|[A-Z]", speaker) and program.segments != "segments.*"
    return Piece(text, f"Speaker {speaker}" if numbered else speaker, start, end)


def _seconds(value: Any) -> float:
    if isinstance(value, dict):
        return _seconds(value.get("seconds", 0)) + _seconds(value.get("nanos", 0)) / 1e9
    text = "" if value is None else str(value)
    try:
        seconds = float(text.removesuffix("s") or nan)
    except ValueError:
        seconds = float(numbers([text], "start or end", times=True)[0])
    return seconds if isfinite(seconds) else nan
