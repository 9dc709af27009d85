"""Failures that are told in one line, with no traceback."""


class UserError(Exception):
    """Something that the user can mend. The text names the cause and the mend.

    One that a chat can meet is raised with a template and its values, so that the chat can read it in its language.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template, self.values = template, values


class Unreadable(UserError):
    """A file or a source's answer is not what it should be, so none of it is stored."""
