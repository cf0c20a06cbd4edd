"""Training one model for importance and roles, on whatever labels each conversation has."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from convsum_lib.cache import cached
from convsum_lib.conversations import MODALITIES, complete
from convsum_lib.errors import InputError
from convsum_lib.features.context import Context, context_features, families
from convsum_lib.features.context_wording import BUCKETS, sparse_wording, wording_features
from convsum_lib.features.scaling import MOST_DEVIATIONS
from convsum_lib.summarizer.network import HEADS, fit_network
from convsum_lib.summarizer.scorer import OPTIONAL, Scorer, Summarizer, stack, standardize
from convsum_lib.summarizer.wording import fit_wording, spread_over, wording_matrix

LENGTH_PRIOR = 0.15
"""The share of the log-odds that length alone decides, as a guard against unfamiliar text."""

NETWORKS = 2

_MIX = {"email": (0.7, 0.3), "meeting": (0.9, 0.1)}  # people's and the model's idea of what matters
_HIDDEN = {"speakers": 0.1, "times": 0.25, "quotes": 0.5}  # users' files often lack these families
_LEAST_CONVERSATIONS, _LEAST_CORPORA = 5, 2  # a word of fewer is a name, or one project's jargon
_MOST_NEGATIVES = 14_000  # drawn from a corpus
_SHORT_KEPT = 0.3
_READ = ["conversation", "text", "speaker", "turn", "modality", "start", "end", "title", "quoted"]


def train(
    table: pd.DataFrame,
    seed: int = 0,
    length_prior: float = LENGTH_PRIOR,
    networks: int = NETWORKS,
    without: Collection[str] = (),
) -> Summarizer:
    """Fit a summarizer to ``label``, ``votes`` and ``outcomes``, and to a model's ``picked`` and ``role``.

    A row may have any of these; ``by_model`` marks a label that is not people's.
    Each ``corpus`` counts by the root of its size.
    """
    random, table = np.random.default_rng(seed), complete(table).reset_index(drop=True)
    corpus = pd.factorize(table["corpus"].fillna("") if "corpus" in table else table["modality"])[0]
    parts = [_prepare(table[corpus == number], random) for number in range(corpus.max(initial=-1) + 1)]
    parts = [part for part in parts if part.weight.any()]
    if not any(np.nansum(part.targets[:, :2]) for part in parts):
        raise InputError("no sentence is labelled as belonging in a summary")
    targets, weight = np.vstack([part.targets for part in parts]), np.hstack([part.weight for part in parts])
    kept, weight = weight > 0, weight / weight[weight > 0].mean()

    with threadpool_limits(1):  # the same sums on every machine
        wording, held_out = _fit_wording(parts, targets, weight)
        frames = [
            part.context.features | wording_features(part.context, scores, HEADS)
            for part, scores in zip(parts, held_out, strict=True)
        ]
        names = list(frames[0])
        matrix = np.vstack(
            [
                stack({name: values[part.weight > 0] for name, values in frame.items()}, names)
                for frame, part in zip(frames, parts, strict=True)
            ]
        )
        sample = pd.DataFrame(matrix[:: len(matrix) // 20_000 + 1])
        center, scale = (
            measure.fillna(0).to_numpy(np.float32) for measure in (sample.mean(), sample.std().round(6))
        )
        scale = scale * [not any(family in name for family in without) for name in names]
        _hide(matrix, names, random)
        inputs, targets, weight = standardize(matrix, names, center, scale), targets[kept], weight[kept]
        learners = [fit_network(inputs, targets, weight, seed * networks + n) for n in range(networks)]

    linear = np.zeros(inputs.shape[1], dtype=np.float32)
    bounds = np.stack([linear - MOST_DEVIATIONS, linear + MOST_DEVIATIONS])
    column = names.index("length.letters")
    linear[column], bias = length_prior * _length_prior(inputs[:, column], targets, weight)
    trust, own = np.array(1 - length_prior, np.float32), np.zeros(BUCKETS, np.float32)
    scorer = Scorer(
        names,
        learners,
        center,
        scale,
        sparse_wording(wording),
        own,
        trust,
        linear,
        bounds,
        np.array(bias),
        own,
    )
    return {modality: replace(scorer, mix=_mix(modality, targets)) for modality in MODALITIES}


@dataclass(frozen=True)
class _Part:
    """One corpus, ready to learn from."""

    context: Context
    words: sparse.csr_array
    group: np.ndarray
    targets: np.ndarray
    weight: np.ndarray
    """0 for a sentence that is left out, since most negatives are not needed."""


def _prepare(table: pd.DataFrame, random: np.random.Generator) -> _Part:
    context, words = _describe(table.filter(_READ).reset_index(drop=True))
    targets = head_targets(table)[context.rows]
    known, positive = ~np.isnan(targets).all(axis=1), np.nansum(targets, axis=1) > 0
    need = np.where(context.tokens.lengths <= 3, _SHORT_KEPT, 1) * (known & ~positive)
    share = _MOST_NEGATIVES / max(need.sum(), 1)
    chance = np.where(positive | (share >= 1), 1, np.maximum(need * share, 1e-9))
    weight = (known & (random.random(len(known)) < chance)) / chance / np.sqrt(max(known.sum(), 1))
    group = pd.factorize(table.get("group", table["conversation"]).fillna(table["conversation"]))[0]
    return _Part(context, words, group[context.rows], targets, weight)


@cached
def _describe(table: pd.DataFrame) -> tuple[Context, sparse.csr_array]:
    context = context_features(table)
    return context, wording_matrix(context.tokens)


def head_targets(table: pd.DataFrame) -> np.ndarray:
    """A column for each of ``HEADS``, which is NaN where no label tells."""
    labels = table.reindex(columns=["label", "votes", "by_model", "picked", "role", "needs", "outcomes"])
    label, by_model = labels["label"].where(labels["label"] >= 0), labels["picked"].notna()
    outcome = labels["role"].isin(["decision", "action"]).to_numpy(copy=True)
    needed = np.flatnonzero(outcome) - labels["needs"][outcome].fillna(0).to_numpy(int)
    outcome[needed[(needed >= 0) & (needed < len(table))]] = True
    minuted = labels["outcomes"].notna()
    outcome |= (minuted & (labels["outcomes"] != "")).to_numpy()
    important = labels["votes"].fillna(label).mask(labels["by_model"] == 1)
    columns = [important, labels["picked"], np.where(by_model | minuted, outcome, np.nan)]
    columns += [np.where(by_model, labels["role"] == role, np.nan) for role in HEADS[3:]]
    return np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])


def _fit_wording(
    parts: list[_Part], targets: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    uses = np.array([spread_over(part.words, part.context.conversation.ids) for part in parts])
    allowed = (uses.sum(axis=0) >= _LEAST_CONVERSATIONS) & (
        (uses > 0).sum(axis=0) >= min(_LEAST_CORPORA, len(parts))
    )
    ends = np.cumsum([len(part.weight) for part in parts])
    group = np.hstack([part.group + end - len(part.group) for part, end in zip(parts, ends, strict=True)])
    words = sparse.vstack([part.words for part in parts], format="csr")
    weights, held_out = fit_wording(words, group, targets, weight, allowed)
    return weights, np.split(held_out, ends[:-1])


def _hide(matrix: np.ndarray, names: list[str], random: np.random.Generator) -> None:
    """Take speakers, times and quotations from some sentences. Some lose all three."""
    draw = random.random(len(matrix))
    for family in families(OPTIONAL):
        matrix[np.ix_(draw < _HIDDEN[family], families(names) == family)] = np.nan


def _length_prior(length: np.ndarray, targets: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The slope and intercept of a logistic regression on length alone."""
    positive = np.nan_to_num(targets[:, :2]).max(axis=1) > 0
    if positive.all():
        return np.zeros(2, dtype=np.float32)
    prior = LogisticRegression().fit(length[:, None], positive, weight)
    return np.array([prior.coef_[0, 0], prior.intercept_[0]], dtype=np.float32)


def _mix(modality: str, targets: np.ndarray) -> np.ndarray:
    """The heads' shares of the score. One that had no label has none."""
    mix = np.pad(_MIX[modality], (0, len(HEADS) - 2)) * ~np.isnan(targets).all(axis=0)
    return (mix / mix.sum()).astype(np.float32)
