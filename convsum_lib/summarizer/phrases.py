"""The English phrases that show what a sentence does, as RE2 patterns that ignore capitals."""

from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Strings: TypeAlias = pa.Array

_NAME = r"(?:[a-z.]+(?: [a-z]+)?\s?(?:[,:]|\s--?)\s*)?"  # or an interjection
_OPENING = rf"^[\s\"(*]*{_NAME}(?:(?:ok|okay|so|well|oh|ah|um|uh|hmm|yeah|yes|and|but|then|thanks)[,.!]? )*"
_HEDGE = r"(?:(?:i think|i guess|i'm afraid|sorry|actually|honestly),? (?:but )?)?"
_END = r"\s*(?:[,.!;:…)]|--?\s|$)"
_THAT = r"(?:it|that|this|those|them)"

GREETING = r"^\W*(?:hi|hello|dear|hey|(?:many )?thanks|thank you|(?:\w+ )?(?:regards|wishes)|cheers)\b"
ADDRESS = r"^\s*\S+@\S+\s*$"
DANGLING = r"(?:\b(?:uh|um|so|that|and|but|or|the|a|an|which|because|if|of|to|is|like|with|for)[,\s]*|:\s*)$"
QUESTION = r"[?？؟][\"\x27)\s!?]*$"

YES = (
    r"^\W*(?:(?:yes|yep|yup|yeah)\b|(?:ok|okay|sure|correct|exactly|absolutely|definitely|certainly"
    rf"|of course|fine|done|deal){_END})"
)
"""Assent in writing. In speech it is mostly a sign of listening."""
NO = rf"^\W*(?:yeah,? )?(?:no|nope|not yet|not really|no thanks|no thank you|no way|won't ?fix){_END}"
SETTLES = (
    r"\b(?:motion (?:is |has )?(?:carrie[sd]|passe[sd]|adopted|approved|fails|failed|lost|defeated)"
    r"|(?:that's|that is) (?:carried|agreed|decided|settled)|so (?:resolved|ordered)"
    r"|(?:hear(?:ing)?|see(?:ing)?) (?:none|no objections?))\b|^\W*(?:carried|unanimous)\b"
)
AGREES = (
    rf"{_OPENING}{_HEDGE}(?:(?:approved|agreed?|confirmed|accepted|granted|seconded|perfect)"
    rf"(?:{_END}| (?:by|with|as)\b)"
    r"|\+1(?:[.!,]*$|[.!,]* [a-z])|(?:lgtm|sgtm|will do|ship it|go for it|no objections?|no problem"
    r"|good (?:idea|plan)|please do"
    r"|(?:i|we) (?:\w+ly |also |do )?(?:agree|approve|concur|accept|second|support th\w+)"
    r"|(?:i'm|i am|we're|we are) (?:fine|ok|okay|happy) with"
    r"|(?:(?:it|that|this|all|(?:the |that |this )?\w+) )?(?:(?:sounds|looks|seems) (?:like a )?"
    r"(?:good|great|fine|ok|okay|reasonable)|works for (?:me|us)"
    r"|(?:is )?(?:fine|ok|okay) (?:with|by) (?:me|us))"
    r"|(?:that's|that is|this is) (?:fine|ok|okay|approved|a (?:good|great) (?:idea|plan))|that works"
    rf"|let's (?:just )?(?:do|go with|go for) {_THAT})\b)"
)
GO_AHEAD = rf"{_OPENING}(?:please )?go ahead\b"
"""Assent in writing. In speech it hands over the floor."""
VOLUNTEERS = (
    rf"{_OPENING}(?:(?:i'll|i will|i can|we'll|we will|we can|happy to|let me) (?:\w+ly |also |just )?"
    rf"(?:(?:take|do|handle|own|fix|send|check|add|pick|take care of|look into|look at|work on) {_THAT}"
    r"(?: one| on| up| over| too| then| now| today| tomorrow| (?:by|on|this|next|after) [\w ]+)?"
    rf"|take a look|have a look){_END}"
    rf"|(?:i'm )?on it{_END}|leave it (?:to|with) me)"
)
REFUSES = (
    rf"{_OPENING}{_HEDGE}(?:(?:rejected|denied|declined?|vetoed|-1){_END}"
    r"|(?:nack|not approved|let's not|please don't"
    r"|no[,.] (?:no, )*(?:let's|we (?:can't|cannot|won't|shouldn't|should|will not|are not)|we're not|don't"
    r"|do not)"
    r"|(?:i|we) (?:\w+ly |have to |must |would )?(?:disagree|object|decline|oppose)"
    r"|(?:i|we) (?:don't|do not|can't|cannot|won't) (?:agree|approve|accept|support th\w+)"
    r"|(?:i'd|i would|we'd|we would) (?:rather|prefer) not|(?:i'm|i am) (?:against|opposed)"
    rf"|i (?:don't|do not) think (?:so|we should|{_THAT}(?:'s| is| would be) a good)"
    r"|(?:(?:the )?\w+ ){1,2}(?:won't|will not|doesn't|does not|wouldn't) work for (?:me|us)"
    rf"|(?:that|this|\w+day) (?:won't|will not|doesn't|does not|wouldn't) work"
    r"|(?:that's|that is) (?:not (?:possible|going to work|an option|right|correct|true)|wrong|too \w+)"
    rf"|(?:i|we) (?:can't|cannot) (?:do|make|afford) (?:{_THAT}|\w+day))\b)"
)
REGRETS = (
    rf"{_OPENING}(?:unfortunately|i'm afraid|i am afraid|i regret|sorry,? but|i (?:won't|will not) be able)\b"
)
"""A refusal, where it opens a written reply."""
CORRECTS = (
    rf"{_OPENING}(?:(?:sorry|oops|actually|wait|no),? )*(?:(?:a |small |quick |one )*correction{_END}"
    r"|(?:scratch that|never ?mind|i meant|make that|that should (?:read|have (?:been|read|said))"
    r"|on second thoughts?"
    r"|change of plans?|i take (?:it|that) back|i withdraw|i was wrong|i misspoke|my mistake"
    r"|(?:please )?(?:disregard|ignore) (?:my|that|the (?:last|previous|earlier)))\b)"
)
REVERSES = (
    r"\b(?:instead\b[^o]{2}|instead\W*$|no longer|cancell?ed|postponed|called off|off the table|ruled out"
    r"|bad idea"
    r"|(?:decided|voted|advise|am|are|i'm|we're) (?:against|not to)|rejected|declined|denied|vetoed"
    r"|turned (?:\w+ )?down"
    r"|(?:we|i) (?:won't|will not|can't|cannot|shouldn't|should not|(?:are|am) not going to)"
    r"|(?:we're|i'm) not going to"
    r"|let's not|don't think we should|(?:won't|will not|doesn't|does not) work"
    r"|not (?:possible|an option|approved)"
    r"|too (?:expensive|risky|late|early|soon))"
)
"""What may overturn a proposal that it shares words with, wherever it stands."""

