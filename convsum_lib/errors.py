"""The errors that the command shows as one line."""


class InputError(ValueError):
    """A file, table or parameter that cannot be used. The message is one line that names the cause."""


class NotebookError(RuntimeError):
    """A notebook failed. The message names it and the cell."""
