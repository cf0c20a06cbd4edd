"""The JSON of Whisper, WhisperX, whisper.cpp and the Transformers pipeline."""

from math import isfinite, nan
from typing import Any

from convsum_lib.errors import InputError
from convsum_lib.files import encodable
from convsum_lib.readers.transcripts.speech import Piece
from convsum_lib.readers.values import numbers

_KEYS = ("segments", "transcription", "chunks")
_WITH_TEXT_ALONE = {"text", "language", "duration", "task", "usage", "words"}


def looks_like_whisper(value: Any) -> bool:
    """Whether parsed JSON is a recognizer's output, and not a table whose rows are to be kept."""
    if not isinstance(value, dict):
        return False
    text_alone = isinstance(value.get("text"), str) and value.keys() <= _WITH_TEXT_ALONE
    return text_alone or any(isinstance(value.get(key), list) for key in _KEYS)


def whisper_pieces(value: dict[str, Any]) -> list[Piece]:
    """Each segment, or each of its words where they are timed."""
    segments: list[Any] = next((value[key] for key in _KEYS if isinstance(value.get(key), list)), [])
    pieces = []
    for number, segment in enumerate(segments, 1):
        if not isinstance(segment, dict) or not isinstance(segment.get("text", 0), str | None):
            raise InputError(f"segment {number} has no 'text'")
        text, speaker = _whole(segment["text"]), _whole(segment.get("speaker")).strip()
        start, end = _times(segment)
        words, timed = text.split(), segment.get("words")
        if not isinstance(timed, list) or len(timed) != len(words):
            pieces.append(Piece(text, speaker, start, end))
            continue
        for word, details in zip(words, timed, strict=True):
            details = details if isinstance(details, dict) else {}
            times = _times(details)
            if not times[0] <= times[1]:  # WhisperX cannot align numerals
                times = (start, start)
            pieces.append(Piece(word, speaker or _whole(details.get("speaker")), *times))
            start = times[1]
    return pieces or [Piece(_whole(value.get("text")))]


def _whole(value: Any) -> str:
    return "" if value is None else encodable(str(value))


def _times(item: dict[str, Any]) -> tuple[float, float]:
    if isinstance(offsets := item.get("offsets"), dict):
        return _seconds(offsets.get("from")) / 1000, _seconds(offsets.get("to")) / 1000
    if isinstance(stamps := item.get("timestamp"), list) and len(stamps) == 2:
        return _seconds(stamps[0]), _seconds(stamps[1])
    return _seconds(item.get("start")), _seconds(item.get("end"))


def _seconds(value: Any) -> float:
    if isinstance(value, float):
        return value if isfinite(value) else nan
    return float(numbers([_whole(value)], "start or end", times=True)[0])
