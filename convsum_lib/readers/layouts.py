"""How programs lay out talk as text: a table of patterns, and the one scanner that reads by it.

To read another program's text, add a row to `LAYOUTS`.
"""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache
from typing import Literal, NamedTuple

from convsum_lib.readers.names import bare, could_be_name, is_name_line, is_person, looks_like_name
from convsum_lib.readers.values import CLOCK, PERIOD_AFTER, PERIOD_BEFORE

HOURS, MINUTES, SECONDS = r"(?:h[eo]\w+|Stunden?|or[ae]|uur|timm?\w+)", r"[Mm]in\w*", r"[Ss]e[cgk]\w*"
_WORD = r"[^\W\d_]{3,10}\.?"
_TYPED_NAME = r"[^:\n]{0,79}[^\s:|,–—•·@-](?<!\d[-./]\d\d[-./]\d\d)(?<![-./]\d\d[-./]\d{4})"
_NICK = r"[ @+%&~]?(?P<{}>[\w\[\\^`{{|][^\s<>!]{{0,39}}?)(?:(?:!|/#)[^\s<>]{{1,120}})?"
_EMOJI = r":[\w+'-]{1,60}:(?::skin-tone-\d:)?"
_STAMP = (
    r"[\[(]?(?:\d{1,4}[-./]\d\d?[-./]\d{1,4},?[ T])?"
    rf"(?P<time>{CLOCK})(?: ?[-–] ?(?P<end>{CLOCK}))?[\])]?"
)
_PARTS = {
    "name": r"(?P<name>[^\s:][^:\n\t]{0,79}?)",
    # A notice such as `Ann created group "Plan: May"` leaves a quotation mark open before its colon.
    "contact": r'(?P<name>(?:[^:\n"“„«]|["“„«][^:\n"”“»]{0,30}["”“»]){1,80})',
    "nick": _NICK.format("name"),
    "actor": _NICK.format("actor"),
    "proper": rf"(?P<proper>{_TYPED_NAME})",
    "loose": rf"(?P<loose>{_TYPED_NAME})",
    "alone": r"(?P<alone>[^:\n]{1,80}?)",
    "again": r"(?P<again>)",  # whoever spoke last
    "nobody": r"(?P<name>)",
    "clock": rf"(?P<time>{CLOCK})",
    "end": rf"(?P<end>{CLOCK})",
    "duration": rf"(?P<time>(?:\d{{1,3}} (?:{HOURS}|{MINUTES}|{SECONDS})(?<!\d),? ?){{1,3}})",
    "time": rf"(?P<time>(?:{PERIOD_BEFORE} ?)?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d(?:\.\d{{1,6}})?)?"
    rf"(?: {{0,2}}(?:{PERIOD_AFTER}|Uhr))?(?:Z|[-+]\d\d:?\d\d| [A-Z]{{2,3}}T| UTC)?)",
    "date": rf"(?P<date>(?:{_WORD},? )?(?:\d{{1,4}}(?:[-/]|\. ?)\d\d?(?:(?:[-/]|\. ?)\d{{1,4}})?\.?"
    rf"|{_WORD} {{1,2}}\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    rf"|\d\d?\.?[ -]{_WORD}(?:,?[ -]\d{{4}})?)|Today|Yesterday)",
    "lead": rf"@?(?>{_STAMP}(?::?$|:?\s+(?:[-–|]\s+)?|(?<=[\])])))",
    "stamp": _STAMP + r"(?:\*\*)?(?:$|:(?!\d)(?:\*\*)?|(?<=[\])]) |(?<=:\d\d:\d\d) |\t)[ \t]*",
    "colon": r"(?:,|:(?![-–\d:., ]*+(?:[AaPp][Mm][-–\d:., ]*+)*$))?",  # in "Ana: 10:30" the time is speech
    "wide": r"(?:\s+[-–—|•·@]\s+|\s{2,}|\t|(?=[\[(]))",
    "emoji": _EMOJI,
    "badge": rf"(?:{_EMOJI}|\n(?:{_EMOJI}|APP)?)?",
    "ago": r"(?:\w{1,2} \w{3,7} ago|Just now)",
    "tab": r" {0,3}\t {0,3}",
    "at": r"(?:[,،]? {1,8}(?:(?:at|à|um|klo|kl\.|г\.,?|[-–]) )?|T)",
}
"""What ``{name}`` and the like stand for in a pattern."""

