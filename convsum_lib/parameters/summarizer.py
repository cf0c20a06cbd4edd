"""The parameters of the comparison of summarizers."""

from dataclasses import dataclass

from convsum_lib.parameters.schema import Settings, between, parameter


@dataclass(frozen=True)
class SummarizerSettings(Settings):
    summarizer_folds: int = parameter(5, "Folds over which auROC is measured", between(2, 20), quick=3)
    summarizer_meetings: int = parameter(
        1000, "The most meetings used from each corpus, besides its test set", between(3), quick=8
    )
    test_meetings: int = parameter(20, "The most meetings used from each test set", between(1), quick=2)
    length_prior: float = parameter(
        0.15, "The share of the log-odds that length alone decides", between(0, 1)
    )
    bc3_ratio: float = parameter(0.3, "The share of a BC3 thread's words in a summary", between(0.01, 1))
    ami_ratio: float = parameter(0.2, "The share of an AMI meeting's words in a summary", between(0.01, 1))
    icsi_ratio: float = parameter(0.15, "The share of an ICSI meeting's words in a summary", between(0.01, 1))
