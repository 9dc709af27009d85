"""/proof: the public record as a file that anyone can check."""

import gzip
import io
from collections.abc import Iterable

from betting.words import N_
from bot.core.replies import Attachment, Reply, say
from bot.core.routing import CommandContext, command
from bot.views import proof as views
from storage.tips import chain

PACKED_FROM = 5_000  # lines, or some 2 MB


@command("proof", N_("the record, as a file that anyone can check"), rank=41)
def proof(context: CommandContext, _words: str) -> Reply:
    with context.bot.database.read() as session:
        seal = chain.newest_seal(session)
        if seal is None:
            return say(views.nothing_yet())
        file = _file(chain.lines(session), packed=chain.length(session) >= PACKED_FROM)
    return Reply([views.explanation(seal, file.name)], attachment=file)


def _file(lines: Iterable[str], packed: bool) -> Attachment:
    encoded = (f"{line}\n".encode() for line in lines)
    if not packed:
        return Attachment("record.jsonl", b"".join(encoded))
    content = io.BytesIO()
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=3) as packing:  # line by line, to keep the bot small
        packing.writelines(encoded)
    return Attachment("record.jsonl.gz", content.getvalue())
