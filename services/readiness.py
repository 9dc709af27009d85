"""Whether a sport is still loading or training, so that an empty answer can say so."""

from collections.abc import Collection, Iterable
from enum import Enum, auto

from betting.forecasts.board import BLEND
from betting.sport import Sport
from services.access import Caller
from storage.status import job_state, readiness, source_states
from storage.status.readiness import Stage


class Delay(Enum):
    LOADING = auto()
    SOURCE_DOWN = auto()
    TRAINING = auto()
    TRAINING_FAILED = auto()


Delays = list[tuple[Sport, Delay]]


def delays(caller: Caller, sports: Iterable[Sport], strategies: Collection[str] = ()) -> Delays:
    """Return the sports that cannot yet forecast, or tip for these strategies. A sport out of season is not delayed."""
    found = []
    with caller.read() as session:
        for sport in sports:
            models = [model for one in sport.strategies if sport.full_name(one) in strategies for model in one.models]
            stage = readiness.stage(session, sport, caller.now, models or [BLEND])
            if stage is Stage.TRAINING:
                has_failed = job_state.job(session, "train", sport.name).error
                found.append((sport, Delay.TRAINING_FAILED if has_failed else Delay.TRAINING))
            elif stage is Stage.LOADING:
                is_gone = any(source.all_missing for source in source_states.sources(session, sport.name).values())
                has_failed = job_state.job(session, "collect", sport.name).error
                found.append((sport, Delay.SOURCE_DOWN if is_gone or has_failed else Delay.LOADING))
    return found
