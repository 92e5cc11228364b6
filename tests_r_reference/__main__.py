"""python -m tests_r_reference {regenerate,stale,show} [SCRIPT ...]"""

import argparse
import sys

from tests_r_reference import cases, replay
from tests_r_reference.translate import translate


def regenerate(script):
    recording = cases.run_in_r(script.read_text(encoding="utf-8"))
    broken = {name: case.text[0] for name, case in recording.cases.items() if "".join(case.text).startswith("R FAILED")}
    for name, message in broken.items():
        print(f"{script.name}, {name}: {message}")
    cases.store(script, recording)
    print(f"{script.name}: {len(recording.cases)} cases from {recording.versions}")
    return not broken


def _same(stored, fresh):
    """The last digits of R's numbers depend on the processor."""
    return stored and fresh and stored.warnings == fresh.warnings and not replay.text_differences(stored, fresh)


def stale(script):
    fresh = cases.run_in_r(script.read_text(encoding="utf-8"))
    try:
        stored = cases.load(script)
    except FileNotFoundError:
        print(f"{script.name}: no stored output")
        return False
    changed = [part for part in ("versions", "digest", "data") if getattr(fresh, part) != getattr(stored, part)]
    changed += [name for name in fresh.cases | stored.cases if not _same(stored.cases.get(name), fresh.cases.get(name))]
    print(f"{script.name}: {'stale in ' + ', '.join(changed) if changed else 'up to date'}")
    return not changed


def show(script):
    for name, code in cases.split_script(script.read_text(encoding="utf-8"))[1].items():
        print(f"## {name}\n{translate(code)}\n")
    return True


def main():
    commands = {"regenerate": regenerate, "stale": stale, "show": show}
    parser = argparse.ArgumentParser(prog="python -m tests_r_reference")
    parser.add_argument("command", choices=commands, help="store R's output, compare it with R's, or show the Python")
    parser.add_argument("scripts", nargs="*", help="names without .R; all by default")
    arguments = parser.parse_args()
    scripts = [cases.HERE / "scripts" / f"{name}.R" for name in arguments.scripts] or cases.SCRIPTS
    outcomes = [commands[arguments.command](script) for script in scripts]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
