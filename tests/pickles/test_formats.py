"""What any release saved opens whole, and today's pickles name nothing that may move."""

import ast
import copy
import io
import json
import lzma
import pickle
import pickletools
import re
import subprocess
import sys
from collections import defaultdict
from functools import cached_property
from importlib import import_module
from pathlib import Path

import cloudpickle
import dask
import joblib
import numpy as np
import pandas as pd
import pytest

import rstep
from rstep import storing

HERE = Path(__file__).parent
FILES = [f"format-{number}.{state}" for number in range(1, storing.FORMAT + 1) for state in ("unused", "used")]
CHANGED = """What results store has changed, so saved ones would not open whole. Raise FORMAT in rstep/storing.py, add a
step to UPGRADES in rstep/pickles/migration.py, and write the new format's files with saved_results.py. If no release
has had the present format, just write its files again."""
needs_their_pandas = pytest.mark.skipif(int(pd.__version__.split(".")[0]) < 3, reason="pandas 3 wrote the files")


@pytest.fixture(scope="module")
def script():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(HERE)
        yield import_module("saved_results")


@pytest.fixture(scope="module")
def today(script):
    """The results, and the text of their uses."""
    with pytest.warns(rstep.RDifferenceWarning, match="summary of bestglm"):
        results = script.results()
    return results, {name: script.texts(name, result) for name, result in results.items()}


def opened(file):
    with lzma.open(HERE / f"{file}.pkl.xz") as stream:
        return rstep.read_pickle(stream)


def assert_same_but_for_rounding(found, expected, message, decimals=10, error=0.0):
    """The texts are the same, except that numbers of so many decimals need only be close."""
    found, expected = (re.split(rf"(\d+\.\d{{{decimals},}})", text) for text in (found, expected))
    assert found[::2] == expected[::2], message
    np.testing.assert_allclose(np.double(found[1::2]), np.double(expected[1::2]), 1e-10, error, err_msg=message)


def assert_same_use(name, result, use, found, expected):
    """What is stored comes back bit for bit. What is computed again may be rounded otherwise by another processor."""
    message = f"{name}: {use}"
    if use == "numbers" and isinstance(result, rstep.LinearModel):
        # It stores its deviance, which comes last, and solves for its coefficients when asked.
        found, expected = ([float.fromhex(number) for number in ast.literal_eval(text)] for text in (found, expected))
        np.testing.assert_allclose(found[:-1], expected[:-1], rtol=1e-11, err_msg=message)
        assert found[-1] == expected[-1], message
    elif use in ("numbers", "theta", "search"):
        assert found == expected, message
    elif use == "matrix":
        np.testing.assert_allclose(ast.literal_eval(found), ast.literal_eval(expected), 1e-12, 1e-14, err_msg=message)
    elif name == "refused today":
        # Its coefficients are means of short decimals, so some lie just halfway between two printed values.
        assert_same_but_for_rounding(found, expected, message, decimals=3, error=0.0011)
    else:
        assert_same_but_for_rounding(found, expected, message)


def layout(results):
    """The attributes that each of rstep's classes stores."""
    found = defaultdict(set)

    class Walker(pickle.Pickler):
        def reducer_override(self, part):
            kind = type(part)
            if kind.__module__.startswith("rstep.") and not isinstance(part, pd.DataFrame | pd.Series):
                names = getattr(part, "__dict__", ())
                found[kind.__name__] |= {n for n in names if not isinstance(getattr(kind, n, None), cached_property)}
            return NotImplemented

    Walker(io.BytesIO()).dump(results)
    return found


@pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps])
def test_a_pickle_names_only_restore(today, dumps):
    for name, result in today[0].items():
        texts = {text for _, text, _ in pickletools.genops(dumps(result)) if isinstance(text, str)}
        assert not {text for text in texts if text.startswith("rstep.")}, f"{name}: see rstep/pickles/stored_classes.py"
        assert "restore" in texts or name == "R's frame"


@needs_their_pandas
@pytest.mark.parametrize("file", FILES)
def test_saved_results_have_what_todays_have(today, file):
    saved = opened(file)
    old, new = layout(saved), layout({name: today[0][name] for name in saved.keys() & today[0]})
    assert {kind: old[kind] for kind in old.keys() & new} == {kind: new[kind] for kind in old.keys() & new}, CHANGED


