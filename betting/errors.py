"""Failures that are told in one line, with no traceback."""


class UserError(Exception):
    """An error that the user can mend. The text names the cause and the mend.

    One that a chat can meet is raised with a template and its values, so that the chat can read it in its language.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template, self.values = template, values


class Unreadable(UserError):
    """The error for a file or a source's answer that is not what it should be. None of it is stored."""
