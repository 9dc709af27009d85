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
from sources.formats.limits import FILE_BYTES, ZIP_BYTES, TooLarge, check_size

PACKED: dict[str, Callable[[Path], BufferedIOBase]] = {".gz": gzip.GzipFile, ".xz": lzma.LZMAFile, ".bz2": bz2.BZ2File}


@contextmanager
def expecting(kind: str) -> Iterator[None]:
    """Begin any refusal by saying that the file is not of this kind, such as "the AFL workbook"."""
    try:
        yield
    except TooLarge:  # it may well be of this kind
        raise
    except Unreadable as why:
        raise Unreadable(f"not {kind}: {why}") from why


def find(paths: Sequence[Path], suffixes: tuple[str, ...]) -> list[Path]:
    """Return the named files, and those with these suffixes, packed or not, anywhere in the named folders."""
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
    """Yield the name and bytes of the file, or of each fitting one in a zip archive."""
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if _fits(Path(name), suffixes)]
                if not names:
                    raise Unreadable(f"it holds no {' or '.join(suffixes)} files")
                check_size(sum(archive.getinfo(name).file_size for name in names), ZIP_BYTES)
                for name in sorted(names):
                    yield f"{path}/{name}", read_member(archive, name)
        else:
            with PACKED.get(path.suffix.lower(), lambda plain: plain.open("rb"))(path) as file:
                yield str(path), _capped(file)
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise Unreadable(f"it cannot be opened ({error})") from error


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Return the bytes of a file in a zip archive.

    The rarer methods are refused, as Python unpacks them all at once, before their size can be checked.
    """
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is zipped by an unusual method; unpack it, or zip it again with Deflate")
    with archive.open(name) as member:
        return _capped(member)


def _fits(file: Path, suffixes: tuple[str, ...]) -> bool:
    """Say whether a file, packed or not, has one of these suffixes.

    Hidden files and Excel's lock files are passed over.
    """
    plain = file.with_suffix("") if file.suffix.lower() in PACKED else file
    return plain.suffix.lower() in suffixes and not file.name.startswith((".", "~$"))


def _capped(file: IO[bytes] | BufferedIOBase) -> bytes:
    data = file.read(FILE_BYTES + 1)
    check_size(len(data), FILE_BYTES)
    return data
