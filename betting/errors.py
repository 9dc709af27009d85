"""Failures that are told in one line, with no traceback."""


class UserError(Exception):
    """Something that the user can mend. The text names the cause and the mend."""


class Unreadable(UserError):
    """A file or a source's answer is not what it should be, so none of it is stored."""
