"""How programs lay out talk as text: a table of patterns, and the one scanner that reads by it.

To read another program's text, add a row to `LAYOUTS`.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from convsum_lib.readers.names import bare, is_person
from convsum_lib.readers.values import CLOCK, PERIOD_AFTER, PERIOD_BEFORE

HOURS, MINUTES, SECONDS = r"(?:h[eo]\w+|Stunden?|or[ae]|uur|timm?\w+)", r"[Mm]in\w*", r"[Ss]e[cgk]\w*"
_WORD = r"[^\W\d_]{3,10}\.?"
_PARTS = {
    "name": r"(?P<name>[^\s:][^:\n\t]{0,79}?)",
    # A notice such as `Ann created group "Plan: May"` leaves a quotation mark open before its colon.
    "contact": r'(?P<name>(?:[^:\n"“„«]|["“„«][^:\n"”“»]{0,30}["”“»]){1,80})',
    "nick": r"[ @+%&~]?(?P<name>[\w\[\\^`{|][^\s<>]{0,39})",
    "clock": rf"(?P<time>{CLOCK})",
    "end": rf"(?P<end>{CLOCK})",
    "duration": rf"(?P<time>(?:\d{{1,3}} (?:{HOURS}|{MINUTES}|{SECONDS})(?<!\d),? ?){{1,3}})",
    "time": rf"(?P<time>(?:{PERIOD_BEFORE} ?)?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d(?:\.\d{{1,6}})?)?"
    rf"(?: {{0,2}}(?:{PERIOD_AFTER}|Uhr))?(?:Z|[-+]\d\d:?\d\d| [A-Z]{{2,3}}T| UTC)?)",
    "date": rf"(?P<date>(?:{_WORD},? )?(?:\d{{1,4}}(?:[-/]|\. ?)\d\d?(?:(?:[-/]|\. ?)\d{{1,4}})?\.?"
    rf"|{_WORD} {{1,2}}\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    rf"|\d\d?\.?[ -]{_WORD}(?:,?[ -]\d{{4}})?)|Today|Yesterday)",
    "tab": r" {0,3}\t {0,3}",
    "at": r"(?:[,،]? {1,8}(?:(?:at|à|um|klo|kl\.|г\.,?|[-–]) )?|T)",
}
"""What ``{name}`` and the like stand for in a pattern."""

_QUOTE = r'["“„«].{0,300}?["”“»]'
_LEVEL = re.compile(r"(?:.*\W)?(?:DEBUG|INFO|WARN|WARNING|ERROR)\]?")
_SAMPLE = 30_000
_TITLE_LINES = 10


class Layout(NamedTuple):
    """One program's text. Its patterns match from the start of a line, and may span lines."""

    program: str
    kind: Literal["speech", "chat", "channel"]
    """A chat is one conversation, and a channel may hold many."""
    heads: tuple[str, ...]
    """What stands before a turn's text; the first that fits counts. A chat's notices have no name."""
    share: float = 0
    """How many of the lines must be heads. With 0, it is enough that the text opens with one."""
    any_name: bool = False
    """Whether the heads are so distinctive that the names in them need not look like names."""
    sign: str = ""
    """What the text opens with, where a transcript could have the same heads."""
    added: str = ""
    """What the program puts into a message, below it or in its place."""


