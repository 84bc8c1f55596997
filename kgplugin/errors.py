"""The errors that a user can act on. Each message is one line: the file, the cause and what to do next."""


class KgpluginError(Exception):
    """Something the user can mend. Commands print the message and exit with status 1."""


class InputError(KgpluginError, ValueError):
    """A file, shape, example or query that cannot be used as it is."""


class Queried(InputError):
    """A step that looks like a mistake, and was not taken. `force=True` takes it all the same."""


class StoreError(KgpluginError):
    """The disk or the server failed. Every graph and file is as it was, or whole."""
