"""Replacing a site's folder whole or not at all. Nothing is deleted that Tipster did not write."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from betting.errors import UserError

MANIFEST = ".tipster-site"
LITTER = ".DS_Store"  # macOS leaves one in each folder that is looked at

File = tuple[str, Iterable[str]]  # its name, and its text in pieces


class _Manifest(msgspec.Struct):
    edition: str
    files: list[str]


def edition_of(folder: Path) -> str | None:
    manifest = _manifest(folder)
    return manifest.edition if manifest else None


def replace(folder: Path, files: Iterable[File], edition: str) -> list[str]:
    """Replace the site in a folder, and return the files' names.

    The new site is written beside the old one, and then takes its place.
    """
    folder = Path(os.path.realpath(folder))  # a link to it stays a link
    _require_replaceable(folder)
    work = folder.with_name(f".{folder.name}.tipster-work")
    new = work / "new"
    shutil.rmtree(work, ignore_errors=True)  # a run that was killed has left it
    try:
        new.mkdir(parents=True)
    except PermissionError:
        raise UserError(
            f"A new site is made beside the old, but {folder.parent} cannot be written to. Choose another folder."
        ) from None
    try:
        names = []
        for name, text in files:
            _write(new / name, text)
            names.append(name)
        _write(new / MANIFEST, [msgspec.json.encode(_Manifest(edition, names)).decode()])
        _require_replaceable(folder)  # something may have been put there meanwhile
        _put_in_place(new, folder)
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return names


def _require_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a new or empty folder for the site.")
    manifest = _manifest(folder)
    ours = {LITTER, MANIFEST, *manifest.files} if manifest else {LITTER}
    if others := sorted(path.name for path in folder.iterdir() if path.name not in ours or path.is_dir()):
        raise UserError(
            f"{folder} holds {others[0]!r}, which is no part of a Tipster site and would be lost. "
            "Name a new or empty folder, or move that away."
        )
    if folder.is_mount() or folder == Path.cwd():
        what = "a mount point" if folder.is_mount() else "the current folder"
        raise UserError(f"{folder} is {what}, so it cannot be replaced whole. Name a folder inside it.")


def _manifest(folder: Path) -> _Manifest | None:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError):
        return None


def _write(path: Path, text: Iterable[str]) -> None:
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.writelines(text)
        file.flush()
        os.fsync(file.fileno())


def _put_in_place(new: Path, folder: Path) -> None:
    if not folder.exists():
        new.rename(folder)
        return
    shutil.copymode(folder, new)
    if _exchange(new, folder):
        return
    old = folder.rename(new.with_name("old"))  # on this file system there is no site for an instant
    try:
        new.rename(folder)
    except BaseException:
        old.rename(folder)
        raise


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, for which Python has no call. Return False where the system cannot."""
    system, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    swap, here = 2, -100  # RENAME_SWAP on macOS and RENAME_EXCHANGE on Linux; AT_FDCWD
    if sys.platform == "darwin":
        return bool(system.renamex_np(first, second, swap) == 0)
    return hasattr(system, "renameat2") and system.renameat2(here, first, here, second, swap) == 0
