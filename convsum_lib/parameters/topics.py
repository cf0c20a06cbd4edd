"""The parameters of the topic segmenter."""

from dataclasses import dataclass

from convsum_lib.parameters.schema import Settings, between, one_of, parameter


@dataclass(frozen=True)
class TopicSettings(Settings):
    segmenter: str = parameter(
        "trained",
        "`trained` trains the topic segmenter with this run's seed; `shipped` uses the package's, "
        "as a sample run always does",
        one_of("trained", "shipped"),
        quick="shipped",
    )
    boundary_threshold: float = parameter(
        0.0, "The score that a topic boundary needs; 0 uses the one chosen in training", between(0, 1)
    )