_NAMES: dict[str, Callable[[str], bool]] = {
    "name": is_person,
    "proper": looks_like_name,
    "loose": could_be_name,
    "alone": is_name_line,
}
"""What each kind of name must look like. The less a pattern sets it off, the stricter the test."""

_QUOTE = r'["“„«].{0,300}?["”“»]'
_LEVEL = re.compile(r"(?:.*\W)?(?:DEBUG|INFO|WARN|WARNING|ERROR)\]?")
_SAMPLE = 30_000
_TITLE_LINES = 10


class Layout(NamedTuple):
    """One program's text. Its patterns match from the start of a line, and may span lines."""

    program: str
    kind: Literal["speech", "chat", "channel"]
    """A chat is one conversation, and a channel may hold many."""
    heads: tuple[str, ...] = ()
    """What stands before a turn's text; the first that fits counts. A chat's notices have no name."""
    share: float = 0
    """How many of the lines must be heads. With 0, it is enough that the text opens with one."""
    any_name: bool = False
    """Whether the heads are so distinctive that the names in them need not look like names."""
    sign: str = ""
    """What a line near the start must show, where another program's text could have the same heads."""
    added: str = ""
    """What the program puts into a message or in its place, or into a transcript as lines of their own."""


TYPED = Layout(
    "what people type, and most programs save: a time before or after a name",
    "speech",
    (
        r"{lead}{alone}$",
        r"(?=[\[(]|[^:]*:\d+:\d){lead}",
        r"{lead}(?:(?![a-zß-ÿα-ωа-я])|(?=[^:]{1,80}:))",  # but not "10:30 suits me"
        r"{proper}{colon}(?:{wide}| ){stamp}",
        r"{loose}{colon}{wide}{stamp}",
        r"(?=\[|[^:]*+(?::\d\d)++(?:[\])]?:|[-–\d: ]*[\])]$)){loose}{colon} {stamp}",
    ),
)
"""Tried on each line of a transcript that no other layout takes."""
WEBEX = Layout("Webex's transcript", "speech", (r'(?:\d+ )?"{name}" \(\d+\)$',), share=0.1, any_name=True)
TABS = Layout(
    "columns between tabs",
    "speech",
    (
        r"(?:{clock}{tab}(?:{end}{tab})?)?{name}{tab}(?! *\d+:\d\d)",
        r"{name}{tab}{clock}{tab}(?:{end}{tab})?",
    ),
    share=0.4,
    added=r"Speaker(?:\t\w+){1,3}",
)
DATED = Layout(
    "a name and a date, as copied from Teams, Webex, Discord or a ticket",
    "channel",
    (
        r"{name}(?: [-–—|•·] |, | {1,4}|\t|\n)[\[(]?{date}{at}{time}[\])]?(?::(?!\d)|(?: Edited)?$)",
        r"{name}(?: [-–—|•·] | \(){date}\)?(?::(?!\d)|$)",
        r"\[{date}{at}{time}\] (?=[\w+]){name}$",
        r"{again}\[{time}\]$",
    ),
    share=0.1,
)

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
            r"\[?(?P<date>[\w./-]{1,12}(?: {1,2}[\w./-]{1,12}){0,3}?)[ /]{time}[\d /\]]{0,13}<{nick}>",
            r"(?:{time} # +)?<{nick}> (?!.*</)",
            r"{date}{at}{time}\t{nick}\t",  # WeeChat
            r"{date}{at}{time}\t ?\*\t(?={nick} )",
            r"(?:\[?{date}{at})?\[?{time}\]?[ \t]+[*•—][ \t](?!\w+: )"
            r"(?={actor} (?![(→]|(?:has (?:joined|left|quit|changed|set|kicked|been)|is now known|was kicked"
            r"|(?:sets?|gives|removes|changes) (?:[-+]|mode|ban|channel|voice|topic))))",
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
        added=r"(?s)\A\u200e[^\n]*|\A[^\n]*\u200edocument omitted|\u200e\w+ omitted|\APOLL:\n"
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
        sign=r"\A\s*Conversation with ",
    ),
    Layout(
        "Slack's window",
        "channel",
        (
            r"{loose}{badge}  \[?(?:{date}{at})?{time}\]?$",
            r"{loose}{badge}  {ago}$",
            r"{again}{time}$(?=\n\S)",
            r"{again}\[{time}\]",
        ),
        share=0.02,
        sign=r"^(?:{emoji}|APP)?  (?:\d\d:\d\d|{ago}|.{1,20} at \d+:\d\d)$|  \[?\d+:\d\d [AP]M\]?$"
        r"|^  .{1,20} at \d+:\d\d [AP]M$|View thread$|^\d+ repl(?:y|ies)$|\(edited\)$"
        r"|^{emoji}\n\d+$|^joined #",
        added=r"(?m)^(?:{emoji}\n\d+|(?:\+\d+\n)?\d+ repl(?:y|ies)|.{0,60}View thread|View newer replies"
        r"|(?:joined|left|was added to) #\S+(?: (?:along with|by) .{1,200})?|replied to a thread:\n?.*"
        r"|Also sent to the channel)$| ?\(edited\)$|\n(?:New|Today|Yesterday|\w+day, \w+ \d\d?[a-z]{2})\Z",
    ),
    DATED,
    Layout(
        "Teams' chat",
        "channel",
        (r"\[(?:{date}{at})?{time}\] (?=[\w+]){name}$",),
        share=0.1,
        sign=r"^\[(?:Yesterday )?\d+:\d\d [AP]M\] |^ (?:like|heart|laugh) \d+$",
        added=r"\n (?:like|heart|laugh|surprised|sad|angry) \d+(?=\s*(?:\n|\Z))",
    ),
    Layout(
        "Teams' transcript",
        "speech",
        (r"{proper} {1,4}{clock}$", r"{nobody}{clock}$"),
        share=0.02,
        sign=r" started transcription$",
        added=r".{1,80} (?:(?:started|stopped) transcription|(?:joined|left) the meeting"
        r"|Transkription (?:gestartet|beendet)|a (?:commencé|démarré|arrêté) la transcription)"
        r"|(?:\d+ Std\. )?\d+ Min\. \d+ Sek\.|_{4,}",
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
        added=r"AI-generated content may be incorrect\.?|Transcript\. Use arrow keys.*",
    ),
    WEBEX,
    Layout(
        "Fireflies",
        "speech",
        (r"{name}: {1,3}{clock}$(?!\n{1,3}[^:\n]{1,25}: )", r"{name}\n{1,2}[•·]\n{0,2} ?{clock}$"),
        share=0.15,
        added=r"Transcribed by https://fireflies\.ai/?(?:\n{1,2}\d+/\d+)?",
    ),
    Layout(
        "Otter",
        "speech",
        added=r"(?:#+ )?(?:SUMMARY KEYWORDS|SPEAKERS)\n{1,2}.*,.*|Transcribed by https://otter\.ai/?",
    ),
    Layout(
        "Meet",
        "speech",
        added=r"(?:#+ )?(?:Meeting|Transcription) ended after [\d:]+.{0,3}"
        r"|(?:This editable transcript was computer generated|You should review Gemini's notes"
        r"|Please provide feedback about using Gemini|How is the quality of these specific notes).*"
        r"|(?:Invited|Attachments|Meeting records) [A-Z].*\w"
        r"(?=\n\n(?:Attachments|Meeting records|#+ Summary))"
        r"|\w{3} \d\d?, \d{4}(?=\n\n#|\n{1,2}.{1,200} - Transcript$)",
    ),
    Layout(
        "names without capitals",
        "speech",
        (r"{name}(?<![-–—|•·@]) {stamp}",),
        sign=r"\A\s*\**[a-zß-ÿα-ωа-я][^:\n]{0,40} \d+(?::\d\d){1,2}(?: [AP]M)?$",
    ),
    TABS,
)
"""Of the layouts that fit a text, the one with the most heads is taken, or else the earlier one."""


