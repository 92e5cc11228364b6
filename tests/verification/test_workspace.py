"""A check changes nothing of the user's, whatever either script does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import rstep
from rstep.verification.running import workspace
from rstep.verification.running.r_script import find_rscript

needs_r = pytest.mark.skipif(not find_rscript(), reason="R is not at hand")
# Each script prints 1 if it saw what it wrote.
PYTHON = {
    "overwrite": "Path('data/d.csv').write_text('y'); print(len(Path('data/d.csv').read_text()))",
    "append": "with open('data/d.csv', 'a') as f: f.write('x')\nprint(len(Path('data/d.csv').read_text()) - 4)",
    "remove": "shutil.rmtree('data'); print(1 - Path('data').exists())",
    "rename": "os.replace('data/d.csv', 'e.csv'); print(len(Path('e.csv').read_text()) - 3)",
    "change folder": "os.chdir('data'); Path('d.csv').write_text('y'); print(len(Path('d.csv').read_text()))",
    "beside itself": "Path(__file__).with_name('new.txt').write_text('y'); print(int(Path('new.txt').exists()))",
    "temporary": "import tempfile\nwith tempfile.NamedTemporaryFile() as f: print(f.write(b'y'))",
    "read above": "print(len(Path('../above.txt').read_text()))",
    "full path of folder": "os.chdir('{here}/data'); Path('d.csv').write_text('y'); print(os.path.getsize('d.csv'))",
    "polars": "import polars as pl; pl.DataFrame({'y': [1, 2]}).write_csv('data/d.csv'); print(1)",
    "pyarrow": "from pyarrow import parquet, table; parquet.write_table(table({'y': [1]}), 'data/d.csv'); print(1)",
    "walk": "print(len(list(Path().rglob('d.csv'))))",
    "own output": "import io, sys\nsys.stdout = io.StringIO()\nprint(2)\nsys.stdout = sys.__stdout__\nprint(1)",
    "closed output": "import sys\nprint(1)\nsys.stdout.close()",
    "import": "import helper; print(helper.ONE)",
}
R = {
    "overwrite": "write.csv(data.frame(y = 1), 'data/d.csv'); nrow(read.csv('data/d.csv'))",
    "append": "cat('x\\n', file = 'data/d.csv', append = TRUE); length(readLines('data/d.csv')) - 2",
    "connection": "con <- file('data/d.csv'); writeLines('y', con); close(con); length(readLines('data/d.csv'))",
    "remove": "unlink('data', recursive = TRUE); 1 - dir.exists('data')",
    "copy": "invisible(file.copy('../above.txt', 'data/d.csv', overwrite = TRUE)); file.size('data/d.csv')",
    "figure": "png('data/d.csv'); plot(1); invisible(dev.off()); 1",
    "readr": "readr::write_csv(data.frame(y = 1:5), 'data/d.csv'); nrow(read.csv('data/d.csv')) - 4",
    "full path of folder": "setwd('{here}/data'); writeLines('y', 'd.csv'); length(readLines('d.csv'))",
    "own name": "sum(commandArgs() == '--file=a.R')",
    "top level": "writeLines('stopifnot(sys.nframe() > 0)', 'b.R'); source('b.R'); if (sys.nframe() == 0) 1",
    "data.table": "d <- data.table::data.table(x = 1); d[, y := 2]; 1",
    "temporary": "saveRDS(1, f <- tempfile()); readRDS(f)",
}


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path("..").rglob("*")}


@pytest.fixture(params=["copied", "linked"])
def harmless(request, rstep_command, monkeypatch):
    """Runs a script, and holds that all files are as before. Large files and folders are links in the copy."""
    if request.param == "linked":
        monkeypatch.setattr(workspace, "_ALL_COPIES", 0)
        monkeypatch.setattr(workspace, "_MOST_ENTRIES", 1)
    Path("data").mkdir()
    for name, text in {
        "data/d.csv": "y\n1\n",
        "../above.txt": "a",
        "helper.py": "ONE = 1",
        "a.Rout": "[1] 1\n",
    }.items():
        Path(name).write_bytes(text.encode())

    def run(name, code, *options):
        start = "import os, shutil\nfrom pathlib import Path\n" if name == "a.py" else ""
        Path(name).write_text(start + code.replace("{here}", Path.cwd().as_posix()))
        Path("one.py").write_text("print(1)")
        before, sides = contents(), ("a.py", "a.Rout") if name == "a.py" else ("one.py", "a.R", "--partial")
        result = rstep_command("verify", *sides, *options)
        assert contents() == before
        return result

    return run


@pytest.mark.parametrize("name", PYTHON)
def test_python_works_in_a_copy(name, harmless):
    if name == "polars":
        pytest.importorskip("polars")
    status, said = harmless("a.py", PYTHON[name])
    assert status == 0, said


@needs_r
@pytest.mark.parametrize("name", R)
def test_r_works_in_a_copy(name, harmless):
    status, said = harmless("a.R", R[name])
    assert status == 0, said


@pytest.mark.parametrize("path", ["../above.txt", "../new.txt", "{here}/data/d.csv", "{here}/../new.txt"])
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", "try: Path('%s').write_text('y')\nexcept Exception: pass\nprint(1)"),
        pytest.param("a.R", "try(writeLines('y', '%s'))\n1", marks=needs_r),
    ],
)
def test_writing_outside_needs_leave_and_is_undone(name, code, path, harmless):
    status, said = harmless(name, code % path)
    assert status == 2 and "would write" in said and "--allow-outside" in said, said
    status, said = harmless(name, code % path, "--allow-outside")
    assert status == 0, said


@pytest.mark.parametrize(
    ("name", "code"), [("a.py", "os.system('echo')"), pytest.param("a.R", "system('echo')", marks=needs_r)]
)
def test_a_program_is_not_run_without_leave(name, code, harmless):
    status, said = harmless(name, code)
    assert status == 2 and "would run ‘echo’" in said, said


def test_a_folder_outside_is_put_back_with_its_links(harmless):
    Path("../other/inner").mkdir(parents=True)
    Path("../other/inner/a.txt").write_text("a")
    Path("../other/link").symlink_to("nowhere")
    Path("../link").symlink_to("above.txt")
    code = "shutil.rmtree('{here}/../other'); os.remove('{here}/../link'); print(1)"
    assert harmless("a.py", code, "--allow-outside")[0] == 0
    assert Path("../link").is_symlink() and Path("../other/link").is_symlink()


def test_touching_a_file_outside_needs_leave(harmless):
    assert "would write" in harmless("a.py", "Path('../above.txt').touch()")[1]


@pytest.mark.parametrize("code", ["os.remove('data/d.csv')", "shutil.rmtree('data')"])
def test_a_removed_file_is_compared(code, harmless):
    Path("b.py").write_text(f"import os, shutil\n{code}")
    assert "the file ‘data/d.csv’" in str(rstep.verify_script("b.py", "values.ref"))


def test_a_large_file_is_not_copied(harmless):
    with open("large.bin", "wb") as file:
        file.truncate(6_000_000)
    assert harmless("a.py", "print(int(Path('lar' + 'ge.bin').is_symlink()))")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process at once")
def test_a_check_that_is_told_to_end_tidies_up(rstep_command, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    Path("a.py").write_text("import signal\nsignal.raise_signal(signal.SIGTERM)")
    command = [sys.executable, "-m", "rstep", "verify", "a.py", "values.ref"]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(temporary)}, timeout=120)
    assert done.returncode == 130 and not list(temporary.iterdir())


def test_the_callers_state_is_left_alone(harmless):
    rstep.options(digits=4)
    rstep.set_seed(1)
    before = os.getcwd(), rstep.options(), list(sys.path), dict(os.environ)
    harmless("a.py", "import rstep, helper; rstep.options(width=20); rstep.runif(3); os.chdir('data')")
    assert (os.getcwd(), rstep.options(), list(sys.path), dict(os.environ)) == before and "helper" not in sys.modules
    drawn = rstep.runif(1)
    rstep.set_seed(1)
    assert drawn == rstep.runif(1)


@needs_r
def test_the_death_of_r_is_reported(harmless):
    status, said = harmless("a.R", "1\ntools::pskill(Sys.getpid(), 9)\n")
    assert status == 2 and "R died (Killed) at line 2" in said, said


@needs_r
def test_neither_a_profile_nor_the_locale_counts(harmless, monkeypatch):
    Path(".Rprofile").write_text('cat("Hello\\n"); options(digits = 2); .Last <- function() cat("Goodbye\\n")\n')
    monkeypatch.setenv("LC_ALL", "C")
    assert harmless("a.R", 'as.numeric("a" < "B" && nchar("é") == 1 && getOption("digits") == 7)')[0] == 0


@needs_r
@pytest.mark.parametrize("name", ["values.R", "searches.R", "files.R", "plots.R", "habits.R", "document.Rmd"])
def test_r_still_does_what_the_records_hold(name, rstep_command):
    assert rstep_command("record", name, "-o", "new.ref")[0] == 0
    reports = [rstep_command("port", name, "--force", "--check", str(x)) for x in ("new.ref", Path(name).stem + ".ref")]
    # A notice that rstep is compiling may come first.
    assert len({(status, said[said.index("Wrote") :]) for status, said in reports}) == 1, reports
