"""Tell prose from code, tracebacks, logs, tables and lists of links, which keep their lines."""

import re
from itertools import groupby

from convsum_lib.readers.sentences import split_sentences

FENCE = re.compile(r"\s*(`{3,}|~{3,4})[\w+#.-]*\s*")
_OUTPUT = re.compile(
    r"""Traceback\ \(most\ recent | File\ "[^"]+",\ line\ \d | at\ \S+\ ?\(\S+(?::\d+|\ Method|\ Source)\)$
    | at\ \S+:\d+:\d+$ | \#\d+\ +0x
    | (?:Caused\ by:\ )?[\w.$]{0,99}[a-zA-Z](?:Error|Exception|Warning)(?::\ |$)
    | Exception\ in\ thread\ " | (?:Error|Warning)\ in\ [\w.]+\( | npm\ (?:ERR!|WARN) | error\[\w+\]:
    | \S+\.\w+:\d+(?::\d+)?:\ | @@\ -\d | diff\ --git\ | (?:\+\+\+|---)\ [ab]/ | \#include\ [<"] | \#!/
    # logs
    | \[?(?:\d{4}[-/]\d\d[-/]\d\d[T\ ])?\d\d:\d\d:\d\d\S*(?:\ \S+){0,3}?
      \ +\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL|CRIT)
    | \[?\d{4}[-/]\d\d[-/]\d\d(?:T\d\d:\d\d:\d\d|\ \d\d:\d\d:\d\d(?:[.,]\d|\ \[)) | \[\ *\d+\.\d{6}\]
    | \[(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\]\ | (?:DEBUG|INFO|WARNING|ERROR):[a-z_.]+:
    | [A-Z][a-z]{2}\ +\d\d?\ \d\d:\d\d:\d\d\ \S+\ \S+:\ | [\d.]{7,15}\ \S+\ \S+\ \[\d\d/
    | (?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\ +\[?\d[\d:/-]{7} | \[?\{"\w+": | \+-{2,}\+-
    # prompts
    | \$\ [a-z./] | >>>\ [a-z_] | In\ \[\d+\]: | \[?\w+@[\w.-]+[:\ ]\S*[$\#]\ | (?:PS\ )?[A-Z]:\\\S*>\ ?\w""",
    re.VERBOSE,
)
_KEYWORD = re.compile(
    r"(?:import [\w.]+(?: as \w+|;)?|from [\w.]+ import .*|(?:def|class|for|while|if|elif|with) [^ ]*[(_=].*:"
    r"|(?:try|else|except\b.{0,40}):|return(?: \S+)?|[\])}]+[;,]?|.*\{|SELECT .* FROM .*"
    r"|</?\w+(?: \w+=[^<>]*)?>(?:.*>)?"
    r'|"[\w-]+": .*[,\[]|(?:sudo|pip3?|npm|git|apt(?:-get)?|docker|curl|conda) (?:\S+ ){0,3}\S*[^\s.?!,]'
    r"|(?:SELECT|FROM|WHERE|(?:\w+ )?JOIN|(?:GROUP|ORDER) BY) [a-z*(].*|[a-z_][\w.]*\([^ ]*\);?"
    r"|.* && .*[^.?!]|[a-z_][\w-]*:(?: [\w./:-]+)?|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d .*)"
)
"""Lines that are code if they stand beside other code."""
_SYNTAX = re.compile(
    r"[A-Za-z_]\((?![a-z]{1,2}\)|\d{3}\)|[A-Za-z]\)|\w+ \w)|[\w\])] ?(?:<-|[:+=!]=) ?[\w(]|\w::\w|\) ?[{;]$"
    r"|^[a-z_][\w.\[\]]* = \S|[a-z]=[\"'a-z\[{]"
)
_ASSIGNMENT = re.compile(r"[a-z_][\w.$]* ?(?:<-|=) ?[A-Za-z_][\w.:]*\(.*[(),;]")
_WORDS = re.compile(r"(?<!\S)[(\"']?[^\W\d_]++(?:['’-]\w++)?[)\"']?[,.!?:;]?(?!\S)")
_URL = re.compile(r"<?(?:https?://|www\.)\S+")
_TASK = re.compile(r"(?i)\b(?:I|we|you|will|please|should|must|can|is|are)\b|\b(?-i:[A-Z]\w+ to [a-z]+) ")
"""Words that make the text beside a link more than its label."""
_GAP = re.compile(r"(?<=[^\s.?!])(?: {3,}+|[ ]*+\t\s*+| \| )(?=\S)")
_MARKER = re.compile(r"(?:[-*+•o]|\(?\w{1,2}[.)]|\[\d+\]:?)\s+")
_SIGN = re.compile(
    r"=|\{|\||\t|\$ |#|</|<-|>>>|\((?<=\w\()|:[/:\\]|:\d+:|\[[ A-Z]|   |www\.|~~~|```"
    r"|Error|Exception|ERR|Traceback|File \"|import |SELECT |&&|\+--"
)
"""Text without any of these is prose."""
_LONGEST = 2000

