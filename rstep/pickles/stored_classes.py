"""The classes and functions that a pickle may hold, apart from exports and results that print as in R.

A class is listed with its subclasses. One in a module that loads late has `@stored`, and a line in DEFERRED.
"""

from collections.abc import Iterable
from typing import Any

from rstep.averaging.estimator import Estimator
from rstep.averaging.ranking import Dredged, Listed, Ranking
from rstep.base.core.contrast_matrices import Contrasts
from rstep.by_columns.input import ColumnInput
from rstep.design.dask.checksums import RowSample
from rstep.design.dask.partitions import Partitions, SameRows, _History
from rstep.design.environment import DataSpec, Environment
from rstep.design.evaluate import Evaluator
from rstep.design.frame import ModelFrame, Tally
from rstep.design.learnt import Learnt
from rstep.design.matrix import Design
from rstep.design.new_data import _read_rows
from rstep.design.observations import Observations
from rstep.design.partitioned.census import Fingerprint, Labels, VariableCensus
from rstep.design.partitioned.learning import Learner
from rstep.design.spellings import typed_for_adopted
from rstep.formulas.algebra import Variable
from rstep.formulas.coding import CodedTerm
from rstep.formulas.terms import Bar, Term, Terms
from rstep.language.syntax import Argument, Call, Chain, Constant, Dot, Index, Name, Parentheses, Unary
from rstep.models.categorical.newton import Maximum
from rstep.models.glm.fit import _print_iteration
from rstep.models.glm.fitter import GlmRecord
from rstep.models.likelihood import ExtractedAIC
from rstep.models.lm.lm import build_linear
from rstep.models.many_fits import ManyFits
from rstep.models.mixed.fit import MixedEstimate
from rstep.models.mixed.optimiser import Convergence
from rstep.models.mixed.structure import RandomTerm, Structure
from rstep.models.origins import Origin
from rstep.models.protocol import Selectable
from rstep.models.request import Request
from rstep.models.searchable import SearchRecord, UsersModel
from rstep.models.submodels import Submodels
from rstep.numerics.families import Response
from rstep.numerics.glm_problem import GlmProblem
from rstep.numerics.glm_restart import Anchor
from rstep.numerics.glm_rows import Point
from rstep.numerics.irls import Control, Estimate
from rstep.numerics.least_squares import Solution
from rstep.numerics.links import Link, link_named
from rstep.numerics.parts import Extent, Same
from rstep.numerics.row_numbers import RowNumbers
from rstep.penalised.cox.response import Survival
from rstep.penalised.data import PenalisedData, Standardised
from rstep.penalised.penalties import Path, PathSettings
from rstep.pls.components import Components
from rstep.printing.reports import Reportable
from rstep.printing.results import Strings
from rstep.publishing.table_lines import RatioColumn, RatioFigures, RatioLine
from rstep.resampling.cross_validation import _Pair
from rstep.settings import Settings
from rstep.stepwise.driver import Move, MoveTable
from rstep.stepwise.trace import Trace
from rstep.storing import DEFERRED, store_subclasses, stored
from rstep.subsets.bestglm.result import _Missing
from rstep.subsets.search.likelihood import Scored
from rstep.survival.steps import Steps
from rstep.vectors.times import Clock
from rstep.vectors.values import Factor, Numbers, Text

_PARTS: list[Any] = [
    # Formulas
    Argument, Call, Chain, Constant, Dot, Index, Name, Parentheses, Unary, Variable, Term, Terms, Bar, CodedTerm,
    # Data
    Clock, Numbers, Text, Factor, Contrasts, Settings, Environment, DataSpec, Evaluator, Learnt, Observations,
    ModelFrame, Tally, Design, Partitions, _History, RowSample, SameRows, Learner, Fingerprint, Labels, VariableCensus,
    Same, Extent,
    # Fits
    Request, Origin, SearchRecord, Solution, Control, Estimate, GlmProblem, GlmRecord, Point, Response, Link, Anchor,
    RowNumbers, Maximum, MixedEstimate, Convergence, RandomTerm, Structure,
    # Searches and what they give
    Trace, Move, MoveTable, ColumnInput, Scored, Path, PathSettings, PenalisedData, Standardised, Strings, ExtractedAIC,
    _Missing, _Pair, Survival,
    Ranking, Dredged, Listed, Estimator, ManyFits, Submodels, UsersModel, Components, Steps,
    RatioColumn, RatioFigures, RatioLine,
    # Functions that results hold
    _read_rows, build_linear, link_named, typed_for_adopted, _print_iteration,
]  # fmt: skip
DEFERRED.update(
    TrainedModel="rstep.caret.result",
    Scaling="rstep.caret.rows",
    defaultSummary="rstep.caret.measures",
    twoClassSummary="rstep.caret.measures",
    ConfusionMatrix="rstep.caret.confusion",
    ResampledConfusion="rstep.caret.confusion",
    ResampledMeasures="rstep.caret.comparing",
    ResamplesSummary="rstep.caret.comparing",
    Report="rstep.verification.report",
    Difference="rstep.verification.report",
    HypothesisTest="rstep.base.stats.htest",
    Interval="rstep.base.stats.htest",
    ScaledMatrix="rstep.base.core.columnwise",
    FlatTable="rstep.base.core.many_ways",
    Unquoted="rstep.base.core.output",
    GroupResults="rstep.base.stats.grouping",
    ListOfGroupResults="rstep.base.stats.grouping",
    EigenDecomposition="rstep.base.stats.decompositions",
    Bootstrap="rstep.base.packages.boot",
    LatexTable="rstep.base.packages.knitr",
    MarkdownTable="rstep.base.packages.knitr",
    MatrixOfLists="rstep.base.core.special_matrices",
    Source="rstep.design.materializer",
    SelectionClassifier="rstep.ecosystem.estimators",
    SelectionRegressor="rstep.ecosystem.estimators",
    StepwiseSelector="rstep.ecosystem.selectors",
    BestSubsetSelector="rstep.ecosystem.selectors",
)


def declare_stored(exports: Iterable[Any]) -> None:
    """Let pickles hold the exports, every result that prints as in R, and the parts that are listed here."""
    store_subclasses(Reportable)
    for thing in (*exports, *_PARTS):
        is_error = isinstance(thing, type) and issubclass(thing, Exception)
        if not is_error and thing is not Selectable:
            stored(thing)
