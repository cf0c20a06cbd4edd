"""The errors that the command shows as one line."""


class InputError(ValueError):
    """A file, table or parameter that cannot be used. The message is one line that names the cause."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"InputError: {self}"]


class Note(str):
    """A line for the user among a reader's problems that is no failure, such as what it left out."""

    __slots__ = ()


class NotebookError(RuntimeError):
    """A notebook failed. The message names it and the cell."""
