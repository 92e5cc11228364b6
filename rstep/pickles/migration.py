"""Opening what earlier releases saved. Nothing here fits a model or reads Dask data.

rstep 0.1 wrote format 1: Python's own pickles of its objects, which name modules that have since moved.
"""

import os
import pickle
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import IO, Any, ClassVar

import pandas as pd

from rstep.by_columns.input import ArrayInput, FormulaInput
from rstep.design.evaluate import Evaluator
from rstep.design.learnt import Learnt
from rstep.design.observations import Observations
from rstep.design.partitioned.learning import Learner
from rstep.design.partitioned.observations import PartitionedObservations
from rstep.errors import collected_warnings
from rstep.formulas.coding import CodedTerm
from rstep.language.parser import parse
from rstep.models.glm.fit import GeneralizedFit
from rstep.models.glm.fitter import has_starting_values
from rstep.models.lm.several_responses import MultipleLinearModel
from rstep.models.lm.summary import LinearSummary
from rstep.models.model import Model
from rstep.models.negative_binomial.model import NegativeBinomialSummary
from rstep.models.searchable import SearchRecord
from rstep.numerics.families import binomial, poisson
from rstep.numerics.glm_restart import Anchor
from rstep.penalised.data import PenalisedData
from rstep.printing.results import NumberedVector, TextMatrix, size_index
from rstep.stepwise.driver import MoveTable
from rstep.stepwise.trace import Trace
from rstep.storing import BY_NAME, DEFERRED, FORMAT, UPGRADES, restore, upgrade
from rstep.subsets.all_subsets import AllSubsets
from rstep.subsets.bestglm.result import BestGlm, QTable, SubsetsTable
from rstep.subsets.leaps import Leaps
from rstep.subsets.regsubsets_result import RankedTable, SubsetSummary, _RankedTextMatrix
from rstep.vectors.conversion import to_vector
from rstep.vectors.r_attributes import with_contrasts_on_levels


def read_pickle(path: str | os.PathLike[str] | IO[bytes]) -> Any:
    """Read what any release of rstep pickled, much as R's `readRDS` reads a saved fit.

    A pickle runs code, so open only your own.

    Args:
        path: A path or a binary file object.

    Returns:
        The saved object.

    Examples:
        >>> pd.to_pickle(lm("mpg ~ wt", mtcars), "fit.pickle")
        >>> formula(read_pickle("fit.pickle"))
        mpg ~ wt
    """
    if isinstance(path, str | os.PathLike):
        with open(path, "rb") as file:
            return read_pickle(file)
    reader = _Reader(path)
    saved = reader.load()
    if not reader.has_format:
        with collected_warnings():  # They were given when the results were made.
            for part in reader.built:
                upgrade(part, 1)
    return saved