ASKS = (
    r"\b(?:(?:can|could|would|will) (?:you|someone|somebody|anyone)|(?:can|could|may) (?:i|we)|please|pls"
    r"|(?:does|has|can|is) any(?:one|body)|(?:i|we) (?:need|would like|am asking|request)|i'd like|i wonder"
    r"|(?:i'm|i am|i was) wondering|for (?:your )?approval|let (?:me|us) know)\b"
)
PROPOSES = (
    r"\b(?:propos(?:e|ed|al|ing)|i move|suggest(?:ion)?|recommend|let's|(?:we|you) (?:should|could)"
    r"|(?:should|shall) we"
    r"|how about|what about|why don't|(?:i|we) (?:plan|intend|want) to|any objections?)\b"
)
FLOATS = rf"{PROPOSES}|\b(?:(?:can|could|may|shall) (?:i|we)|i (?:could|would)|i'd)\b"
"""What a spoken no turns down. Other noes only answer a passing question."""
OFFERS = r"\b(?:attach(?:ed|ing)?|enclosed|here(?:'s| is| are)|draft|invit(?:e|ation))\b"
COURTESY = (
    r"\b(?:(?:any|have|further|with) (?:\w+ )?questions|hesitate|feel free|how are you|hear me|see my screen"
    r"|unsubscribe|intended recipient|in error|please (?:find|see|note))\b"
)
"""What only looks like a request."""
VAGUE = (
    r"^\W*(?:(?:any|your|other) )?(?:thoughts|comments|ideas|suggestions|objections"
    r"|what do you (?:all )?think"
    r"|please (?:advise|approve|confirm|review(?: and \w+)?)|let me know(?: what you think)?|ok|okay|right"
    r"|(?:is|does|would|can|could|will) (?:you \w+ |we \w+ )?(?:that|this|it)(?: \w+){0,4}"
    r"|(?:(?:does|do|is|are) )?(?:any\w*|every\w+|you|we)(?: \w+){0,4}"
    r" (?:with|to|on|about) (?:that|this))\W*$"
)
"""A request that does not say what it is about."""

PROMISES = (
    r"\b(?:i'll|i (?:\w+ly |also |do |then )?(?:will|shall|plan to|intend to|promise)"
    r"|(?:i'm|i am) (?:\w+ly |also |just )?(?:going to|gonna|planning|working on|on it)"
    r"|i can (?:\w+ly |also |just )?(?:take|do|send|look|check|make|write|add|open|ask|fix|try|share|update"
    r"|handle|work)"
    r"|(?:i'm|i am|i have) [^.;]* and will|leave it (?:to|with) me)\b"
    r"|^\W*(?:(?:(?:yes|yeah|ok|sure),? )?will "
    r"(?:do|send|check|ask|call|fix|look|try|update|get|let|add|provide|follow)|on it)\b"
)
DECIDES = (
    r"\b(?:we(?: have|'ve)? (?:all )?(?:decided|agreed)|the (?:decision|consensus) is|it's (?:decided|agreed)"
    rf"|(?:let's|we'll|we will) go with)\b|{SETTLES}|^\W*(?:resolved|decision):"
)
AMOUNT = r"[$€£¥] ?\d|\d ?(?:%|€|(?:percent|dollars|euros?|pounds)\b)"