@needs_their_pandas
@pytest.mark.parametrize("file", FILES)
def test_saved_results_open_whole(script, today, file, capsys, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("opening must not read data or fit")

    with dask.config.set(scheduler=refuse), monkeypatch.context() as patch:
        patch.setattr(rstep.Model, "__init__", refuse)
        saved = opened(file)
    assert capsys.readouterr() == ("", "")
    expected = json.loads(lzma.decompress((HERE / f"{file.split('.')[0]}.json.xz").read_bytes()))
    if file.startswith("format-1"):  # That release took the mean and the scale from the new rows.
        for name in ("transforms", "dask"):
            expected[name]["predict"] = today[1][name]["predict"]
    for name, result in pickle.loads(pickle.dumps(saved)).items():
        texts = script.texts(name, result)
        assert texts.keys() == expected[name].keys(), name
        for use, text in texts.items():
            assert_same_use(name, result, use, text, expected[name][use])
        if hasattr(result, "to_markdown") and name not in ("Subsets", "R's frame", "refused today"):
            assert_same_but_for_rounding(result.to_markdown(), today[0][name].to_markdown(), name)


@needs_their_pandas
def test_the_first_releases_results_gain_what_is_new(today):
    saved, fresh = opened("format-1.unused"), today[0]
    pd.testing.assert_frame_equal(saved["bestglm"].Subsets, fresh["bestglm"].Subsets)
    pd.testing.assert_frame_equal(saved["bestglm binomial"].qTable, fresh["bestglm binomial"].qTable)
    pd.testing.assert_frame_equal(saved["summary of regsubsets"].outmat, fresh["summary of regsubsets"].outmat)
    assert repr(rstep.drop1(saved["started"])) == repr(rstep.drop1(fresh["started"]))
    assert saved["lm"].observations is saved["summary of lm"]._fit.observations


@needs_their_pandas
@pytest.mark.parametrize("file", ["format-1.unused", "format-2.unused"])
def test_models_that_an_earlier_search_chose_know_it(file):
    saved = opened(file)
    chosen = [
        saved["step"],
        saved["bestglm"].BestModel,
        saved["all_subsets"].best["BIC"],
        saved["BestSubsetSelector"].model_,
    ]
    assert [model.was_selected for model in (*chosen, saved["lm"])] == [True, True, True, True, False]


@needs_their_pandas
def test_todays_refusals_do_not_stop_an_old_fit():
    fit = opened("format-1.unused")["refused today"]
    assert fit.predict({"text": ["21.0"]}).iloc[0] == pytest.approx(fit.fitted_values.iloc[0])
    with pytest.raises(rstep.DataError):
        rstep.update(fit)


def test_read_pickle_takes_a_path_and_loads_what_it_needs(today, tmp_path):
    path = tmp_path / "saved.pkl"
    path.write_bytes(
        pickle.dumps([rstep.lm("mpg ~ wt", rstep.data("mtcars")).model_spec, today[0]["StepwiseSelector"]])
    )
    code = "import rstep, sys; print(rstep.read_pickle(sys.argv[1])[0].get_model_matrix({'wt': [2]}).values)"
    assert subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True).stdout == "[[1. 2.]]\n"


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_any_protocol(today, protocol):
    assert repr(pickle.loads(pickle.dumps(today[0]["step"], protocol)).trace) == repr(today[0]["step"].trace)


def test_joblib(script, today, tmp_path):
    joblib.dump(today[0]["StepwiseSelector"], tmp_path / "saved")
    assert script.texts("StepwiseSelector", joblib.load(tmp_path / "saved")) == today[1]["StepwiseSelector"]


def test_a_later_format_is_refused(mtcars, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storing, "FORMAT", storing.FORMAT + 1)
        saved = pickle.dumps(rstep.lm("mpg ~ wt", mtcars))
    with pytest.raises(rstep.RStepError, match=r"a later rstep saved this result.*upgrade rstep"):
        pickle.loads(saved)


def test_a_later_release_upgrades_what_plain_pickle_loads(mtcars, monkeypatch):
    saved, met = pickle.dumps(rstep.lm("mpg ~ wt", mtcars)), []
    monkeypatch.setitem(storing.UPGRADES, storing.FORMAT, met.append)
    monkeypatch.setattr(storing, "FORMAT", storing.FORMAT + 1)
    assert pickle.loads(saved) is met[-1]


def test_copies_and_cycles(mtcars):
    fit = rstep.lm("mpg ~ wt", mtcars)
    fit.notes = [fit]
    fit.notes.append(fit.notes)
    assert copy.copy(fit).request is fit.request
    for other in (copy.deepcopy(fit), pickle.loads(pickle.dumps(fit))):
        assert other.notes[0] is other and other.notes[1] is other.notes
        assert other.request is not fit.request and other.request.function is rstep.lm
