import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("system", "machine", "runs"), [("Darwin", "arm64", True), ("Darwin", "x86_64", False), ("Linux", "armv7l", False)]
)
def test_a_machine_with_no_tensorflow_gets_one_line_before_anything_is_installed(tmp_path, system, machine, runs):
    (uname := tmp_path / "uname").write_text(f'#!/bin/sh\n[ "$1" = -s ] && echo {system} || echo {machine}\n')
    uname.chmod(0o755)
    command = ["make", "--dry-run", "-f", Path(__file__).parents[2] / "Makefile", "demo"]
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    done = subprocess.run(command, cwd=tmp_path, env=path, capture_output=True, text=True)

    assert ("tipster demo" in done.stdout, done.stderr.count("\n")) == (runs, 0 if runs else 1)
    assert runs or f"no build for {system}-{machine}" in done.stderr