LAYOUTS = (
    Layout(
        "Zoom's chat",
        "chat",
        (
            r"(?:{date} )?{clock}\s{1,3}(?:From|Von|De|Van|Da) +{name}"
            r"(?: +(?:[Tt]o|[Aa]n|[àaÀA]|[Pp]ara|[Aa]an) +[^:\n]{1,80})? *:",
            r"{clock}\t(?P<name>[^\t\n]{1,100}):\t",
        ),
        any_name=True,
        added=r"(?s)\A(?:(?:Reacted to|Heeft gereageerd op|Se ha reaccionado a|A réagi à|Ha reagito a"
        r"|Reagiu a|Hat auf) (?:[\"“„«]|.{0,300} with \").*|Removed an? .{1,12} reaction from .*"
        r"|已使用.{1,12}回应.*"
        rf"|(?:add|remove) [^\w\s]{{1,8}}\Z|{_QUOTE}(?:に.{{1,12}}で(?:反応|リアクション)しました)"
        r"|(?:Replying to|Antwoord verzenden naar|Répondre à|Respondiendo a|Antworten auf|回复)"
        rf" ?(?:{_QUOTE}:? *(?:\n|\Z)|[^\n]{{1,300}}\n *\n))"
        r"|\n\t[^:\n]{1,300}:[\u2600-\u27bf\U0001f300-\U0001faff][^\w\s]{0,8}(?=\n|\Z)",
    ),
    Layout(
        "IRC",
        "channel",
        (
            r"(?:[\[(]?{date}(?:\] \[|{at}))?[\[(]?{time}[\])]?[ \t]*<{nick}>:?",
            r"<{nick}> (?!.*</)",
            r"{date}{at}{time}\t{nick}\t",  # WeeChat
            r"{date}{at}{time}\t ?\*\t(?={nick} )",
            r"(?:\[?{date}{at})?\[?{time}\]?[ \t]+[*•—][ \t](?!Now talking|Topic |Disconnected|\w+: )"
            r"(?={nick} (?!\(|(?:has|have|are|is now|sets|gives|removes|changes|was kicked) ))",
            r"(?:--- (?:Log opened|Day changed)|\*{4} BEGIN LOGGING AT|Session (?:Start|Time):) "
            r"(?P<date>.{6,40})$",
            r"(?:[\[(]?{date}(?:\] \[|{at}))?[\[(]?{time}[\])]?[ \t]*(?:[-*=!•→←⇐]|<--|>\S+<|\t)",
            r"\*{3}|\* \S+ (?:\(\S+\) )?has (?:joined|left|quit)|===|--- Log|-!-|Session \w+:",
        ),
        share=0.5,
        any_name=True,
        # Every other line with a time is the client's. ERC puts the time last, and W3C's logger speaks joins.
        added=r"\n[\[(]?(?:{date}(?:\] \[|{at}))?{time}.*| {2}\[\d\d:\d\d\]$"
        r"|\A\S+(?: \(?\S+@\S+)? has (?:joined|left) [#&]\S+$",
    ),
    Layout(
        "WhatsApp",
        "channel",
        (
            r"\u200e?{date}{at}{time} [-–] (?:{contact}:(?: |$))?",
            r"\u200e?\[{date}{at}{time}\] (?:{contact}:(?: |$))?",
            r"\[{time}, {date}\] {contact}: ",
            r"(?=\d\d?[./]\S+ \d\d?:\d\d:\d\d){date}{at}{time}: (?:{contact}: )?",  # older iPhones
        ),
        any_name=True,
        # On an iPhone, a left-to-right mark opens all that nobody typed.
        added=r"(?s)\A\u200e[^\n]*|\A[^\n]*\u200edocument omitted|\u200e\w+ omitted"
        r"|\u200e?<attached: [^\n>]{1,200}>"
        r"|\A<[^\W\d][^\n<>=/]{3,40}>$"
        r"|\A([^\n]{1,200}(?:\.\w{2,4}|-WA\d{4}\.)) \([^\n()]{5,30}\)(?<![.!?]\))(?:\n\1)?(?=\n|\Z)"
        r"|\u200e?<(?:This message was edited|Diese Nachricht wurde bearbeitet|Se editó este mensaje"
        r"|Ce message a été modifié|Mensagem editada|Media omitted)\.?>"
        r"|\A(?:null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
        r"|Missed (?:voice|video) call"
        r"|This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Mensagem apagada"
        r"|Se eliminó este mensaje|Ce message a été supprimé|Waiting for this message|live location shared"
        r"|Messages (?:and calls|to this \w+) are [^\n]{0,20}end-to-end encrypt[^\n]*)\.?\Z",
    ),
    Layout(
        "Webex's chat",
        "chat",
        (
            r"(?:{date}{at})?{time}\s{1,8}from {name} to [^:\n]{1,80}:",
            r"from {name} to [^:\n]{1,80}:\s{1,8}{time}$",
        ),
        any_name=True,
    ),
    Layout(
        "Pidgin",
        "channel",
        (
            r"Conversation with .{1,100} at (?P<date>.{10,50}) on \S+ \(\w+\)$",
            r"\((?:{date} )?{time}\) (?:(?!#|[^:\n]{1,200} (?:left|entered) the room){name}: )?",
        ),
        any_name=True,
        sign="Conversation with ",
    ),
    Layout(
        "a name and a date, as copied from Teams, Webex, Discord or a ticket",
        "channel",
        (
            r"{name}(?: [-–—|•·] |, | {1,4}|\t|\n)[\[(]?{date}{at}{time}[\])]?(?::|(?: Edited)?$)",
            r"{name}(?: [-–—|•·] | \(){date}\)?(?::(?!\d)|$)",
            r"\[{date}{at}{time}\] {name}$",
        ),
        share=0.1,
    ),
    Layout(
        "Teams' transcript pane",
        "speech",
        (
            rf"{{duration}}(?:\n?{CLOCK})?$",
            rf"{{name}}\n{{1,3}}{{duration}}\n{{0,2}}{CLOCK}$",
            r"{name},? {duration}$",
        ),
        share=0.1,
    ),
    Layout("Webex's transcript", "speech", (r'(?:\d+ )?"{name}" \(\d+\)$',), share=0.1, any_name=True),
    Layout(
        "Fireflies",
        "speech",
        (r"{name}: {1,3}{clock}$(?!\n{1,3}[^:\n]{1,25}: )", r"{name}\n{1,2}[•·]\n{0,2} ?{clock}$"),
        share=0.15,
    ),
    Layout(
        "columns between tabs",
        "speech",
        (
            r"(?:{clock}{tab}(?:{end}{tab})?)?{name}{tab}(?! *\d+:\d\d)",
            r"{name}{tab}{clock}{tab}(?:{end}{tab})?",
        ),
        share=0.4,
    ),
)
"""Of the layouts that fit a text, the one with the most heads is taken, or else the earlier one."""
TABS = LAYOUTS[-1]


