"""How reading a file fails."""


class FileError(ValueError):
    """A file that can't be read or used. The message gives the cause, and never a line's contents."""
