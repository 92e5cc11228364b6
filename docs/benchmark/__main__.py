"""Time rstep beside R, and rewrite the tables and the plot of performance.md: python docs/benchmark [PART ...]"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import in_python, in_r, rscript, whole_process
from tabulate import tabulate
from workloads import MILLION, NOISE, SMALL_JOBS, TEXT_FILES, WORKLOADS, text_columns

DOCS = Path(__file__).resolve().parents[1]
FIRST_RELEASE = "2246dcf"


def _time(seconds: float) -> str:
    return f"{float(f'{1000 * seconds:.2g}'):g} ms" if seconds < 0.995 else f"{float(f'{seconds:.2g}'):g} s"


def _ratio(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):,g}x"


def speed() -> list[dict[str, str]]:
    rows, ratios = [], {}
    for name, work in WORKLOADS.items():
        frame = work.data()
        compiling = in_python(frame, work.python, 0, compiling=True)
        in_python(frame, work.python, 0)  # Fills the installation's own cache.
        own, (answer, seconds) = in_python(frame, work.python), in_r(frame, work.r, work.r_repeats)
        if not math.isclose(own.answer, answer, rel_tol=work.tolerance):
            raise SystemExit(f"{name}: rstep's answer, {own.answer}, is not R's, {answer}")
        ratios[name] = seconds / own.seconds
        rows.append(
            {
                "Workload": f"`{name}`: {work.about}",
                "Rows x predictors": f"{work.rows:,} x {work.width:,}",
                "R": _time(seconds),
                "rstep": _time(own.seconds),
                "Ratio": _ratio(ratios[name]),
                "First call": _time(own.first),
                "First ever": _time(compiling.first),
                "Peak MB": f"{own.megabytes:.0f}",
            }
        )
        print(*rows[-1].values(), sep="  ", flush=True)
    _plot(ratios)
    return rows


def _plot(ratios: dict[str, float]) -> None:
    from matplotlib.figure import Figure

    ax = Figure(figsize=(7, 4.6), layout="constrained").subplots()
    ax.bar_label(
        ax.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], left=1), map(_ratio, ratios.values()), padding=3
    )
    ax.set(xscale="log", xlabel="R's time / rstep's time", xlim=(min(1, *ratios.values()), 2.5 * max(ratios.values())))
    ax.invert_yaxis()
    ax.spines[["top", "right"]].set_visible(False)
    ax.figure.savefig(DOCS / "images" / "speed.png", dpi=100)


def everyday() -> list[dict[str, str]]:
    from everyday import JOBS, seconds

    rows = []
    for name in JOBS:
        rows.append({"Job": name})
        for count in (20_000, 100_000):
            in_r, ported = seconds(name, count, checks=count == 20_000)
            rows[-1] |= {f"R, n = {count:,}": _time(in_r), f"Ratio, n = {count:,}": _ratio(in_r / ported)}
        print(*rows[-1].values(), sep="  ", flush=True)
    return rows


def small() -> list[dict[str, str]]:
    rows, imports = [], whole_process(sys.executable, "-c", "import pandas, scipy.linalg, scipy.special")
    for name, (r_code, code) in SMALL_JOBS.items():
        own = whole_process(sys.executable, "-c", f"from rstep import *; m = data('mtcars'); print({code})")
        seconds = whole_process(rscript(), "-e", f"m <- mtcars; {r_code}")
        rows.append(
            {"Job": f"`{name}`", "R": _time(seconds), "rstep": _time(own), "Python's imports alone": _time(imports)}
        )
        print(*rows[-1].values(), sep="  ", flush=True)
    return rows


def noise() -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        release = subprocess.check_output(["git", "archive", FIRST_RELEASE, "rstep"], cwd=DOCS.parent)
        subprocess.run(["tar", "-x", "-C", folder], input=release, check=True)
        first = in_python(NOISE.data(), NOISE.python, 3, source=folder)
    own = in_python(NOISE.data(), NOISE.python, 3)
    if not math.isclose(own.answer, first.answer, rel_tol=1e-7):
        raise SystemExit(f"noise: the answer, {own.answer}, is not the first release's, {first.answer}")
    times = {"rstep 0.1": _time(first.seconds), "rstep": _time(own.seconds)}
    return [
        {"Rows x predictors": f"{NOISE.rows} x {NOISE.width}", **times, "Ratio": _ratio(first.seconds / own.seconds)}
    ]


def growth() -> list[dict[str, str]]:
    rows = []
    sizes = {"step-lm": 100_000, "step-factors": 20_000, "step-glm": 30_000, "regsubsets": 100_000, "bestglm": 20_000}
    for name, count in (sizes | {"cv-glmnet": 5000}).items():
        work = MILLION if name == "step-lm" else WORKLOADS[name]
        small = in_python(work.data(count), work.python, 2)
        large = in_python(frame := work.data(10 * count), work.python, 2)
        rows.append(
            {
                "Workload": f"`{name}`",
                "Rows x predictors": f"{10 * count:,} x {work.width}",
                "Data MB": f"{frame.memory_usage(deep=True).sum() / 1e6:.0f}",
                "Time": _time(large.seconds),
                "Growth": _ratio(large.seconds / small.seconds),
                "Peak MB": f"{large.megabytes:.0f}",
                "Growth of peak": _ratio(large.megabytes / small.megabytes),
            }
        )
        print(*rows[-1].values(), sep="  ", flush=True)
    return rows


def files() -> list[dict[str, str]]:
    rows = []
    for about, distinct in TEXT_FILES.items():
        frame = text_columns(distinct)
        with tempfile.TemporaryDirectory() as folder:
            path = repr(str(Path(folder, "d.rds")))
            in_r(frame, f"{{saveRDS(d, {path}); 0}}", 1)
            answer, seconds = in_r(frame[:1], f"sum(readRDS({path})$x1 == '{frame.x1[0]}')", 1)
            own = in_python(frame[:1], f"(read_rds({path}).x1 == '{frame.x1[0]}').sum()")
        if own.answer != answer:
            raise SystemExit(f"{about}: rstep's answer, {own.answer}, is not R's, {answer}")
        rows.append(
            {
                "Text": about,
                "Cells": f"{frame.size:,}",
                "R": _time(seconds),
                "rstep": _time(own.seconds),
                "rstep's time / R's": _ratio(own.seconds / seconds),
            }
        )
        print(*rows[-1].values(), sep="  ", flush=True)
    return rows


def dask() -> list[dict[str, str]]:
    import larger_than_memory

    print(found := larger_than_memory.run())
    return [found]


def main() -> None:
    parts = {part.__name__: part for part in (speed, everyday, small, noise, growth, files, dask)}
    parser = argparse.ArgumentParser(prog="python docs/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    names = parser.parse_args().parts or list(parts)
    if not set(names) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in names:
        table, page = tabulate(parts[name](), "keys", "github", disable_numparse=True), DOCS / "performance.md"
        marked = re.compile(rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)")
        page.write_text(marked.sub(table + "\n", page.read_text(), count=1))


if __name__ == "__main__":
    main()