class Entry(NamedTuple):
    """A line, or a head and the rest of its line."""

    text: str
    is_head: bool = False
    name: str = ""
    date: str = ""
    time: str = ""
    end: str = ""


def find_layout(text: str, speech: bool) -> Layout | None:
    """The layout of a transcript, or else of a chat, that the opening of this text follows."""
    sample = text[:_SAMPLE]
    counts = {layout: _fit(sample, layout) for layout in LAYOUTS if (layout.kind == "speech") == speech}
    return max(filter(counts.get, counts), key=counts.__getitem__, default=None)


def _fit(sample: str, layout: Layout) -> int:
    if not sample.lstrip().startswith(layout.sign):
        return 0
    entries = [entry for entry in scan(sample, layout) if entry.is_head or entry.text.strip()]
    names = [entry.name for entry in entries if entry.name]
    if any(map(_LEVEL.fullmatch, names)):  # a program's log
        return 0
    heads = [place for place, entry in enumerate(entries) if entry.is_head]
    opening = heads[0] if heads else 0
    if not layout.share:
        return len(names) * (opening < min(5, len(names)))
    # Notes may head each of their parts with the meeting's name and a date, and mail may quote a chat.
    if layout.kind == "speech":
        plausible = len(names) > 1 or layout.any_name
    else:
        plausible = opening <= _TITLE_LINES and (len(set(names)) > 1 or layout.any_name)
    return len(names) * (plausible and len(heads) >= layout.share * len(entries))


def scan(text: str, layout: Layout | None) -> Iterator[Entry]:
    """Each line of a text, taken apart where it is one of the layout's heads.

    >>> [*scan("[09:00] <@ann> Ready?", LAYOUTS[1])]
    [Entry(text=' Ready?', is_head=True, name='ann', date='', time='09:00', end='')]
    """
    heads = [_compiled(head) for head in layout.heads] if layout else []
    any_name, at = bool(layout and layout.any_name), 0
    while at < len(text):
        parts = None
        for head in heads:
            if found := head.match(text, at):
                name = found.groupdict().get("name")
                if any_name or not name or is_person(bare(name)):
                    parts, at = found.groupdict(""), found.end()
                    break
        stop = text.find("\n", at)
        line = text[at : stop if stop >= 0 else None]
        yield Entry(line) if parts is None else Entry(line, True, **parts)
        at += len(line) + 1


def typed(message: str, layout: Layout) -> str:
    """A message without what its program added."""
    return _added(layout.added).sub("", message) if layout.added else message


def _filled(pattern: str) -> str:
    return re.sub(r"\{([a-z]+)\}", lambda part: _PARTS[part[1]], pattern.replace("$", r"[ \t]*$"))


@cache
def _added(pattern: str) -> re.Pattern[str]:
    return re.compile(_filled(pattern))


@cache
def _compiled(head: str) -> re.Pattern[str]:
    return re.compile(rf"[ \t]{{0,8}}(?:{_filled(head)})", re.MULTILINE)
