"""Keeping the raw answers for a bug report."""

import re
from pathlib import Path

from tipster.doctor.findings import Finding

INDEX = "doctor.txt"


class AnswerFolder:
    """A folder with a file for each answer, and an index that has each line with its answers' addresses."""

    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self._path = path
        (path / INDEX).write_bytes(b"")

    def add(self, finding: Finding) -> None:
        stem = "-".join(re.findall(r"[a-z0-9]+", finding.name.lower()))
        lines = [finding.line]
        for number, (address, answer) in enumerate(finding.answers.items(), start=1):
            name = f"{stem}-{number}.raw"
            (self._path / name).write_bytes(finding.without_secrets(answer.body))
            lines.append(f"    {name}: HTTP {answer.status} from {address}")
        with (self._path / INDEX).open("a", encoding="utf-8") as index:
            print(*lines, sep="\n", file=index)