class Entry(NamedTuple):
    """A line, or a head and the rest of its line."""

    text: str
    is_head: bool = False
    name: str | None = None
    """None if the head has no place for one, and empty if it shows that the speaker is unknown."""
    date: str = ""
    time: str = ""
    end: str = ""


def find_layout(text: str, speech: bool) -> Layout | None:
    """The layout of a transcript, or else of a chat, that the opening of this text follows."""
    sample = text[:_SAMPLE]
    counts = {layout: _fit(sample, layout) for layout in LAYOUTS if (layout.kind == "speech") == speech}
    return max(filter(counts.get, counts), key=counts.__getitem__, default=None)


def _fit(sample: str, layout: Layout) -> int:
    if not layout.heads or not _compiled(layout.sign, re.M).search(sample):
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
        plausible = opening <= _TITLE_LINES and (len(set(names)) > 1 or layout.any_name or layout.sign != "")
    return len(names) * (plausible and len(heads) >= layout.share * len(entries))


def scan(text: str, layout: Layout | None) -> Iterator[Entry]:
    """Each line of a text, taken apart where it is one of the layout's heads.

    >>> [*scan("[09:00] <@ann> Ready?", LAYOUTS[1])]
    [Entry(text=' Ready?', is_head=True, name='ann', date='', time='09:00', end='')]
    """
    at, last, seen = 0, "", set[str]()
    while at < len(text):
        entry, at = _entry(text, at, layout, last, seen)
        if entry.name:
            seen.add(last := entry.name)
        yield entry


