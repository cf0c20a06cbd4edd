"""Who wrote a message, and which of a thread's names and addresses are one person."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from convsum_lib.readers.mail.languages import ON_BEHALF_OF
from convsum_lib.readers.names import PARTICLES
from convsum_lib.text import STOP_WORDS

ADDRESS = re.compile(r"(?<![\w.+=%-])[\w][\w.+=%'-]{0,80}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_DISGUISED = re.compile(r"(^|[<(:\[]) ?([\w.+=-]+) (?:at|using|en|bei) ([\w-]+(?:\.[\w-]+)+)")
"""How Mailman's archives write an address."""
_SCRAMBLED = re.compile(r"([^\s<(\"]+) (?:@end[|i]ng [|f]rom|m@[i|l]+ng o[f|]|m@iii@g oii) ([^\s()]+)")
_COMMENTED = re.compile(r"([^\s<(\"/]*@[^\s(]+|\S+ (?:at|AT|\S*@\S*(?: \S+)?) [^\s(]+) \((.+)\)")
_LINK = re.compile(r"[<\[(] ?mailto:[^\s<>\])]*[>\])]?|<[^<>]*>", re.IGNORECASE)
_DELEGATE = re.compile(
    rf".*[ \]>](?:{ON_BEHALF_OF}) |.*\] ?f[öo?]r |.*> が (?=.* の代理で送信$)| の代理で送信$| puolesta$",
    re.IGNORECASE,
)
_SHARED = re.compile(r"no-?_?reply|notifications?@|bounces?[@+]|@googlegroups|@lists?\.|^imcea")
_ROUTING = re.compile(r"(?:/|@| AT [A-Z_]{3}).*")  # Lotus Notes: Ann Lee/Sales/Acme@Acme
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii", "phd", "md", "esq", "inc", "ltd", "llc", "dr", "prof"])
_NICKNAMES = dict(
    pair.split("=")
    for pair in """andy=andrew bill=william bob=robert chuck=charles dave=david dick=richard jack=john
    jim=james joe=joseph kate=katherine kathy=kathleen larry=lawrence liz=elizabeth maggie=margaret
    mike=michael nick=nicholas rick=richard steve=stephen sue=susan ted=edward tom=thomas
    tony=anthony""".split()  # noqa: SIM905
)
_LONGEST = 300


class Person(NamedTuple):
    name: str = ""
    address: str = ""


@lru_cache(4096)
def read_person(text: str) -> Person:
    """The name and address in a sender, however a client wrote them.

    >>> read_person("Lee, Ann [mailto:Ann@example.org]")
    Person(name='Ann Lee', address='ann@example.org')
    """
    text = undisguised(_DELEGATE.sub("", " ".join(text[:_LONGEST].split()).strip("*")))
    found = ADDRESS.search(text := _SCRAMBLED.sub(r"\1@\2", text))
    address = found[0].lower() if found else ""
    if commented := _COMMENTED.fullmatch(text):  # the name is in brackets, whatever became of the address
        address, text = (
            address or commented[1].lower(),
            "" if "@" in commented[2].split(" ")[0] else commented[2],
        )
    name = next(filter(str.strip, _LINK.split(text)), "")  # a post may follow the address
    name = ADDRESS.sub("", name).strip(" ,;:*<>[]").rstrip("( ")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    name, relayed, _ = re.sub(r'\([^()]*\)|\[[^\[\]]*\]?|["“”„«»\\]', "", name).partition(" via ")
    name = _ROUTING.sub("", name.partition("<")[0]).strip(" ,'-")
    family, comma, given = name.partition(", ")
    if comma and " " in family and " " in given and not is_name(given):  # a post, not a given name
        name = family
    elif comma and "," not in given and given.lower().replace(".", "") not in _SUFFIXES:
        name = f"{given} {family}"
    shared = name and (relayed or _SHARED.search(address))
    return Person(" ".join(name.split()), "" if shared else address)


def undisguised(text: str) -> str:
    """The text with an ``@`` again in the addresses that a list's archive spelled out."""
    return _DISGUISED.sub(r"\1\2@\3", text)


def is_name(text: str) -> bool:
    """Whether a few words are written as a name is."""
    words = text.split()
    return (
        0 < len(words) <= 5
        and all(
            word in PARTICLES or word == "via" or (word[0].isalpha() and not word[0].islower())
            for word in words
        )
        and (words[0].lower() not in STOP_WORDS or words[0] in ("Will", "May", "Kay"))
    )


@lru_cache(4096)
def name_words(name: str) -> frozenset[str]:
    """The words that tell a name from another, whatever their order, accents, case and initials."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(c))
    words = frozenset(re.findall(r"[^\W_]+", plain))
    return frozenset(word for word in words if len(word) > 1 and word not in _SUFFIXES) or words


def is_short_for(short: str, name: str) -> bool:
    """Whether a word is the initials of a name, or a short form of its first word."""
    parts, short = name.lower().split(), short.lower()
    if len(parts) > 1 and short in ("".join(part[0] for part in parts), parts[0][0] + parts[-1][0]):
        return short not in STOP_WORDS
    return len(short) > 2 and name.lower().startswith((short, _NICKNAMES.get(short, short)))


class Directory:
    """The people of one thread, each under the first full name given for them."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._by_address: dict[str, str] = {}
        self._by_name: dict[frozenset[str], str] = {}
        self._by_word: dict[str, set[str]] = {}
        named = [person for person in dict.fromkeys(people) if person.name]
        # An archive that keeps only ASCII quotes Zoë as Zo?.
        self._whole = {
            person.name.encode("ascii", "replace").decode(): person.name
            for person in named
            if not person.name.isascii()
        }
        named = [person for person in named if person.name not in self._whole]
        for person in sorted(
            named, key=lambda person: (len(name_words(person.name)) < 2, not person.address)
        ):
            self._add(person)

    def _add(self, person: Person) -> None:
        words = name_words(person.name)
        speaker = self._by_address.get(person.address)
        if speaker is None and len(words) < 2:
            if not person.address:
                return
            speaker = f"{person.name} ({person.address})" if words in self._by_name else person.name
        speaker = speaker or self._by_name.get(words, person.name)
        self._by_name.setdefault(words, speaker)
        if person.address:
            self._by_address[person.address] = speaker
        for word in words:
            self._by_word.setdefault(word, set()).add(speaker)

    def speaker(self, person: Person) -> str:
        """The one name for a person, else their address, else an empty string."""
        if person.name in self._whole:
            person = person._replace(name=self._whole[person.name])
        if person.address in self._by_address:
            return self._by_address[person.address]
        words = name_words(person.name or person.address.partition("@")[0])
        if len(words) > 1 or not person.address:
            if words in self._by_name:
                return self._by_name[words]
            if len(words) == 1 and len(namesakes := self._by_word.get(min(words), ())) == 1:
                return min(namesakes)
        return person.name or person.address
