"""The parameters of the meetings-to-email experiment: notebooks 03 to 05."""

from dataclasses import dataclass
from pathlib import Path

from convsum_lib.errors import InputError
from convsum_lib.parameters.own_estimator import load_estimator
from convsum_lib.parameters.schema import Settings, between, one_of, parameter

LABELLED_CORPORA = ("ami", "icsi", "bc3")


def _corpus_or_file(value: str) -> None:
    if value not in LABELLED_CORPORA and not Path(value).expanduser().is_file():
        raise InputError(
            f"must be {', '.join(LABELLED_CORPORA)} or a labelled table, and there is no such file"
        )


@dataclass(frozen=True)
class Design(Settings):
    source: str = parameter(
        "ami",
        "The domain with labels to spare: `ami`, `icsi`, `bc3` or the path of a labelled table",
        _corpus_or_file,
    )
    target: str = parameter("bc3", "The domain that is tested, named in the same way", _corpus_or_file)
    min_votes: int = parameter(
        2, "How many of BC3's three annotators make a sentence positive", between(1, 3)
    )
    repeats: int = parameter(
        3, "Runs of the cross-validation, each with new folds and a new draw", between(1, 100), quick=1
    )
    folds: int = parameter(5, "Folds of the target, which keep conversations whole", between(2, 100))
    source_sentences: int = parameter(10_000, "Source sentences drawn for each repeat", between(10))
    pool: str = parameter(
        "auto",
        "The unlabeled text: `enron`, the `training` folds' or `both`; `auto` is `enron` only for BC3",
        one_of("auto", "enron", "training", "both"),
    )
    pool_threads: int = parameter(39, "Enron threads drawn for the pool", between(1))

    @property
    def as_in_paper(self) -> bool:
        """Whether the paper's figures are for these two domains."""
        return (self.source, self.target) == ("ami", "bc3")


@dataclass(frozen=True)
class Representation(Settings):
    scaling: str = parameter(
        "seen",
        "What standardises the conversational features: the rows that a method has `seen`, the `source`, "
        "`both` the source and the training folds, or `none`",
        one_of("seen", "source", "both", "none"),
    )
    lexical_k: int = parameter(10_000, "Lexical features kept, by mutual information", between(1))
    min_count: int = parameter(5, "Times that a lexical feature must occur in the training text", between(1))


@dataclass(frozen=True)
class Classifier(Settings):
    C: float = parameter(
        1.0, "Logistic regression's weight on the data against its penalty", between(1e-6, 1e6)
    )
    classifier: str = parameter(
        "newton",
        "`liblinear`, or `newton`, which finds the same weights sooner and can resume a fit",
        one_of("newton", "liblinear"),
    )


@dataclass(frozen=True)
class Supervised(Settings):
    ensemble_weight: float = parameter(0.5, "The source classifier's share in ENSEMBLE", between(0, 1))
    ensemble_cv: bool = parameter(
        False, "Choose that share by cross-validation in the training folds instead"
    )


@dataclass(frozen=True)
class OwnMethod(Settings):
    estimator: str = parameter(
        "",
        "Your own method as `module:Class`, installed or in the working directory",
        lambda name: name and load_estimator(name),
    )
    estimator_features: str = parameter(
        "both", "The features that it runs on", one_of("both", "conversational", "lexical")
    )


@dataclass(frozen=True)
class SelfTraining(Settings):
    selftrain_pool: int = parameter(200, "Unlabeled sentences scored in each round", between(1))
    selftrain_positive: int = parameter(3, "Of those, how many are taken as positive", between(1))
    selftrain_negative: int = parameter(17, "How many are taken as negative", between(0))
    selftrain_rounds: int = parameter(50, "The most rounds of self-training", between(1, 1000), quick=25)


@dataclass(frozen=True)
class Structural(Settings):
    scl_m: int = parameter(100, "SCL's pivots among the lexical features", between(1, 5000))
    scl_k: int = parameter(50, "SCL's dimensions with the lexical features", between(1))
    scl_conversational_m: int = parameter(
        24, "SCL's pivots among the conversational features", between(1, 24)
    )
    scl_conversational_k: int = parameter(24, "SCL's dimensions with them", between(1, 24))
    scl_many_m: int = parameter(
        1000, "The pivots of the larger run that the paper gave up", between(1, 5000), quick=300
    )
    pivot_min_count: int = parameter(10, "Sentences of each domain in which a pivot must occur", between(1))
    pivot_solver: str = parameter(
        "ridge",
        "`ridge` predicts all pivots together, `liblinear` by one logistic regression each",
        one_of("ridge", "liblinear"),
    )
    pivot_alpha: float = parameter(
        0.02, "The ridge's penalty against the mean squared error", between(1e-6, 1e6)
    )
