"""What may follow /v75 about saved systems: `saved`, `saved 2`, `name My system` and `saved 2 name My system`."""

from betting.errors import UserError
from betting.events.events import Event
from betting.pools.following import HeldSystem
from bot.core.replies import Bold, Reply
from bot.core.routing import CommandContext
from bot.trotting import system_buttons
from services import rounds, saved_systems
from services.wording.language import Keywords, _
from services.wording.numbers import amount
from services.wording.trotting import systems

KEYWORDS = Keywords("saved system", "saved name")


def renames(text: str) -> bool:
    meanings = [KEYWORDS.meanings.get(word.lower()) for word in text.split()]
    return "name" in meanings and meanings[0] is not None


def answer(context: CommandContext, game: str, text: str) -> Reply | None:
    """Answer words about saved systems. Return None if they are about something else."""
    words = text.split()
    meanings = [KEYWORDS.meanings.get(word.lower()) for word in words]
    if not (words and meanings[0]):
        return None
    event = rounds.last_saved_in(context, game)
    if event is None:
        raise UserError("You have no saved {game} system. Taking ATG's file or recording a system saves it.", game=game)
    if meanings == ["saved"]:
        return _listed(game, saved_systems.versions(context, event))
    naming = meanings.index("name") if "name" in meanings else len(words)
    saved = saved_systems.version(context, event, " ".join(words[1:naming]))
    if naming < len(words):
        saved = saved_systems.rename(context, event, saved.digest, " ".join(words[naming + 1 :]))
    return shown(context, saved)


def shown(context: CommandContext, saved: HeldSystem) -> Reply:
    said = in_full(context, saved, rounds.by_id(context, saved.system.event))
    return Reply([said], [system_buttons.of_held(saved, False, context.is_private)])


def in_full(context: CommandContext, saved: HeldSystem, event: Event) -> list[str]:
    system = rounds.as_it_stands(context, saved.system, event)
    return [*systems.coupon(system, context.formatter, event), systems.status(saved)]


def _listed(game: str, versions: list[HeldSystem]) -> Reply:
    said: list[str] = [Bold(_("Saved systems"))]
    for saved in versions:
        assert saved.name is not None
        size = f"{systems.size(saved.system)} · {amount(saved.system.cost)} kr"
        said.append(f"{saved.name.version}. {systems.status(saved)} · {size}")
    how = _("To open one: {command} saved 1. To name it: {command} saved 1 name My system", command=f"/{game.lower()}")
    return Reply([said, [how]])
