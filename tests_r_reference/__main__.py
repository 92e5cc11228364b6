"""This command stores what R prints for a script, compares that with live R, or shows the Python of its cases."""

import argparse
import sys

from tests_r_reference.harness import cases, ports, replay
from tests_r_reference.harness.translate import translate


def regenerate(script):
    recording = cases.run_in_r(script.read_text(encoding="utf-8"))
    broken = {name: case.text[0] for name, case in recording.cases.items() if "".join(case.text).startswith("R FAILED")}
    for name, message in broken.items():
        print(f"{script.name}, {name}: {message}")
    cases.store(script, recording)
    print(f"{script.name}: {len(recording.cases)} cases from {recording.versions}")
    return not broken


def _same(stored, fresh):
    """Return whether two runs of R agree, but for the last digits of numbers, which depend on the processor."""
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


# Each command has its function, and the folder of its scripts.
COMMANDS = {
    "regenerate": (regenerate, "scripts"),
    "stale": (stale, "scripts"),
    "show": (show, "scripts"),
    "store-port": (ports.store, "ports"),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests_r_reference", description=__doc__)
    parser.add_argument("command", choices=COMMANDS, help="README.md describes each")
    parser.add_argument("names", nargs="*", help="scripts, without .R; all by default")
    arguments = parser.parse_args()
    run, folder = COMMANDS[arguments.command]
    scripts = {script.stem: script for script in sorted((cases.ROOT / folder).glob("*.R"))}
    if unknown := [name for name in arguments.names if name not in scripts]:
        parser.error(f"{folder}/ has no {unknown[0]}.R")
    outcomes = [run(scripts[name]) for name in arguments.names or scripts]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
