"""Records as a forger would write them."""

import hashlib
import json

from storage.tips import chain


def lines_of(world):
    with world.database.read() as session:
        return list(chain.lines(session))


def chained(entries):
    """Make the chain again."""
    lines, previous = [], "0" * 64
    for entry in entries:
        lines.append(json.dumps(entry | {"previous": previous}))
        previous = hashlib.sha256(lines[-1].encode()).hexdigest()
    return lines


def as_live(lines):
    """A simulated world's record is a replay's, of which less is asked."""
    return chained(json.loads(line) | {"replay": False} for line in lines)
