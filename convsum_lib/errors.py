"""The error that a user can put right."""


class InputError(ValueError):
    """A file, table or parameter that cannot be used. The message is one line that names the cause."""
