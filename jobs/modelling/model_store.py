"""Saved models. They are a cache: one that will not load is trained again."""

import logging
import pickle
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from betting.sport import Model

log = logging.getLogger(__name__)


@dataclass
class Trained:
    model: Model
    watermark: tuple[int, datetime]  # of the facts that it has learnt from
    learnt: set[int] = field(default_factory=set)  # events
    latest: dict[str, datetime] = field(default_factory=dict)  # the last start among them, by competition
    merges: int = 0  # of teams or matches, before it was fitted


def _header() -> bytes:
    """Return the first line of a model's file, which names the release.

    It comes before the pickle, which another release's classes may keep from loading at all.
    """
    return f"tipster {version('tipster')}\n".encode()


def clear(home: Path) -> None:
    for path in home.glob("models/*.pickle"):
        path.unlink()


@dataclass(frozen=True)
class ModelStore:
    home: Path
    sport: str

    def path(self, model: str) -> Path:
        return self.home / "models" / f"{self.sport}-{model}.pickle"

    def stamp(self, model: str) -> int | None:
        """Return a number that changes with each save of a model, or None if there is no such model."""
        try:
            return self.path(model).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def save(self, model: str, trained: Trained) -> None:
        draft = self.path(model).with_suffix(".part")  # so that no reader ever sees half a file
        draft.parent.mkdir(mode=0o700, exist_ok=True)
        draft.write_bytes(_header() + pickle.dumps(trained))
        draft.replace(self.path(model))

    def load(self, model: str) -> Trained | None:
        if self.stamp(model) is None:
            return None
        try:
            with self.path(model).open("rb") as saved:
                if saved.readline(100) == _header():
                    trained: Trained = pickle.load(saved)
                    return trained
            log.info("%s: the saved %s is from another release, and will be trained again", self.sport, model)
        except Exception as error:  # a damaged pickle can raise anything
            log.warning("%s: the saved %s will be trained again: %r", self.sport, model, error)
        self.path(model).unlink(missing_ok=True)
        return None
