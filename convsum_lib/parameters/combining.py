"""The parameters of notebook 08."""

from dataclasses import dataclass

from convsum_lib.parameters.schema import Settings, between, parameter


@dataclass(frozen=True)
class Combining(Settings):
    cautious_C: float = parameter(
        0.01, "The weight of a few target labels against the penalty, in cautious PRED", between(1e-6, 1e6)
    )
    direction_meetings: int = parameter(
        40, "Meetings drawn as the target of the other directions", between(5), quick=15
    )
