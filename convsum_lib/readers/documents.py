"""Which reader a file needs, judged by its content and then by its ending."""

import re
from collections.abc import Iterable
from pathlib import PurePath

import pandas as pd

from convsum_lib.errors import InputError
from convsum_lib.files import encodable
from convsum_lib.readers.blocks import Block, outline
from convsum_lib.readers.chats.github import github_table, looks_like_github
from convsum_lib.readers.chats.logs import log_table
from convsum_lib.readers.chats.slack import looks_like_slack, slack_table
from convsum_lib.readers.delimited import find_header, without_cell_quotes
from convsum_lib.readers.fields import looks_like_json, parse_json
from convsum_lib.readers.layouts import DATED, TABS, Layout, find_layout, scan
from convsum_lib.readers.mail import looks_like_mail, read_pasted
from convsum_lib.readers.markdown import front_matter, looks_like_markdown, markdown_blocks
from convsum_lib.readers.source import ZIP, as_text, plain
from convsum_lib.readers.tables import from_delimited, from_json, named
from convsum_lib.readers.transcripts.captions import caption_pieces, looks_like_captions
from convsum_lib.readers.transcripts.plain import is_dialogue, plain_pieces
from convsum_lib.readers.transcripts.recognizers import recognized_pieces
from convsum_lib.readers.transcripts.speech import check_length, sentence_table

_CAPTIONS = (".vtt", ".webvtt", ".srt", ".sbv")
_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".json", ".jsonl", ".ndjson")
_MARKDOWN = (".md", ".markdown")
_QUOTATION = re.compile(r"^[> ]+", re.M)
ENDINGS = (*_CAPTIONS, *_DELIMITED, *_JSON, *_MARKDOWN, ".txt", ".text", ".docx")
"""The files besides mail and chat logs that are read from a folder."""


def parse_document(data: bytes, name: PurePath, modality: str | None, day_first: bool | None) -> pd.DataFrame:
    """The table in a transcript, a chat, a table file or a pasted thread."""
    ending = name.suffix.lower()
    if (data and ending == ".docx") or data.startswith(ZIP):
        return _from_word(data, name.stem, modality, day_first)
    text = as_text(data)
    if ending in _JSON or looks_like_json(text):
        return _from_json(text, name.stem, day_first)
    if ending in _CAPTIONS:
        return _from_captions(text, name.stem)
    header = find_header(text)
    tabbed = (
        not header and "\t" in text and find_layout(without_cell_quotes(text[:50_000]), speech=True) is TABS
    )
    if (ending in _DELIMITED and not (tabbed and ending != ".csv")) or (
        header and header.known > 1 and not _is_drawn(text, header.line)
    ):
        return named(from_delimited(text, day_first), name.stem)
    if looks_like_captions(text):
        return _from_captions(text, name.stem)
    if (chat := _from_chat(text, name.stem, day_first)) is not None:
        return chat
    # What follows the last dot of "Meeting 1.2.2024" is no ending.
    foreign = ending not in ENDINGS and ending[1:].isalnum() and not ending[1:].isdigit()
    if foreign and not is_dialogue(text):
        raise InputError(f"unknown kind of file {ending!r}; if it is plain text, rename it to end in .txt")
    check_length(text)
    structured = looks_like_markdown(text) or bool(header and _is_drawn(text, header.line))
    markdown = ending in _MARKDOWN and modality != "email"  # whose quotations show no mail
    if not (markdown and structured) and _is_pasted_mail(
        _QUOTATION.sub("", text) if markdown else text, modality
    ):
        return read_pasted(text, name.stem)
    if structured or ending in _MARKDOWN:
        title, text = front_matter(text)
        return _from_lines(outline(_unfenced(markdown_blocks(text))), name.stem, title, marked=True)
    return _from_lines(without_cell_quotes(text) if tabbed else text, name.stem)


def chat_layout(text: str) -> Layout | None:
    """The layout of a chat that opens with this text."""
    return find_layout(plain(text[:50_000]), speech=False)


def _from_chat(text: str, name: str, day_first: bool | None) -> pd.DataFrame | None:
    layout = chat_layout(text)
    if layout is None or (not layout.any_name and looks_like_mail(text)):  # webmail has names and dates too
        return None
    text = plain(text)
    if layout is DATED and _is_one_meeting(text):
        check_length(text)
        return _from_lines(text, name, layout=layout)
    return log_table(text, layout, name, day_first)


def _is_one_meeting(text: str) -> bool:
    """Whether all the turns are timed, and within one day: then the date says nothing about them."""
    heads = {(entry.date, bool(entry.time)) for entry in scan(text, DATED) if entry.is_head}
    return len(heads) == 1 and heads.pop()[1]


def _from_json(text: str, name: str, day_first: bool | None) -> pd.DataFrame:
    value = parse_json(text)
    if looks_like_slack(value):
        return slack_table([value], name, {})
    if (pieces := recognized_pieces(value)) is not None:
        return named(sentence_table(pieces), name)
    if looks_like_github(value):
        return github_table(value, name)
    return named(from_json(value, day_first), name)


def _from_word(data: bytes, name: str, modality: str | None, day_first: bool | None) -> pd.DataFrame:
    from convsum_lib.readers.transcripts.word import word_blocks  # only Word files pay for the import

    blocks = word_blocks(data)
    check_length(text := "\n\n".join(block.text for block in blocks))
    if looks_like_captions(text):
        return _from_captions(text, name, names_above=True)
    if (chat := _from_chat(text, name, day_first)) is not None:
        return chat
    if _is_pasted_mail(text, modality):
        return read_pasted(text, name)
    return _from_lines(outline(blocks), name, marked=True)


def _from_captions(text: str, name: str, names_above: bool = False) -> pd.DataFrame:
    check_length(text)
    return named(sentence_table(caption_pieces(plain(text), names_above)), name)


def _from_lines(
    text: str, name: str, title: str = "", marked: bool = False, layout: Layout | None = None
) -> pd.DataFrame:
    text = plain(text)
    pieces, own_title = plain_pieces(text, layout or find_layout(text, speech=True), marked)
    table = named(sentence_table(pieces), name)
    return table.assign(title=encodable(title or own_title)) if title or own_title else table


def _is_drawn(text: str, header: int) -> bool:
    """Whether a table's header has Markdown's rule below it."""
    rule = "".join(text[:1_000_000].split("\n", header + 2)[header + 1 : header + 2])
    return "|" in rule and "-" in rule and not rule.strip("|-: ")


def _is_pasted_mail(text: str, modality: str | None) -> bool:
    return (modality == "email" or looks_like_mail(text)) and not is_dialogue(text)


def _unfenced(blocks: Iterable[Block]) -> Iterable[Block]:
    """A transcript is often pasted into notes as a block of code."""
    for block in blocks:
        yield block._replace(kind="paragraph") if block.kind == "code" and is_dialogue(block.text) else block