_COUNT = r"(?:\d+|an?|one|two|three|four|five|six|ten|(?:a )?(?:few|couple(?: of)?))"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|march|april|june|july|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_DAY_OF_YEAR = (
    rf"(?:(?:(?:{_MONTH}|may)\.? {_NTH}(?:-{_NTH})?|(?:the )?{_NTH} (?:of )?{_MONTH}"
    rf"|(?:the )?\d\d?(?:st|nd|rd|th) (?:of )?may)(?:,? \d{{4}})?|\d{{4}}-\d\d-\d\d)"
)
_CLOCK = (
    r"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]\.m\b\.?|[ap]m|o'clock)|\d\d?:\d\d|noon|midnight)"
    r"(?: (?:[ecmp][sd]?t|utc|gmt|ces?t))?"
)
_PERIOD = r"(?:week(?:end)?|month|quarter|year|sprint)"
_DAY = (
    rf"(?:(?:(?:this|next) )?{_WEEKDAY}(?:,? {_DAY_OF_YEAR}|,? the {_NTH}|,? next week)?|{_DAY_OF_YEAR}"
    r"|today|tomorrow|tonight)"
    r"(?: (?:morning|afternoon|evening|night))?"
)
_MOMENT = (
    rf"(?:(?:{_CLOCK},? (?:on )?)?{_DAY}(?:,? (?:at |by )?{_CLOCK})?"
    rf"|(?:this|next) (?:{_PERIOD}|morning|afternoon|evening)"
    rf"|(?:the )?end of (?:the |this |next )?(?:{_PERIOD}|day(?:,? (?:on )?{_DAY})?|{_MONTH}|may|{_DAY})"
    rf"|(?:eod|eow|cob|close of business)(?: (?:on )?{_DAY})?"
    rf"|mid[- ]?(?:week|{_MONTH}))"
)
DATE = rf"\b(?:{_WEEKDAY}|{_DAY_OF_YEAR}|tomorrow|next {_PERIOD})\b"
DEADLINE = (
    r"\b(?:(?:by|before|no later than|due(?: on| by)?) (?:(?:early|late) )?"
    rf"(?:{_MOMENT}|{_CLOCK}|{_MONTH}|the \d\d?(?:st|nd|rd|th)"
    rf"|(?:the |our )?next (?:call|meeting))|within {_COUNT} (?:business |working )?"
    r"(?:hour|day|week|month)s?)\b"
)
TIME = (
    rf"\b(?:(?:(?:on|at|early|late|later|first thing) )?{_MOMENT}|asap|as soon as possible"
    rf"|(?:in|over) (?:the (?:next|coming) (?:{_COUNT} )?|{_COUNT} )(?:hour|day|week|month)s?"
    r"(?: or (?:two|so))?"
    r"|(?:right )?after (?:the|this) (?:call|meeting))\b"
)

ITEM = r"^\s*(?:[-*•+–]\s|[*•]|\(?(?:\d{1,2}|[a-h])[.)]\s)"
LEAD_IN = r":\s*$"
LEANS = (
    r"^\W*(?:(?:but|and|so|however),? )?(?:he|she|his|her|they|if so|if not|otherwise|which means"
    r"|in that case"
    r"|the (?:latter|former)"
    r"|(?:this|that|these|those) (?:is|are|was|would|will|means|seems|should|could|can|makes|has|way)"
    r"|that's)\b"
)
LEANS_IN_SPEECH = r"^\W*(?:which (?:is|means)|if so|in that case)\b"


def strings(texts: pd.Series) -> Strings:
    """A column in the form that `matches` reads."""
    array = pa.array(texts, pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def matches(texts: Strings, pattern: str, among: np.ndarray | None = None) -> np.ndarray:
    """Which texts hold the pattern, with either kind of apostrophe. Only those ``among`` a mask are read.

    >>> matches(strings(pd.Series(["Yes, let’s do that.", "Let's eat."])), AGREES).tolist()
    [True, False]
    """
    among = np.ones(len(texts), dtype=bool) if among is None else among
    found = np.zeros(len(texts), dtype=bool)
    if among.any():
        some = texts if among.all() else texts.filter(among)
        hits = pc.match_substring_regex(some, pattern.replace("'", "['’]"), ignore_case=True)
        found[among] = hits.to_numpy(zero_copy_only=False)
    return found
