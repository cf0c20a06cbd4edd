"""The parameters that every notebook has."""

from dataclasses import dataclass

from convsum_lib.parameters.schema import Settings, between, one_of, parameter


@dataclass(frozen=True)
class Common(Settings):
    corpora: str = parameter(
        "auto",
        "`published`, `sample`, or `auto`: the published corpora if they can be had, else the sample",
        one_of("auto", "published", "sample"),
    )
    preset: str = parameter(
        "full", "`quick` shrinks every parameter that is left at its default", one_of("full", "quick")
    )
    seed: int = parameter(0, "Seeds every split, draw and model", between(0, 2**31 - 1))
    out: str = parameter("", "The run's folder; empty chooses one under `runs/`")
    scheduler: str = parameter("", "A Dask scheduler's address; empty uses this machine's cores")
