"""Cut a paragraph into sentences.

Rules over an abbreviation list stand in for NLTK's Punkt, whose import alone takes longer than summarizing
a meeting.
"""

import re

_CLOSERS = "\"')\\]*»”’」』）"
_UNSPACED_STOPS = "。！？｡"
_SPACED_STOPS = ".!?…؟۔।॥։።။។"
_OPENERS = "\"'([*«“‘¿¡"
_STOP = re.compile(
    rf"([{_SPACED_STOPS}{_UNSPACED_STOPS}]++)([{_CLOSERS}]*+(?: »)?)( ?)"
    rf"(?=[{re.escape(_OPENERS)}]{{0,3}}(\w{{0,12}}))"
)
_LONGEST_ABBREVIATION = 12

_LEADS_ON = frozenset(
    """mr mrs ms mx messrs dr prof rev hon gov sen pres lt col capt sgt mt vs v cf viz e.g eg i.e ie approx
    incl excl esp attn ca z.b d.h bzw ggf evtl inkl zzgl vgl hr mme mlle sra srta dra sig dott dhr mevr bijv
    p.s p.p.s p.ex p.ej г ул т.е т.к см""".split()  # noqa: SIM905
)
"""Abbreviations that never end a sentence."""

_MAY_END = frozenset(
    """etc inc corp co ltd llc bros jr sr st ave blvd rd dept univ assn govt mgmt est min max avg misc al ext
    tel ph.d jan feb apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri hrs mins lbs oz
    ft sq qtr yr yrs mtg rep gen calif fla usw т.д др""".split()  # noqa: SIM905
)
_BEFORE_NUMBER = frozenset("no nos nr fig figs sec art ch vol p pp ref ver eq mar sat sun abs".split())  # noqa: SIM905
_STARTERS = frozenset(
    """a after all also and any are as at but can could did do does for he here how however i if in is it its
    let my no now on our please she so thank thanks that the then there these they this those we what when
    where which who why will would yes you your""".split()  # noqa: SIM905
)
"""Words that, with a capital, show that an abbreviation did end its sentence."""

_AFTER_ORDINAL = re.compile(
    r"(?:jan|februar|märz|marts|mars|april|ma[ij]|jun[ie]|juli|august|sept|okt|nov|de[zcs]|quartal|stock"
    r"|etage|woche)",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of running text, with white space collapsed. No other character is lost.

    >>> split_sentences("Ask Dr. Rao by 5 p.m. today. it costs 3.5 million! 好的。谢谢。")
    ['Ask Dr. Rao by 5 p.m. today.', 'it costs 3.5 million!', '好的。', '谢谢。']
    """
    text = " ".join(paragraph.split())
    sentences, start = [], 0
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and _ends_sentence(text, start, stop):
            sentences.append(text[start : stop.end(2)])
            start = stop.end()
    return [*sentences, text[start:]] if text else []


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
