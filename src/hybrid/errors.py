"""The failures a user can act on. Each message is one sentence that says what to do."""


class HybridError(Exception):
    """Base of every failure that is reported without a traceback."""


class InputError(HybridError):
    """A file cannot be read as what it was given for."""


class RequestError(HybridError):
    """A request is malformed or past a limit."""


class NotFoundError(HybridError):
    """The film that was asked for is not in the index."""


class StoreError(HybridError):
    """The store refused, or gave an incomplete answer."""


class MissingIndexError(StoreError):
    """Nothing has been indexed under this name."""


class DamagedError(StoreError):
    """A stored file is not what was written."""


class UnavailableError(StoreError):
    """The store cannot be reached now; trying again later may work."""


class RejectedError(StoreError):
    """The store would not take one document of a batch, and may have taken the others."""
