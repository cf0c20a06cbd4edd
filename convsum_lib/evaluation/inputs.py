"""A corpus however it is given: by name, by path or as a table."""

import os
import re
from collections.abc import Mapping
from typing import TypeAlias

import pandas as pd

from convsum_lib import corpora
from convsum_lib.conversations import complete
from convsum_lib.errors import InputError
from convsum_lib.readers import read

Corpus: TypeAlias = pd.DataFrame | str | os.PathLike[str]
Abstracts: TypeAlias = pd.DataFrame | Mapping[str, str]

_ANSWERS = r"label|votes|annotator_\d+|abstract|outcomes|picked|role|essential|needs|owner"


def as_table(corpus: Corpus) -> pd.DataFrame:
    """The completed table, with an index that names each row once."""
    if isinstance(corpus, str | os.PathLike):
        corpus = corpora.load(corpus) if corpus in corpora.NAMES else read(os.fspath(corpus))
    table = complete(corpus)
    if table.empty:
        raise InputError("the corpus has no sentences")
    if "abstract" in table:
        table["abstract"] = table["abstract"].where(
            table["abstract"].fillna("").astype(str).str.strip() != ""
        )
    return table if table.index.is_unique else table.reset_index(drop=True)


def as_abstracts(abstracts: Abstracts | None, table: pd.DataFrame) -> dict[str, list[str]]:
    """Each conversation's abstracts: those given, or else those in the table's column ``abstract``."""
    if isinstance(abstracts, Mapping):
        abstracts = pd.DataFrame(abstracts.items(), columns=["conversation", "text"])
    if abstracts is None:
        if "abstract" not in table:
            return {}
        abstracts = pd.DataFrame({"conversation": table["conversation"], "text": table["abstract"]})
    if not {"conversation", "text"} <= set(abstracts):
        raise InputError("the abstracts need the columns 'conversation' and 'text'")
    named = abstracts[["conversation", "text"]].dropna().drop_duplicates()  # type: ignore[index, union-attr]
    found = named.groupby(named["conversation"].astype(str))["text"].agg(list).to_dict()
    if found and not found.keys() & set(table["conversation"].astype(str)):
        raise InputError(f"no abstract is of a conversation in the corpus; the first is of {min(found)!r}")
    return found


def answers(table: pd.DataFrame) -> list[str]:
    """The columns that give a label away."""
    return [name for name in table if re.fullmatch(_ANSWERS, str(name))]
