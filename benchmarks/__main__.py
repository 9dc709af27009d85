"""Print each figure beside its target, and fail if one is short. Arguments choose benchmarks by name."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from pkgutil import iter_modules

from benchmarks import run

UNTIMED = "season", "credits"  # they are long, and have no target for time, so they run side by side at the end


def main(chosen: list[str]) -> int:
    names = [module.name for module in iter_modules([str(Path(__file__).parent)]) if not module.name.startswith("_")]
    if unknown := set(chosen) - set(names):
        print(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(names)}.", file=sys.stderr)
        return 2
    names = chosen or names
    short = sum(run(name) for name in names if name not in UNTIMED)
    with ProcessPoolExecutor(len(UNTIMED), mp_context=get_context("spawn")) as pool:
        short += sum(pool.map(run, [name for name in names if name in UNTIMED]))
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
