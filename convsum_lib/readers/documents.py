"""Which reader a file needs, judged by its content and then by its ending."""

from pathlib import PurePath

import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.readers.delimited import find_header
from convsum_lib.readers.mail import looks_like_mail, read_pasted
from convsum_lib.readers.source import as_text
from convsum_lib.readers.tables import from_delimited, from_json, looks_like_json, named, parse_json
from convsum_lib.readers.transcripts.captions import caption_pieces, looks_like_captions
from convsum_lib.readers.transcripts.plain import is_dialogue, plain_pieces
from convsum_lib.readers.transcripts.speech import check_length, sentence_table
from convsum_lib.readers.transcripts.whisper import looks_like_whisper, whisper_pieces

_CAPTIONS = (".vtt", ".webvtt", ".srt", ".sbv")
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".json", ".jsonl", ".ndjson")
_PLAIN = (".txt", ".text", ".md")
ENDINGS = (*_CAPTIONS, *_DELIMITED, *_JSON, *_PLAIN, ".docx")
"""The files besides mail that are read from a folder."""


def parse_document(data: bytes, name: PurePath, modality: str | None) -> pd.DataFrame:
    """The table in a transcript, a table file or a pasted thread."""
    ending = name.suffix.lower()
    if not data:
        raise InputError("the file is empty")
    if ending == ".docx" or data.startswith(b"PK\x03\x04"):
        from convsum_lib.readers.transcripts.word import word_text

        return _from_text(word_text(data), name.stem, modality, in_word=True)
    text = as_text(data)
    if ending in _JSON or looks_like_json(text):
        value = parse_json(text)
        if looks_like_whisper(value):
            return named(sentence_table(whisper_pieces(value)), name.stem)
        return named(from_json(value), name.stem)
    if ending in _DELIMITED or (ending not in _CAPTIONS and _looks_like_table(text)):
        return named(from_delimited(text), name.stem)
    # What follows the last dot of "Meeting 1.2.2024" is no ending.
    foreign = ending not in ENDINGS and ending[1:].isalnum() and not ending[1:].isdigit()
    if foreign and not (looks_like_captions(text) or is_dialogue(text)):
        raise InputError(f"unknown kind of file {ending!r}; if it is plain text, rename it to end in .txt")
    return _from_text(text, name.stem, modality, captions=ending in _CAPTIONS)


def _looks_like_table(text: str) -> bool:
    header = find_header(text)
    return header is not None and header.known > 1


def _from_text(
    text: str, name: str, modality: str | None, captions: bool = False, in_word: bool = False
) -> pd.DataFrame:
    check_length(text)
    if captions or looks_like_captions(text):
        return named(sentence_table(caption_pieces(text, names_above=in_word)), name)
    if not is_dialogue(text) and (modality == "email" or looks_like_mail(text)):
        return read_pasted(text, name)
    pieces, title = plain_pieces(text)
    table = named(sentence_table(pieces), name)
    return table.assign(title=title) if title else table