class _Reader(pickle._Unpickler):
    """Python's unpickler, which unlike that in C can tell which objects it has built: parts first, then wholes."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.built: list[Any] = []
        self.has_format = False

    def find_class(self, module: str, name: str) -> Any:
        self.has_format |= (module, name) == ("rstep", "restore")
        if module.startswith("rstep.") and (name in BY_NAME or name in DEFERRED):
            return restore(FORMAT, name)
        return super().find_class(module, name)

    def _build(self: Any) -> None:
        self.load_build()
        self.built.append(self.stack[-1])

    dispatch: ClassVar = {**pickle._Unpickler.dispatch, pickle.BUILD[0]: _build}


def _from_format_1(part: Any) -> None:
    if isinstance(part, pd.DataFrame | pd.Series):
        _upgrade_table(part)
    if not any(BY_NAME.get(kind.__name__) is kind for kind in type(part).__mro__) or not hasattr(part, "__dict__"):
        return
    state = vars(part)
    for field in fields(part) if is_dataclass(part) else ():
        if field.name not in state:
            state[field.name] = field.default if field.default_factory is MISSING else field.default_factory()
    if isinstance(part, Model) and "trace" in state:
        part.search_record = SearchRecord.__new__(SearchRecord)
        vars(part.search_record).update({name: state.pop(name, None) for name in ("anova", "keep", "path", "trace")})
    if isinstance(part, Observations):
        state.pop("_dated_columns", None)
    if type(part).__name__ in ("StepwiseSelector", "BestSubsetSelector"):  # By name, as they need scikit-learn
        state["force_in"] = None
    match part:
        case Evaluator():
            states = {parse(label): learnt for label, learnt in state["states"].items() if learnt}
            state.update(_variables=state.pop("_values"), values={}, states={}, learnt=Learnt(states=states))
        case Learner():
            _upgrade_learner(part, state.pop("lessons"))
        case PartitionedObservations():
            part.evaluator = Evaluator(part.spec.environment, part._learner.learnt)
        case GeneralizedFit():
            _upgrade_glm(part)
        case MultipleLinearModel():
            del state["formula"], state["call"]
            part.nobs = part.response_fits[0].nobs
        case LinearSummary():
            del state["residuals"], state["weights"]
        case Trace():
            renamed = state.pop("_renamed")
            part._events = [
                replace(e, columns=renamed(e.columns)) if isinstance(e, MoveTable) else e for e in part._events
            ]
        case ArrayInput():
            part.are_named = state.pop("_named")
        case Leaps():
            part._search = None
        case BestGlm():
            _upgrade_bestglm(part)
        case SubsetSummary() if part.outmat is not None:
            kind, cells = (_RankedTextMatrix, object) if isinstance(part.outmat, TextMatrix) else (RankedTable, bool)
            part.outmat = part._parts["outmat"] = kind(part.outmat.set_axis(size_index(part.which.index)), dtype=cells)


def _upgrade_table(table: Any) -> None:
    """Upgrade a frame or series in place, since other objects hold it."""
    if isinstance(table, NumberedVector) and table.name is None:
        table.name = ""
    frame = table.to_frame() if table.ndim == 1 else table
    if (moved := with_contrasts_on_levels(frame)) is not frame:
        table.__setstate__((moved.iloc[:, 0] if table.ndim == 1 else moved).__getstate__())
        table.attrs = moved.attrs


def _upgrade_learner(learner: Learner, lessons: dict[Any, Any]) -> None:
    learner.learnt = learnt = Learnt()
    for node, lesson in lessons.items():  # Inner calls come first.
        if isinstance(lesson, pd.CategoricalDtype):
            learnt.forms[node] = to_vector(pd.Categorical([], dtype=lesson), node.name)
        elif isinstance(lesson, pd.DataFrame):
            learner.learn_from_witnesses(node, lesson)
        elif isinstance(lesson, dict):
            learnt.states[node] = lesson
        else:
            learnt.constants[node] = lesson


def _upgrade_glm(fit: GeneralizedFit) -> None:
    fit.tolerance, fit.has_unit_dispersion = fit._control.tolerance, type(fit.family) in (binomial, poisson)
    fit.is_least_squares = (fit.family.family, fit.family.link) == ("gaussian", "identity")
    fit.anchor = None
    if fit.frame.in_memory and has_starting_values(fit.frame, fit._start):
        fit.anchor = Anchor.of(fit.submodels(), fit.record.estimate, fit.design.names)


def _upgrade_bestglm(result: Any) -> None:
    labels = [str(label) for label in result.Subsets.index]
    sizes = [int(label.rstrip("* ")) for label in labels]
    chosen = next((size for size, label in zip(sizes, labels, strict=True) if "*" in label), -1)
    columns = [(name, column.to_numpy()) for name, column in result.Subsets.items()]
    result.Subsets = result._parts["Subsets"] = SubsetsTable.of(sizes, columns, chosen)
    if isinstance(table := result.qTable, pd.DataFrame):
        result.qTable = result._parts["qTable"] = QTable(table.set_axis(size_index(table["k"].astype(int))))


def _mass_names(columns: dict[str, Any]) -> dict[str, Any]:
    names = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"} | ({"F value": "F Value"} if "RSS" in columns else {})
    return {names.get(name, name): column for name, column in columns.items()}


def _from_format_2(part: Any) -> None:
    """Add the place for a Cox lasso's times, and let each model that a search holds know that it was chosen."""
    chosen = []
    if isinstance(part, PenalisedData):
        vars(part)["survival"] = None
    elif isinstance(part, BestGlm):
        chosen = [part.BestModel]
    elif isinstance(part, AllSubsets):
        chosen = list(part.best.values())
    elif type(part).__name__ == "BestSubsetSelector" and hasattr(part, "model_"):
        chosen = [part.model_]
    for model in chosen:
        model.is_choice = True


UPGRADES.update({1: _from_format_1, 2: _from_format_2})
# Names that pickles hold, and the code no longer has
BY_NAME.update(
    ArrayColumns=ArrayInput,
    Block=CodedTerm,
    FormulaColumns=FormulaInput,
    Weighed=MoveTable,
    _Summary=NegativeBinomialSummary,
    mass_names=_mass_names,
)