def split_line(line: str, layout: Layout) -> Entry:
    """One line, taken apart if it is one of the layout's heads."""
    return _entry(line, 0, layout)[0]


def _entry(
    text: str, at: int, layout: Layout | None, last: str = "", seen: Container[str] = ()
) -> tuple[Entry, int]:
    """The entry that starts at a place, and where the next one does."""
    for head, kind in _heads(layout) if layout else ():
        if not (found := head.match(text, at)):
            continue
        parts = found.groupdict("")
        name = last if kind == "again" else parts.get(kind)
        if kind == "actor":  # a client's own lines, such as "* Socket closed", look like actions
            fits = name in seen or not parts[kind][0].isupper()
        else:
            fits = not name or kind == "again" or (layout and layout.any_name) or _NAMES[kind](bare(name))
        if fits:
            rest, at = _rest(text, found.end())
            return Entry(
                rest, True, name, parts.get("date", ""), parts.get("time", ""), parts.get("end", "")
            ), at
    line, at = _rest(text, at)
    return Entry(line), at


def _rest(text: str, at: int) -> tuple[str, int]:
    stop = text.find("\n", at)
    return (text[at:stop], stop + 1) if stop >= 0 else (text[at:], len(text) + 1)


def typed(message: str, layout: Layout) -> str:
    """A chat's message without what its program added."""
    return _compiled(layout.added).sub("", message) if layout.added else message


def spoken(transcript: str) -> str:
    """A transcript without the lines that any program adds, since few say which of them they are from."""
    lines = (line.rstrip(" ") for line in transcript.split("\n"))
    added = "|".join(layout.added for layout in LAYOUTS if layout.kind == "speech" and layout.added)
    return _compiled(rf"^[ \t]{{0,8}}(?:{added})$", re.M).sub("", "\n".join(lines))


@cache
def _heads(layout: Layout) -> list[tuple[re.Pattern[str], str]]:
    """Each head, with the kind of name in it."""
    heads = [_compiled(rf"[ \t]{{0,8}}(?:{head})", re.M) for head in layout.heads]
    kinds = (*_NAMES, "actor", "again")
    return [(head, next((kind for kind in kinds if kind in head.groupindex), "")) for head in heads]


@cache
def _compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    filled = re.sub(r"\{([a-z]+)\}", lambda part: _PARTS[part[1]], pattern.replace("$", r"[ \t]*$"))
    return re.compile(filled, flags)
