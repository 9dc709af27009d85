"""Finding and unpacking the files to import."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from betting.errors import Unreadable, UserError

LARGEST = 64 * 2**20  # bytes in one file, once unpacked; it is read whole, and takes many times that in memory
PACKED: dict[str, Callable[[Path], BufferedIOBase]] = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile, ".bz2": bz2.BZ2File}


class TooLarge(Unreadable):
    """Whoever's file it is."""


@contextmanager
def expecting(kind: str) -> Iterator[None]:
    """Begin any refusal by saying that the file is not of this kind, such as "the AFL workbook"."""
    try:
        yield
    except Unreadable as why:
        raise Unreadable(f"not {kind}: {why}") from why


def find(paths: Sequence[Path], suffixes: tuple[str, ...]) -> list[Path]:
    """The named files, and those with these suffixes, packed or not, anywhere in the named folders."""
    found = []
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.")
        inside = sorted(file for file in path.rglob("*") if file.is_file() and _fits(file, (*suffixes, ".zip")))
        if path.is_dir() and not inside:
            raise UserError(f"{path} holds no {' or '.join(suffixes)} files.")
        found += inside or [path]
    return list(dict.fromkeys(found))


def unpack(path: Path, suffixes: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of the file, or of each fitting one in a zip archive."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if _fits(Path(name), suffixes)]
                if not names:
                    raise Unreadable(f"it holds no {' or '.join(suffixes)} files")
                for name in sorted(names):
                    with archive.open(name) as member:
                        yield f"{path}/{name}", _capped(member)
        else:
            with PACKED.get(path.suffix.lower(), lambda plain: plain.open("rb"))(path) as file:
                yield str(path), _capped(file)
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise Unreadable(f"it cannot be opened ({error})") from error


def _fits(file: Path, suffixes: tuple[str, ...]) -> bool:
    """Hidden files and Excel's lock files are passed over."""
    plain = file.with_suffix("") if file.suffix.lower() in PACKED else file
    return plain.suffix.lower() in suffixes and not file.name.startswith((".", "~$"))


def _capped(file: IO[bytes] | BufferedIOBase) -> bytes:
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise TooLarge(f"it is over {LARGEST // 2**20} MB once unpacked; split it")
    return data
