"""The parameters of the SVM and HMM meeting summarizer."""

from dataclasses import dataclass
from pathlib import Path

from convsum_lib.errors import InputError
from convsum_lib.parameters.schema import Settings, between, one_of, parameter


def _file(value: str) -> None:
    if value and not Path(value).expanduser().is_file():
        raise InputError("no such file")


def _folder(value: str) -> None:
    if value and not Path(value).expanduser().is_dir():
        raise InputError("no such folder")


@dataclass(frozen=True)
class MeetingSettings(Settings):
    meeting_table: str = parameter(
        "",
        "Your own meetings, for ICSI: a table with `conversation`, `text`, `start`, `end` and `label`, "
        "and if you have them `topic`, `speaker`, `pitch_*` and `intensity_*`",
        _file,
    )
    audio_folder: str = parameter(
        "", "A folder with `<meeting>.wav` for each meeting, from which Praat measures the prosody", _folder
    )
    skip_asides: bool = parameter(True, "Leave out ICSI's `cut` and `digits` segments")
    meeting_coverage: float = parameter(
        0.1, "The share of each segment's seconds that the baselines and the SVM select", between(0.01, 1)
    )
    svm: str = parameter(
        "approximate",
        "`approximate`: a Nystroem map of the RBF kernel; `exact`: LibSVM, which is far slower",
        one_of("approximate", "exact"),
    )
    svm_components: int = parameter(150, "The size of the Nystroem map", between(2, 2000))
    svm_balanced: bool = parameter(True, "Give both classes the same total weight in the SVM's loss")
    agreement_meetings: int = parameter(
        8, "How many meetings train the two SVMs when they are compared", between(1), quick=4
    )
    hmm_min_coverage: float = parameter(
        0.0, "The least share of a segment that the HMM selects; it always selects something", between(0, 1)
    )
    hmm_max_coverage: float = parameter(
        0.2, "The greatest share of a segment that the HMM selects", between(0.01, 1)
    )
    hmm_min_seconds: float = parameter(0.25, "Shorter utterances leave the HMM's chain", between(0))
    hmm_steps: int = parameter(
        5000, "Viterbi rounds durations up to one part in this many of the segment", between(100, 100_000)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hmm_min_coverage > self.hmm_max_coverage:
            raise InputError("parameter hmm_min_coverage must not be above hmm_max_coverage")
