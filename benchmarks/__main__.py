"""Print each figure beside its target, and fail if one is short. Arguments choose benchmarks by name."""

import gc
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from benchmarks import Skipped


def main(chosen: list[str]) -> int:
    names = [module.name for module in iter_modules([str(Path(__file__).parent)]) if not module.name.startswith("_")]
    if unknown := set(chosen) - set(names):
        print(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(names)}.", file=sys.stderr)
        return 2
    gc.set_threshold(100_000)  # as the command does
    short = 0
    for name in chosen or names:
        try:
            for figure in import_module(f"benchmarks.{name}").measure():
                bounds = (("at least", figure.at_least), ("at most", figure.at_most))
                target = ", ".join(f"{word} {bound:g}" for word, bound in bounds if bound is not None) or "none"
                verdict = "ok" if figure.met else "SHORT"
                print(f"{verdict:5} {figure.name}: {figure.value:,.2f} {figure.unit} (target: {target})", flush=True)
                short += not figure.met
        except Skipped as why:
            print(f"skip  {name}: {why}")
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
