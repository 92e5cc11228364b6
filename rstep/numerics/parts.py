"""Observations in parts. Data in memory are one part and a Dask frame is many; no search can tell which."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

_Part = TypeVar("_Part", covariant=True)
_T = TypeVar("_T")


class Parts(Protocol[_Part]):
    @property
    def in_memory(self) -> bool: ...

    def derived(self, function: Callable[[_Part], _T]) -> "Parts[_T]":
        """Return the parts that the function makes of these."""

    def total(self, function: Callable[[_Part], _T]) -> _T:
        """Return the sum of the function's results for all parts, as `added` makes it, in one pass over the rows."""


@dataclass(frozen=True)
class Whole(Parts[_Part]):
    part: _Part
    in_memory = True

    def derived(self, function: Callable[[_Part], _T]) -> Parts[_T]:
        return Whole(function(self.part))

    def total(self, function: Callable[[_Part], _T]) -> _T:
        return function(self.part)


def added(first: Any, second: Any) -> Any:
    """Add two results. Lists, dicts and named tuples add up entry by entry, sets unite, and None is nothing."""
    if first is None or second is None:
        return second if first is None else first
    if isinstance(first, list):
        return [added(a, b) for a, b in zip(first, second, strict=True)]
    if isinstance(first, dict):
        return {key: added(first.get(key), second.get(key)) for key in first | second}
    if hasattr(first, "_fields"):
        return type(first)(*map(added, first, second))
    return first | second if isinstance(first, frozenset) else first + second


@dataclass(frozen=True)
class Same(Generic[_T]):
    """A value on which all parts agree."""

    first: _T

    def __add__(self, other: Self) -> Self:
        return self


@dataclass(frozen=True)
class Extent:
    """The least and the greatest of some values. Adding two gives the extent of both."""

    low: Any
    high: Any

    @classmethod
    def of(cls, values: np.ndarray, axis: int | None = None) -> Self:
        return cls(values.min(axis, initial=np.inf), values.max(axis, initial=-np.inf))

    def __add__(self, other: Self) -> "Extent":
        return Extent(np.minimum(self.low, other.low), np.maximum(self.high, other.high))


def advance(tasks: Sequence[Generator[Any, Any, _T]], answer: Callable[[list[Any]], Sequence[Any]]) -> list[_T]:
    """Run tasks that yield questions about the rows, with one call of `answer` for each round of questions."""
    results: list[Any] = [None] * len(tasks)
    answers: dict[int, Any] = dict.fromkeys(range(len(tasks)))
    while answers:
        questions = {}
        for i, reply in answers.items():
            try:
                questions[i] = tasks[i].send(reply)
            except StopIteration as stop:
                results[i] = stop.value
        answers = dict(zip(questions, answer(list(questions.values())), strict=True)) if questions else {}
    return results


def finish(task: Generator[Any, Any, _T], answer: Callable[[Any], Any]) -> _T:
    """Run one task that yields questions about the rows, and answer each as it comes."""
    reply = None
    while True:
        try:
            question = task.send(reply)
        except StopIteration as stop:
            return stop.value
        reply = answer(question)


def _each(function: Callable[[Any, Any], _T], questions: Sequence[Any], part: Any) -> list[_T]:
    return [function(part, question) for question in questions]


def for_each(parts: Parts[Any], function: Callable[[Any, Any], _T], questions: Sequence[Any]) -> list[_T]:
    """Return the total of `function(part, question)` for every question, in one pass."""
    return parts.total(partial(_each, function, questions)) if questions else []
