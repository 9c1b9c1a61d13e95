"""The answer of a type relation, which may be that it cannot be told."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum


class Answer(Enum):
    """Only YES is true, so ask `is NO` before calling anything wrong."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"  # Some type that decides it could not be read.

    def __bool__(self) -> bool:
        return self is YES


YES, NO, UNKNOWN = Answer.YES, Answer.NO, Answer.UNKNOWN


def known(truth: object) -> Answer:
    return YES if truth else NO


def every(answers: Iterable[Answer]) -> Answer:
    outcome = YES
    for answer in answers:
        if answer is NO:
            return NO
        if answer is UNKNOWN:
            outcome = UNKNOWN
    return outcome


def some(answers: Iterable[Answer]) -> Answer:
    outcome = NO
    for answer in answers:
        if answer is YES:
            return YES
        if answer is UNKNOWN:
            outcome = UNKNOWN
    return outcome
