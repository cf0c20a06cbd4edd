"""What came of adapting, in figures and in plain words."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

MIN_CONVERSATIONS = 2
MIN_EACH = 10
"""The fewest sentences in the summaries, and the fewest outside them, that can be learned from."""

_LEAST_GAIN = 0.005
_ERRORS_ABOVE_CHANCE = 3


@dataclass(frozen=True)
class Outcome:
    """The result for one kind of conversation. Quotations and repeats are not counted."""

    modality: str
    conversations: int
    sentences: int
    picked: int
    before: float = math.nan
    """The cross-validated auROC within conversations; NaN if the labels are too few."""
    after: float = math.nan
    chance_error: float = math.nan
    """The standard error of the auROC that a random order would get."""
    better: int = 0
    """In how many conversations the auROC rose."""
    worse: int = 0
    held_out: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False, repr=False)
    """The ``sentences`` of each conversation that could be tested, and its auROC ``before`` and ``after``."""
    outdone: bool = False
    """Whether the labels helped, but not enough to replace the model that the file held."""

    @property
    def enough(self) -> bool:
        """Whether there are labels enough to learn from and to test on."""
        fewer = min(self.picked, self.sentences - self.picked)
        return self.conversations >= MIN_CONVERSATIONS and fewer >= MIN_EACH

    @property
    def helped(self) -> bool:
        """Whether the score rose, and to a level that labels picked at random would not reach."""
        return self.after >= max(self.before + _LEAST_GAIN, 0.5 + _ERRORS_ABOVE_CHANCE * self.chance_error)

    @property
    def adopted(self) -> bool:
        """Whether the file now holds the model that these labels gave."""
        return self.helped and not self.outdone

    def __str__(self) -> str:
        plural = "" if self.conversations == 1 else "s"
        counts = f"{self.conversations} labelled {self.modality} conversation{plural}: "
        counts += f"{self.picked} of {self.sentences} sentences are in the summaries."
        if math.isnan(self.before):
            return (
                f"{counts}\nThe labels are too few to learn from and test: it takes {MIN_CONVERSATIONS} "
                f"conversations with sentences both in and out of the summary, and {MIN_EACH} sentences of "
                "each kind. Five conversations are a good start."
            )
        scores = f"Cross-validated auROC (0.5 is chance, 1 is perfect): {self.before:.3f} before, "
        scores += f"{self.after:.3f} after; better in {self.better} and worse in {self.worse} of them."
        if self.outdone:
            verdict = (
                "The labels helped, but they do not show the new model to be better than your earlier one."
            )
        elif self.helped:
            verdict = "The labels helped."
        elif self.after >= self.before + _LEAST_GAIN:
            verdict = "The labels did not help: with so few, that score could be chance. Label more."
        else:
            verdict = "The labels did not help. More of them may."
        return f"{counts}\n{scores}\n{verdict}"


@dataclass(frozen=True)
class Report:
    """What ``adapt`` did. ``str(report)`` says it in plain words."""

    outcomes: list[Outcome]
    """One for each kind of conversation that was labelled."""
    out: Path
    existed: bool = False
    """Whether ``out`` held a model that was to be kept where no better one was found."""

    @property
    def written(self) -> bool:
        """Whether ``out`` was written."""
        return not self.existed or any(outcome.adopted for outcome in self.outcomes)

    @property
    def conversations(self) -> int:
        """How many conversations were labelled."""
        return sum(outcome.conversations for outcome in self.outcomes)

    @property
    def sentences(self) -> int:
        """How many sentences were labelled."""
        return sum(outcome.sentences for outcome in self.outcomes)

    @property
    def before(self) -> float:
        """The shipped model's auROC; NaN if the labels are too few."""
        return self._mean("before")

    @property
    def after(self) -> float:
        """The adapted model's cross-validated auROC; NaN if the labels are too few."""
        return self._mean("after")

    @property
    def helped(self) -> bool:
        """Whether the labels improved on the shipped model."""
        return any(outcome.helped for outcome in self.outcomes)

    def _mean(self, name: str) -> float:
        tested = [outcome for outcome in self.outcomes if not math.isnan(outcome.before)]
        total = sum(outcome.sentences for outcome in tested)
        return (
            sum(getattr(outcome, name) * outcome.sentences for outcome in tested) / total
            if total
            else math.nan
        )

    def __str__(self) -> str:
        if adapted := " and ".join(outcome.modality for outcome in self.outcomes if outcome.adopted):
            state = f"holds the model adapted for {adapted} conversations."
        elif self.existed:
            state = "keeps its earlier model, unchanged."
        else:
            state = "holds the shipped model, unchanged."
        if any(outcome.outdone for outcome in self.outcomes):
            state += " To replace the earlier one anyway, adapt with --replace (in Python, replace=True)."
        return "\n".join([*map(str, self.outcomes), f"{self.out} {state}"])