PROSE, CODE, LIKE_CODE, CELLS, LINK = range(5)


def prose_lines(lines: list[str]) -> list[bool]:
    """Whether each line, given with its indentation, is prose. In doubt it is, and so is an empty line.

    >>> prose_lines(["It fails:", "$ make all", "    total = add(1, 2)", "Any ideas?"])
    [True, False, False, True]
    """
    prose = [True] * len(lines)
    if not _SIGN.search("\n".join(lines)):
        return prose
    fence, opened = "", 0
    for index, line in enumerate(lines):
        mark = FENCE.fullmatch(line)
        prose[index] = not line.strip() or not (fence or mark)
        if mark and (not fence or mark[1].startswith(fence)):
            fence, opened = "" if fence else mark[1], index
    if fence:  # never closed, so it was only a rule
        prose[opened:] = [True] * (len(lines) - opened)
    for filled, run in groupby(range(len(lines)), lambda index: prose[index] and bool(lines[index].strip())):
        if filled:
            places = list(run)
            first, end = places[0], places[-1] + 1
            prose[first:end] = _paragraph(lines[first:end])
    return prose


def text_rows(text: str) -> list[tuple[str, bool]]:
    """The rows of a post whose lines are not wrapped, each with whether it is prose.

    >>> text_rows("It fails. See:\\n```\\nmake all\\n```")
    [('It fails.', True), ('See:', True), ('make all', False)]
    """
    lines = text.splitlines()
    return [
        (row, prose)
        for line, prose in zip(lines, prose_lines(lines), strict=True)
        for row in (split_sentences(line) if prose else verbatim_rows(line))
    ]


def verbatim_rows(line: str) -> list[str]:
    """A line that is not prose as it stands, in pieces if it is endless. A fence is no row."""
    line = "" if FENCE.fullmatch(line) else line.rstrip()
    return [line[start : start + _LONGEST] for start in range(0, len(line), _LONGEST)]


def _paragraph(lines: list[str]) -> list[bool]:
    if not _SIGN.search("\n".join(lines)):
        return [True] * len(lines)
    texts = [line.strip()[:_LONGEST] for line in lines]
    kinds = [PROSE, *map(_kind, texts), PROSE]
    sure = []
    for index, text in enumerate(texts):
        above, kind, below = kinds[index : index + 3]
        if kind == LINK and LINK not in (above, below):  # alone, unless a sentence runs through it
            closed = not index or texts[index - 1][-1] in ".:?!"
            goes_on = index + 1 < len(texts) and texts[index + 1][0].islower()
            sure.append(closed and not goes_on and bool(_URL.fullmatch(_unmarked(text))))
        elif kind == CELLS:
            sure.append(CELLS in (above, below))
        else:
            sure.append(kind in (CODE, LINK) or (kind == LIKE_CODE and (above or below) != PROSE))
    if any(sure):  # what is indented beside such lines, or stands between them, is part of the block
        inside = range(sure.index(True), len(sure) - sure[::-1].index(True))
        for index in [*range(len(lines)), *reversed(range(len(lines)))]:
            text, beside = texts[index], any(sure[max(index - 1, 0) : index + 2])
            indented = lines[index].startswith(("  ", "\t")) and CODE in kinds[index : index + 3 : 2]
            loose = (indented or index in inside) and not _is_wordy(text, 8) and text[-1] not in ".?!:"
            sure[index] |= beside and (
                loose or kinds[index + 1] == LIKE_CODE or text[0] == "|" or text.startswith(("# ", "// "))
            )
    return [not line for line in sure]


def _kind(text: str) -> int:
    if (_OUTPUT.match(text) and text[-1] != "?") or _ASSIGNMENT.fullmatch(text):
        return CODE
    if "://" in text or "www." in text:
        label = _URL.sub("", _unmarked(text))
        if (
            len(label) < len(text)
            and label.count(" ") < 8
            and not _TASK.search(label)
            and not _is_wordy(label)
            and not _SYNTAX.search(label)
        ):
            return LINK
    cells = len(_GAP.findall(_unmarked(text))) + 1
    if text[0] == text[-1] == "|":
        return CELLS
    if cells > 1 and text[-1] not in ".?!," and (cells > 2 or text[-1] in "0123456789%"):
        return PROSE if _is_wordy(max(_GAP.split(text), key=len), 8) else CELLS
    if _SYNTAX.search(text) and text[-1] not in ".?!" and "://" not in text.partition("(")[0]:
        words = _WORDS.findall(text)
        if 5 * sum(map(len, words)) < 2 * (len(text) - text.count(" ")) and not _is_wordy(text, 8):
            return (
                CODE if text[-1] in ")]{};" or text.partition(" ")[2].startswith(("= ", "<- ")) else LIKE_CODE
            )
    return LIKE_CODE if _KEYWORD.fullmatch(text) else PROSE


def _unmarked(text: str) -> str:
    return text[marker.end() :] if (marker := _MARKER.match(text)) else text


def _is_wordy(text: str, least: int = 5) -> bool:
    return sum(word.islower() for word in _WORDS.findall(text)) >= least
