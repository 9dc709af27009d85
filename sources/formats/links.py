"""Links from sources. Telegram refuses a whole message for one bad address, so only plain ones are kept."""

import re

LONGEST = 500
_HOST = r"(?:[A-Za-z0-9]+(?:-+[A-Za-z0-9]+)*\.)+[A-Za-z]{2,}"
_PLAIN = re.compile(rf"https://{_HOST}(?:[/?#][\w\-.~:/?#@!$&()*+,;=%]*)?", re.ASCII)


def https_link(value: object) -> str:
    """Return the link if it is an https address at a named host, or else "".

    It may have no user, port, or blank such as {state}.
    """
    return value if isinstance(value, str) and len(value) <= LONGEST and _PLAIN.fullmatch(value) else ""
