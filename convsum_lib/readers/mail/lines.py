"""A body as lines, each with the depth to which it is quoted."""

import html
import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from convsum_lib.readers.mail.dates import has_date
from convsum_lib.readers.mail.languages import FIELDS, WROTE

INDENT = "    "
OMISSION = re.compile(
    r"[\[<({*-]* ?(?:snip+(?:ped|page)?|(?:\. ?){2,}+|…|8<|>8) ?[\]>)}*-]*|[\[<(][^\[\]<>()]{0,50}?"
    r"\b(?:snip+(?:ped)?|cut|trimmed|elided|omitted|schnipp|gekürzt|couic)\b[^\[\]<>()]{0,50}[\]>)]",
    re.IGNORECASE,
)
"""What a writer puts for quoted text that they took out."""

_INVISIBLE = re.compile("[\0\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffc]")
_INSERTED = re.compile(
    r"<(?:(?<=[^\s<]<)(?:mailto|tel|https?):[^\s<>]{1,2000}>|< ?(?:File|OLE Object|Message): [^<>\n]{1,200}>>"
    r"|<[^<>\n]{1,100}\.\w{3,4}>>|image\d{3}\.\w{3}>|Embedded [^<>\n]{1,60}>)"
    r"|\[(?:(?:cid:|image: )[^\[\]\n]{1,200}|IMAGE)\]|\((?:See attached file"
    r"|Embedded image moved)[^()]{1,200}\)"
)
"""What clients put in place of links, pictures and attachments."""
_LABELS = "|".join(re.escape(label.capitalize()) for label in sorted(FIELDS, key=len, reverse=True))
_RUN_ON_LABEL = rf"({_LABELS}|CC|(?<=\s)cc)(?: ?[:：]|(?<=[>A-Z\d]Assunto) |(?<=>Dw) )"
"""A label anywhere in a line. Yahoo leaves the colon off two."""
_MANY_COLONS = re.compile(r":(?:[^:\n]*+:){2}")
_LOST_SPACE = re.compile(r"\?(?<=\d:\d\d\?)(?=[AP]M\b)")
"""Archives that keep only ASCII put "?" for the narrow space in a time."""
_LISTED_FILE = re.compile(r" - .{1,120}\.(?:doc|xls|ppt|pdf|rtf|htm|vcf|gif|jpg|wpd|zip|dat) ?", re.I)
_MARKS = re.compile(r"(?:[ \t]*+>)++")
_MARKED_LINE = re.compile(r":\s*+(?:\||\w{1,12}>) ")
_OTHER_MARK = re.compile(
    rf"(?:{WROTE})(?: .{{0,80}}?[\d>])? ?:\s*\n[ \t]*+(\||[^\W\d]{{1,12}}>) (?!.*\|\s*$)", re.M
)
_RUNS_ON = re.compile(r"^([> \t]*+On .{10,200}@.{1,80}> wrote:)[ \t]++(?=\w)", re.M)
_GRID_ROW = re.compile(r"^([> ]*+)(?:\| )?(\w{2,7})(?: \| | ?\t)(.*?)(?: \|)?\r?$", re.M)
_GRID = re.compile(r"---- \w{1,9}(?: Message)? ----\s*?(?:\n[> ]*+(?:\| )?\w{2,7}(?: \| | ?\t).*){3,6}")
"""NetEase draws its header block as a table, without colons."""
_COMPARISON = re.compile(r">[=$€£]? ?\d|>=")
_WRAP_WIDTH = 62


class Lines(NamedTuple):
    texts: list[str]
    """Without ``>`` marks and white space at the ends, except that ``-- `` keeps its space."""
    depths: list[int]
    indented: list[str]
    """The texts with their indentation."""

    def following(self, index: int) -> int:
        """The first line with text from ``index`` on, or the number of lines."""
        while index < len(self.texts) and not self.texts[index]:
            index += 1
        return index

    def preceding(self, index: int) -> int:
        """The last line with text before ``index``, or -1."""
        index -= 1
        while index >= 0 and not self.texts[index]:
            index -= 1
        return index

    def quote_indented(self, start: int) -> None:
        """Count the indented paragraphs from a line on as quoted: Thunderbird copies quotations that way."""
        for filled, run in groupby(range(start, len(self.texts)), lambda index: bool(self.texts[index])):
            paragraph = list(run)
            if filled and all(self.indented[index].startswith(INDENT) for index in paragraph):
                for index in paragraph:
                    self.depths[index] += 1


