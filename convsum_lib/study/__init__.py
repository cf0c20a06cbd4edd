"""The notebooks as a study: their parameters, the runner, the run's folder and its report."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from convsum_lib.study.runner import run_study

__all__ = ["run_study"]


def __getattr__(name: str) -> Any:
    # Importing on first use keeps papermill and nbconvert out of every lesson's kernel.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from convsum_lib.study import runner

    return getattr(runner, name)
