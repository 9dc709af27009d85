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
    release: str = field(default_factory=lambda: version("tipster"))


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
        """Changes with each save; None if there is no such model."""
        try:
            return self.path(model).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def save(self, model: str, trained: Trained) -> None:
        draft = self.path(model).with_suffix(".part")  # so that no reader ever sees half a file
        draft.parent.mkdir(mode=0o700, exist_ok=True)
        draft.write_bytes(pickle.dumps(trained))
        draft.replace(self.path(model))

    def load(self, model: str) -> Trained | None:
        if self.stamp(model) is None:
            return None
        try:
            trained: Trained = pickle.loads(self.path(model).read_bytes())
            if trained.release != version("tipster"):
                raise ValueError(f"it is from release {trained.release}")
        except Exception as error:  # a damaged pickle can raise anything
            log.warning("%s: the saved %s will be trained again: %r", self.sport, model, error)
            self.path(model).unlink(missing_ok=True)
            return None
        return trained
