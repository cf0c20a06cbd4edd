"""The parameters of the lesson on a user's own conversations."""

from dataclasses import dataclass

from convsum_lib.parameters.schema import Settings, between, parameter


@dataclass(frozen=True)
class Labelling(Settings):
    threads_to_label: int = parameter(
        5, "How many BC3 threads are labelled to adapt the meeting model; the rest test it", between(1, 39)
    )
    labelling_draws: int = parameter(10, "How often those threads are drawn afresh", between(2, 200), quick=4)
