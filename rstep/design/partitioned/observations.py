"""The observations and model frames of a Dask frame. They know all about the rows, but hold none."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from rstep.design.dask.partitions import Partitions
from rstep.design.environment import DataSpec
from rstep.design.evaluate import Evaluator
from rstep.design.frame import Levels, ModelFrame, check_column, is_numeric, needs_memory, plain_name
from rstep.design.observations import Observations
from rstep.design.partitioned.census import Census, Fingerprint, Labels, VariableCensus, take_census
from rstep.design.partitioned.learning import Learner
from rstep.errors import DataError, quoted
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.language.syntax import Name
from rstep.vectors.other_frames import is_dask
from rstep.vectors.values import MAX_LEVELS, Factor, Numbers, Text, Vector, sorted_as_r, too_many_levels


def _no_rows(*_: Any) -> NoReturn:
    raise needs_memory()


class PartitionedObservations(Observations):
    index = chosen_rows = per_row = property(_no_rows)

    def __init__(self, spec: DataSpec) -> None:
        super().__init__(spec)
        partitions, meta = spec.environment.partitions, spec.environment.data
        assert partitions is not None and meta is not None
        arguments = {**spec.per_row, **({} if spec.subset is None else {"subset": spec.subset})}
        for name, given in arguments.items():
            if is_dask(given):
                column = f"({name})"
                while column in meta:
                    column += "."
                partitions, meta = partitions.with_series(column, given), meta.assign(**{column: given._meta})
                arguments[name] = Variable(name, Name(column))
            elif not isinstance(given, Variable):
                raise DataError(
                    f"with a Dask frame, '{name}' cannot be an array in memory: give an R expression of the columns "
                    "as a string, or a Dask Series"
                )
        self._arguments: list[Variable] = list(arguments.values())
        environment = replace(spec.environment, data=meta, partitions=None)
        self._part_spec = replace(
            spec, environment=environment, subset=arguments.pop("subset", None), per_row=arguments
        )
        self._learner = Learner(environment, partitions)
        self.evaluator = Evaluator(spec.environment, self._learner.learnt)
        self._learner.learn(self._arguments)
        self._learnt: dict[str, Variable] = {}
        self._surveyed: dict[str, VariableCensus] = {}
        self._by_holes: dict[frozenset[Fingerprint], PartitionedFrame] = {}
        self._by_rows: dict[Fingerprint, PartitionedFrame] = {}

    def expect(self, terms: Terms) -> None:
        self._learn(terms.variables)

    def _learn(self, variables: Iterable[Variable]) -> None:
        if new := {variable.label: variable for variable in variables if variable.label not in self._learnt}:
            self._learner.learn(new.values())
            self._learnt |= new

    def frame(self, terms: Terms) -> ModelFrame:
        frame = self._frame(terms.variables).checked()
        if terms.response:
            frame.shape(terms.response)  # Its levels decide what counts as failure in each partition.
        return frame

    def _frame(self, variables: Sequence[Variable]) -> "PartitionedFrame":
        self._learn(variables)
        if all(v.label in self._surveyed for v in variables) and self._holes(variables) in self._by_holes:
            return self._by_holes[self._holes(variables)]
        census = self.survey(variables)
        holed = [variable for variable in variables if self._surveyed[variable.label].holes.value]
        frame = self._by_rows.setdefault(census.incomplete, PartitionedFrame(self, holed, census))
        frame.note_labels(census)
        self._by_holes[self._holes(variables)] = frame
        return frame

    def _holes(self, variables: Iterable[Variable]) -> frozenset[Fingerprint]:
        return frozenset(holes for v in variables if (holes := self._surveyed[v.label].holes).value)

    def survey(self, required: Sequence[Variable]) -> Census:
        """Take a census of every variable met so far, in one pass."""
        census = self.parts().total(partial(take_census, list(self._learnt.values()), required))
        if census is None:
            raise DataError("0 (non-NA) cases: the data have no rows")
        self._surveyed = census.variables
        return census

    def parts(self) -> Partitions:
        """Return each partition as observations in memory."""
        nodes = [variable.node for variable in (*self._learnt.values(), *self._arguments)]
        return self._learner.evaluators(nodes).derived(partial(_part, self._part_spec))

    def incomplete_variables(self, variables: Iterable[Variable], frame: ModelFrame) -> list[str]:
        assert isinstance(frame, PartitionedFrame)
        self._frame(variables := list(variables))
        holed = [variable for variable in variables if self._surveyed[variable.label].holes.value]
        return [plain_name(variable) for variable in holed if self._frame([*frame.required, variable]) is not frame]

    def sample(self, variable: Variable) -> Vector:
        """Return the variable on one row."""
        found = self._surveyed[variable.label]
        samples = [sample.first for sample in (found.samples or found.blanks).values()]
        if len(samples) > 1:
            raise DataError(f"{quoted([variable.label])} has not the same type in all partitions: set it with astype")
        return samples[0]


def _part(spec: DataSpec, evaluator: Evaluator) -> Observations:
    if spec.subset is not None and getattr(evaluator.variable(spec.subset), "kind", None) != "logical":
        raise DataError("with a Dask frame, 'subset' must be TRUE or FALSE for each row: positions are not known")
    return Observations(replace(spec, environment=evaluator.environment), evaluator)


class PartitionedFrame(ModelFrame):
    """The rows on which the `required` variables are complete."""

    in_memory = False
    observations: PartitionedObservations
    index = weights = rows = chosen = incomplete = property(_no_rows)
    value = argument = predictor = _no_rows  # type: ignore[assignment]

    def __init__(self, observations: PartitionedObservations, required: Sequence[Variable], census: Census) -> None:
        self.observations, self.required, self.tally = observations, required, census.tally
        self.levels: dict[str, tuple[str, ...]] = {}
        self.spoilers = sorted(census.spoilers)
        self._labels: dict[str, Labels] = {}
        self._shapes, self._contrasts = {}, {}

    def note_labels(self, census: Census) -> None:
        self._labels = {label: found.labels for label, found in census.variables.items()}

    def _shape(self, variable: Variable) -> Numbers | Factor:
        value = self.observations.sample(variable)
        if isinstance(value, Numbers):
            return value if is_numeric(value) else self._as_factor(variable, value)
        if variable.label not in self._labels:
            self.note_labels(self.observations.survey(self.required))
        used = self._labels[variable.label].found
        if len(used) > MAX_LEVELS:
            raise too_many_levels(quoted([variable.label]))
        check_column(variable, sorted(used), value)
        if isinstance(value, Text):
            self.levels[variable.label] = tuple(sorted_as_r(used))
            return self._as_factor(variable, value)
        dropping = self.observations.spec.drop_unused_levels
        self.levels[variable.label] = tuple(level for level in value.levels if level in used or not dropping)
        return self._in_use(variable, value)

    def parts(self, even_empty: bool = False) -> Partitions:
        """Return each partition's frame, with the levels of the variables whose `shape` has been asked for."""
        return self.observations.parts().derived(partial(_frame_part, self.required, dict(self.levels), even_empty))


def _frame_part(
    required: Sequence[Variable], levels: Levels, even_empty: bool, part: Observations
) -> ModelFrame | None:
    frame = part.unchecked_frame(required, levels)
    return frame if even_empty or len(frame.rows) else None