def read_lines(body: str) -> Lines:
    """Take the ``>`` marks off a body's lines.

    >>> read_lines("> > Lunch?\\n> Yes.\\nGood.")[:2]
    (['Lunch?', 'Yes.', 'Good.'], [2, 1, 0])
    """
    if "---&nbsp;" in body:  # QQ Mail leaves HTML's escapes in its plain text
        body = html.unescape(body)
    if not body.isascii() or "\0" in body:
        body = _INVISIBLE.sub("", body).replace("\u00a0", " ").replace("\u202f", " ")
        body = unicodedata.normalize("NFC", body)
    if "> wrote: " in body:
        body = _RUNS_ON.sub(r"\1\n", body)
    if _MARKED_LINE.search(body):
        body = _with_usual_marks(body)
    if " ----" in body:
        body = _GRID.sub(lambda grid: _GRID_ROW.sub(r"\1\2: \3", grid[0]), body)
    if "?AM" in body or "?PM" in body:
        body = _LOST_SPACE.sub(" ", body)
    if _MANY_COLONS.search(body):
        body = "\n".join(_unflattened(line) if line.count(":") > 2 else line for line in body.split("\n"))
    raw = _INSERTED.sub("", body.replace("\r\r\n", "\n")).splitlines()
    raw = raw[: _attachment_list(raw)]
    texts, depths, indented = [], [], []
    for line in raw:
        depth = 0
        if ">" in line and (marks := _MARKS.match(line)):
            depth, line = marks[0].count(">"), line[marks.end() :].removeprefix(" ")
            if line.endswith(">>>") and depth >= 3:  # GroupWise puts its attribution between such marks
                depth -= 3
        line = "-- " if line.endswith("-- ") and line.strip() == "--" else line.rstrip()
        indented.append(line)
        texts.append(line.lstrip())
        depths.append(depth)

    if {*depths} == {0, 3} and "wrote:" not in body:  # Python's prompt
        indented = [(raw[i].strip() if depths[i] else line) for i, line in enumerate(indented)]
        texts, depths = [line.lstrip() for line in indented], [0] * len(raw)
    for i in range(len(raw) if any(depths) else 0):
        before, after = depths[i - 1] if i else 0, depths[i + 1] if i + 1 < len(raw) else 0
        if depths[i] == 1 and not before and not after and raw[i].startswith(">From "):
            depths[i] = 0  # a mailbox's escape, left in a message that was saved from it
        elif depths[i] == 1 and not before and not after and _COMPARISON.match(raw[i]):
            if not raw[i].startswith("> ") and not (i and texts[i - 1].endswith("wrote:")):
                texts[i], indented[i], depths[i] = raw[i].strip(), raw[i].strip(), 0
        elif depths[i] < before <= after and _is_overflow(raw[i - 1].rstrip(), *texts[i : i + 2]):
            depths[i] = before
    return Lines(texts, depths, indented)


def _with_usual_marks(body: str) -> str:
    """Write ``>`` for the bars or initials that mark a quotation under its attribution."""
    marks = "|".join(map(re.escape, sorted(set(_OTHER_MARK.findall(body)))[:20]))
    leading = rf"(?m)^(?:[ \t]*+(?:>|{marks}))++"
    return re.sub(leading, lambda found: re.sub(marks, ">", found[0]), body) if marks else body


def _attachment_list(raw: list[str]) -> int:
    """Where the file names that Lotus Notes lists under a message begin, unless a colon leads to them."""
    start = len(raw)
    while start and (not raw[start - 1].strip() or _LISTED_FILE.fullmatch(raw[start - 1])):
        start -= 1
    return len(raw) if start and raw[start - 1].rstrip().endswith(":") else start


def _unflattened(line: str) -> str:
    """A line that holds a whole header block, with each field and any banner on a line of its own."""
    starts: dict[str, re.Match[str]] = {}
    for label in re.finditer(_RUN_ON_LABEL, line):
        if (field := FIELDS.get(label[1].lower(), "other")) not in starts and len(starts) < 6:
            starts[field] = label
    labels = list(starts.values())
    if "subject" not in starts or not starts.keys() & {"from", "to"}:
        return line
    marks = found[0] + " " if (found := _MARKS.match(line)) else ""
    ends = [label.start() for label in labels[1:]] + [len(line)]
    fields = [
        f"{label[1]}: {line[label.end() : end].strip()}" for label, end in zip(labels, ends, strict=True)
    ]
    before = line[len(marks.rstrip()) : labels[0].start()]
    if not has_date(before + " ".join(fields)[:2000]):
        return line
    if len(fields[-1]) > 130 or before.endswith("----"):
        # Nothing shows where the last field ends, so it is kept with the text.
        fields[-1:] = [f"{labels[-1][1]}:", "", line[labels[-1].end() :]]
    return "\n".join(marks + piece for piece in [*before.replace("----", "\n----", 1).split("\n"), *fields])


def _is_overflow(quoted: str, text: str, below: str = "") -> bool:
    """Whether a line is the end of the quoted line above, wrapped by a client that did not mark it."""
    return (
        0 < len(text) < 30
        and len(quoted) + len(text.split()[0]) > _WRAP_WIDTH + 6
        and len(quoted) < 82
        and (quoted[-1] not in ".?!:" or (below[:1].islower() and text[-1].isalpha() and " " not in text))
        and not (text[0].isupper() and text[-1] in ".!")
    )
