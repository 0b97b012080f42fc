"""Check complete scripts, such as those of a kit: `python -m tests.region.lint FILE...`."""

import importlib.util
import sys
from pathlib import Path

from . import SECOND_LIFE, CompileError, compile_script


def has_lummao():
    return importlib.util.find_spec("lummao") is not None


def _own_problems(source):
    """The region's compiler also refuses a label used twice and a source too long for the editor. lummao does not."""
    try:
        compile_script(source, SECOND_LIFE)
    except CompileError as error:
        return [str(error)]
    return []


def _lummao_problems(source):
    import lummao

    try:
        lummao.convert_script_to_ir(source.encode())
    except lummao.CompileError as error:
        return [f"lummao: {message}" for message in error.err_msgs]
    return []


def lint(source):
    """Return what is wrong with a complete script."""
    return _own_problems(source) + (_lummao_problems(source) if has_lummao() else [])


def report(sources):
    """Print the problems of each named source, and return the exit status."""
    if not has_lummao():
        print("lummao is not installed, so only the region's own compiler checks the scripts.")
    problems = {name: lint(source) for name, source in sources.items()}
    for name, found in problems.items():
        for line in found or [f"ok, {len(sources[name]):,} characters"]:
            print(f"{name}: {line}")
    return int(any(problems.values()))


if __name__ == "__main__":
    sys.exit(
        report({name: Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]}) if sys.argv[1:] else __doc__
    )
