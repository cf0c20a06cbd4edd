"""Our summarizer's scores of conversations that it was not trained on."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from convsum_lib.cache import cached
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.features.context import context_features, families, is_quote
from convsum_lib.parallel import run_tasks
from convsum_lib.summarizer.model import Scorer, log_odds, probability_of
from convsum_lib.summarizer.scoring import scores, spread
from convsum_lib.summarizer.training import LEARNERS, fit_learner, prepare, train
from convsum_lib.text import tokenize

Split = tuple[np.ndarray, np.ndarray]
"""The row numbers to train on, and those to test on."""

POORER: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "no-times": lambda table: table.assign(start=np.nan, end=np.nan),
    "no-speakers": lambda table: table.assign(speaker="", turn=0),
    "text-only": lambda table: table.assign(start=np.nan, end=np.nan, speaker="", turn=0, title=""),
    "no-quotes": lambda table: table[~is_quote(table)],
}
"""What users' files may lack. The last is mail as the readers deliver it."""

_RULE_OF_THUMB = np.log(2)


@cached
def held_out_scores(
    table: pd.DataFrame, splits: list[Split], seed: int, length_prior: float, scheduler: str = ""
) -> tuple[pd.DataFrame, Scorer]:
    """Train on each split and score its test rows; also return the last split's scorer.

    Besides ``split`` and ``row`` there is a column ``convsum``, and one for each of its variants: on
    ``POORER`` tables, with each learner alone, and without the length prior.
    """
    tasks = [(table, split, seed, length_prior) for split in splits]
    frames, scorers = zip(*run_tasks(_train_and_score, tasks, "summarizer", scheduler), strict=True)
    marked = [frame.assign(split=number, row=splits[number][1]) for number, frame in enumerate(frames)]
    return pd.concat(marked, ignore_index=True), scorers[-1]


def _train_and_score(
    table: pd.DataFrame, split: Split, seed: int, length_prior: float
) -> tuple[pd.DataFrame, Scorer]:
    scorer = train(table.iloc[split[0]], seed, length_prior)
    test = table.iloc[split[1]].drop(columns=["label", "votes"]).reset_index(drop=True)
    tokens = tokenize(test["text"])
    context = context_features(test, tokens)
    inputs, own = scorer.inputs(context)
    alone = [learner.predict(inputs) for learner in scorer.learners]
    own_scores = {"convsum": probability_of(scorer.odds(inputs, own)), "no-prior": np.mean(alone, axis=0)}
    own_scores |= {f"{name}-alone": score for name, score in zip(LEARNERS, alone, strict=True)}
    found = pd.DataFrame({name: spread(score, context, tokens) for name, score in own_scores.items()})
    for name, impoverish in POORER.items():
        poorer = impoverish(test)
        if name != "no-quotes" or (test["modality"] == "email").any():
            tokens, found[name] = tokenize(poorer["text"]), 0.0
            found.loc[poorer.index, name] = scores(scorer, context_features(poorer, tokens), tokens)
    return found.add_prefix("convsum-").rename(columns={"convsum-convsum": "convsum"}), scorer


def transfer_scores(meeting_scorer: Scorer, threads: pd.DataFrame) -> pd.DataFrame:
    """Scores of mail that owe nothing to its labels.

    ``meeting-model`` is that scorer behind the quote filter. ``convsum-transfer`` adds two rules of thumb,
    whose weight was set before they were tried: a sentence's odds double if it holds a word of the subject,
    and double if a reply quotes most of it.
    """
    tokens = tokenize(threads["text"])
    context = context_features(threads, tokens)
    plain = probability_of(meeting_scorer.odds(*meeting_scorer.inputs(context)))
    rules = np.sum([context.features["title.words"] > 0, context.features["quotes.later"] >= 0.5], axis=0)
    found = {
        "convsum-transfer": probability_of(log_odds(plain) + _RULE_OF_THUMB * rules),
        "meeting-model": plain,
    }
    return pd.DataFrame({name: spread(score, context, tokens) for name, score in found.items()})


@cached
def ablation(table: pd.DataFrame, splits: list[Split], seed: int, scheduler: str = "") -> pd.DataFrame:
    """The network alone, trained again without each family of features: corpus, split, without, auroc.

    auROC is measured without quotations and repeats. ``without`` is "nothing" for the whole design.
    """
    tasks = [(table.iloc[rows], table.iloc[test], seed) for rows, test in splits]
    found = run_tasks(_ablate, tasks, "ablation", scheduler)
    return pd.concat([frame.assign(split=number) for number, frame in enumerate(found)], ignore_index=True)


def _ablate(training: pd.DataFrame, test: pd.DataFrame, seed: int) -> pd.DataFrame:
    scorer, examples = prepare(training, seed)
    context = context_features(test)
    inputs, tested = scorer.inputs(context)[0], test.iloc[context.rows]
    family = np.where(["wording" in name for name in scorer.names], "wording", families(scorer.names))
    rows = []
    for without in ["nothing", *np.unique(family[scorer.scale > 0])]:
        kept = np.ones(inputs.shape[1], dtype=bool)
        kept[: len(family)] = family != without
        network = fit_learner("network", replace(examples, inputs=examples.inputs * kept), seed)
        scored = tested.assign(score=network.predict_proba(inputs * kept)[:, 1]).groupby("corpus")
        rows += [(corpus, str(without), auroc(part["label"], part["score"])) for corpus, part in scored]
    return pd.DataFrame(rows, columns=["corpus", "without", "auroc"])
