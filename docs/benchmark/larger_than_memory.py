"""A search over Parquet files that are several times larger than the memory of the workers that read them."""

import tempfile
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster
from measure import megabytes

from rstep import coef, lm, step

WORKERS, LIMIT = 2, 600_000_000
FILES, ROWS, WIDTH = 240, 50_000, 50
EFFECTS = {"x1": 1.0, "x7": -0.5, "x20": 0.1, "x33": 0.01}


def _write(folder: str, number: int) -> None:
    random = np.random.default_rng(number)
    frame = pd.DataFrame(random.standard_normal((ROWS, WIDTH)), columns=[f"x{j + 1}" for j in range(WIDTH)])
    frame["y"] = sum(size * frame[name] for name, size in EFFECTS.items()) + random.standard_normal(ROWS)
    frame.to_parquet(Path(folder, f"part.{number}.parquet"), use_dictionary=False, compression=None)


def run() -> dict[str, str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=WORKERS, threads_per_worker=1, memory_limit=LIMIT, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        for number in range(FILES):
            _write(folder, number)
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
        workers, start = set(client.nthreads()), time.perf_counter()
        fit = step(lm("y ~ .", dd.read_parquet(folder)), k=np.log(FILES * ROWS), trace=0)
        seconds, peak = time.perf_counter() - start, max(client.run(megabytes, "VmHWM").values())
        if set(client.nthreads()) != workers:
            raise SystemExit("a worker ran out of memory")
    found = coef(fit).iloc[1:]
    if list(found.index) != list(EFFECTS) or not np.allclose(found, list(EFFECTS.values()), atol=2e-3):
        raise SystemExit(f"the search did not find the simulated model:\n{found}")
    return {
        "Data": f"{FILES * ROWS:,} x {WIDTH} in {FILES} files, {size / 1e9:.1f} GB",
        "Workers": f"{WORKERS}, each limited to {LIMIT / 1e9:.1f} GB",
        "Peak of a worker": f"{peak / 1e3:.2f} GB",
        "Steps": str(len(fit.anova) - 1),
        "Time": f"{seconds:.0f} s",
    }
