"""The study's corpora as conversation tables: the published ones, or the bundled sample."""

import sys
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from importlib import import_module

import pandas as pd
from lxml import etree

from convsum_lib.cache import cached
from convsum_lib.conversations import complete
from convsum_lib.corpora.archives import ARCHIVES, PAPERS, locate
from convsum_lib.errors import InputError
from convsum_lib.files import bundled
from convsum_lib.provenance import file_digest, fingerprint

NAMES = tuple(ARCHIVES)
MAIL = ("bc3", "enron", "w3c")
COLLECTIONS = ("published", "sample")

_AMI_TEST_SERIES = ("ES2004", "ES2014", "IS1009", "TS3003", "TS3007")
_TEST_SETS = {
    "ami": [series + part for series in _AMI_TEST_SERIES for part in "abcd"],
    "icsi": ["Bed004", "Bed009", "Bed016", "Bmr005", "Bmr019", "Bro018"],
}
_DAMAGE = (InputError, KeyError, EOFError, zipfile.BadZipFile, zlib.error, tarfile.TarError, etree.Error)


def load(name: str, collection: str = "published") -> pd.DataFrame:
    """The conversation table of one of ``NAMES``.

    A published archive is downloaded if need be, and parsed once. A repacked one is checked by its counts.
    """
    _check(name, collection)
    if collection == "sample":
        from convsum_lib.corpora.sample import load_sample

        return load_sample(name)
    return complete(_parse(name, f"read_{name}"), "email" if name in MAIL else "meeting")


def abstracts(name: str, collection: str = "published") -> pd.DataFrame:
    """The summaries written in the annotators' own words: ``conversation``, ``annotator`` and ``text``."""
    _check(name, collection)
    if name in ("enron", "calls"):
        return pd.DataFrame(columns=["conversation", "annotator", "text"], dtype="str")
    if collection == "sample":
        from convsum_lib.corpora.sample import sample_abstracts

        return sample_abstracts(name)
    return _parse(name, f"read_{name}_abstracts")


def test_set(name: str, collection: str = "published") -> list[str]:
    """The conversations that results are usually reported on.

    Mail has no such set, so all its threads count. In the sample, the last two meetings stand in.
    """
    _check(name, collection)
    if collection == "published" and name in _TEST_SETS:
        return list(_TEST_SETS[name])
    conversations = load(name, collection)["conversation"].unique().tolist()
    return conversations[-2:] if name in _TEST_SETS else conversations


def resolve(choice: str, names: Sequence[str] = PAPERS) -> str:
    """The collection to run on. ``auto`` takes the sample, and says why, if an archive cannot be had."""
    if choice not in ("auto", *COLLECTIONS):
        raise InputError(f"the corpora are 'auto', 'published' or 'sample', not {choice!r}")
    if choice == "sample":
        return choice
    try:
        for name in names:
            locate(ARCHIVES[name])
    except InputError as error:
        if choice == "published":
            raise
        print(f"Running on the bundled sample, not on the published corpora: {error}", file=sys.stderr)
        return "sample"
    return "published"


def digests(collection: str, names: Sequence[str] = PAPERS) -> dict[str, str]:
    """The SHA-256 of each published archive, or one digest of the sample's files."""
    if collection == "sample":
        files = sorted(path for path in (bundled("data") / "sample").rglob("*") if path.is_file())
        return {"sample": fingerprint(files)}
    return {name: file_digest(locate(ARCHIVES[name])) for name in names}


def _check(name: str, collection: str) -> None:
    if name not in NAMES:
        raise InputError(f"no corpus {name!r}; there are {', '.join(NAMES)}")
    if collection not in COLLECTIONS:
        raise InputError(f"the collection is 'published' or 'sample', not {collection!r}")


def _parse(name: str, reader: str) -> pd.DataFrame:
    # Cached here, and not where it is defined, a reader's key covers only the code that parses its corpus.
    read = cached(getattr(import_module(f"{__name__}.{name}"), reader))
    path = locate(ARCHIVES[name])
    try:
        return read(path)
    except _DAMAGE as error:
        remedy = f"replace it with {ARCHIVES[name].url}"
        cause = str(error).splitlines()[0].rstrip(":") if str(error) else type(error).__name__
        raise InputError(f"{path} is damaged or another edition ({cause}); {remedy}") from None
