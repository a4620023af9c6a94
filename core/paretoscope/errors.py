"""The errors that users are meant to read."""


class InputError(ValueError):
    """A file, network or setting that cannot be used. The message names the cause and the way on."""
