"""Cut a paragraph into sentences.

Rules over an abbreviation list stand in for NLTK's Punkt, whose import alone takes longer than summarizing
a meeting.
"""

import re
import unicodedata

_CLOSERS = "\"')\\]*»”’」』）"
_UNSPACED_STOPS = "。！？｡"
_SPACED_STOPS = ".!?…؟۔।॥։።။។"
STOPS = _SPACED_STOPS + _UNSPACED_STOPS
_OPENERS = "\"'([*«“‘¿¡"
_STOP = re.compile(
    rf"([{STOPS}]++)([{_CLOSERS}]*+(?: »)?)( ?)"
    rf"(?=[{re.escape(_OPENERS)}]{{0,3}}(\w{{0,12}}))"
)
_ENDED = re.compile(rf"[{STOPS}][{_CLOSERS.replace('*', '')}]*$")
_LONGEST_ABBREVIATION = 12
MOST_WORDS = 100
"""No sentence is longer. One that has no stop at its end may have half as many."""
_MOST_CHARACTERS = 1000
_CLAUSES = re.compile(
    r"\S.{0,199}$|\S.{60,198}(?:[;:,](?=\s)|[、，])|\S.{60,199}(?=\n)|\S.{0,199}(?=\s)|\S{1,999}", re.DOTALL
)

_LEADS_ON = frozenset(
    """mr mrs ms mx messrs dr prof rev hon gov sen pres lt col capt sgt mt vs v cf viz e.g eg i.e ie approx
    incl excl esp attn ca z.b d.h bzw ggf evtl inkl zzgl vgl hr mme mlle sra srta dra sig dott dhr mevr bijv
    p.s p.p.s p.ex p.ej bspw sog zw frl dipl avv tzw tzn np m.in např tj г ул т.е т.к см""".split()  # noqa: SIM905
)
"""Abbreviations that never end a sentence."""

_MAY_END = frozenset(
    """etc inc corp co ltd llc bros jr sr st ave blvd rd dept univ assn govt mgmt est min max avg misc al ext
    tel ph.d jan feb apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri hrs mins lbs oz
    ft sq qtr yr yrs mtg rep gen calif fla usw т.д др mio mrd tsd std str abt bzgl mwst
    jh mln mld mlrd tys godz itd atd uds pág aprox avda blz enz osv млн млрд тыс руб стр""".split()  # noqa: SIM905
)
_BEFORE_NUMBER = frozenset("no nos nr fig figs sec art ch vol p pp ref ver eq mar sat sun abs".split())  # noqa: SIM905
_STARTERS = frozenset(
    """a after all also and any are as at but can could did do does for he here how however i if in is it its
    let my no now on our please she so thank thanks that the then there these they this those we what when
    where which who why will would yes you your der die das wir ich sie es er dann aber bitte damit dafür
    ein eine le les nous je el het wij ik мы это я он она""".split()  # noqa: SIM905
)
"""Words that, with a capital, show that an abbreviation did end its sentence."""

_AFTER_ORDINAL = re.compile(
    r"(?:jan|februar|märz|marts|mars|april|ma[ij]|jun[ie]|juli|august|sept|okt|nov|de[zcs]|quartal|stock"
    r"|etage|woche)",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")


def tidy(text: str) -> str:
    """Text with single spaces, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def has_ended(text: str) -> bool:
    """Whether text stops at the end of a sentence."""
    return bool(_ENDED.search(text[-8:]))


def split_sentences(paragraph: str, bounded: bool = True) -> list[str]:
    """The sentences of running text, with white space collapsed. No other character is lost.

    Text that runs on without a stop is cut at its line ends, or else at commas or spaces, unless
    the caller has better places to cut it and so does not want it ``bounded``.

    >>> split_sentences("Ask Dr. Rao by 5 p.m. today. it costs 3.5 million! 好的。谢谢。")
    ['Ask Dr. Rao by 5 p.m. today.', 'it costs 3.5 million!', '好的。', '谢谢。']
    """
    text = " ".join(paragraph.split())
    spans, start = [], 0
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and _ends_sentence(text, start, stop):
            spans.append(slice(start, stop.end(2)))
            start = stop.end()
    spans += [slice(start, None)] * bool(text)
    sentences = [text[span] for span in spans]
    if not bounded or not any(map(_runs_on, sentences)):
        return sentences
    lined = "\n".join(" ".join(line.split()) for line in paragraph.split("\n") if line.strip())
    return [
        piece for span in spans for piece in (_pieces(lined[span]) if _runs_on(text[span]) else [text[span]])
    ]


def _runs_on(sentence: str) -> bool:
    if len(sentence) < MOST_WORDS:
        return False
    most = MOST_WORDS if _is_ended(sentence) else MOST_WORDS // 2
    return sentence.count(" ") >= most or len(sentence) > _MOST_CHARACTERS


def _is_ended(sentence: str) -> bool:
    return has_ended(sentence.rstrip("*")) or sentence.endswith((":", ";"))


def _pieces(sentence: str) -> list[str]:
    lines = sentence.split("\n")
    listed = 3 * sum(line[0].isupper() for line in lines) > 2 * len(lines)
    if not listed and (_is_ended(sentence) or sentence.count(",") > len(lines)):  # only wrapped
        return [piece.replace("\n", " ") for piece in _CLAUSES.findall(sentence)]
    return [piece for line in lines for piece in (_CLAUSES.findall(line) if _runs_on(line) else [line])]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    marks, closers, space, following = stop.groups()
    if not following and len(text) - stop.end() < 5:  # a stray quotation mark or a smiley
        return False
    if marks[-1] in _UNSPACED_STOPS:
        return not closers or following[:1] not in ("と", "っ")  # a Japanese quotation goes on
    if not space or stop.start() == start:
        return False
    lower_case = following[:1].islower()
    if marks[-1] == "…" or marks.endswith(".."):
        return following[:1].isupper()
    if marks != ".":
        return not (closers and lower_case)

    before = text[max(start, stop.start() - _LONGEST_ABBREVIATION) : stop.start()]
    word = before.rpartition(" ")[2].rpartition("/")[2].lstrip(_OPENERS).lower()
    if word in _LEADS_ON or (word in _BEFORE_NUMBER and following[:1].isdigit()):
        return False
    if word.replace(".", "").isdigit():
        numbers_an_item = len(word) == stop.start() - start or before.endswith(": " + word)
        return len(word) == 4 or not (numbers_an_item or (len(word) < 3 and _AFTER_ORDINAL.match(following)))
    if word in _MAY_END or (len(word) == 1 and word.isalpha() and word.isascii()) or _DOTTED.fullmatch(word):
        return not lower_case and following.lower() in _STARTERS and len(word) < stop.start() - start
    if len(word) == 1 and before[-1].isupper():  # an initial in another alphabet
        return False
    # Where sentences begin with capitals, a short word before a lower-case one is an unlisted abbreviation.
    return not (lower_case and text[start].isupper() and len(word) < 5 and following not in _STARTERS)
