"""Finding the page that defines a utility class, such as `md:-mt-4`."""

from __future__ import annotations

import re

PLACEHOLDER = re.compile(r"<([\w-]+)>")
NUMBER = re.compile(r"(?<![^-/])\d+(?:\.\d+)?(?=$|[-/%])")
NUMERIC = {"number": "#", "angle": "#", "fraction": "#/#", "ratio": "#/#", "percentage": "#%"}
CLASS_WEIGHT, PLAIN_CLASS_WEIGHT = 3.0, 0.3  # "px-6" is a class; "flex" in a sentence may not be.


def class_terms(pattern: str) -> list[str]:
    """Index a row of an API table, such as `-mt-<number>`, by its shape and by its family."""
    shape = _brackets_emptied(pattern.lower())
    shape = PLACEHOLDER.sub(lambda found: NUMERIC.get(found[1], "*"), shape)
    family = shape.lstrip("-").rpartition("-")[0]
    return [f".{shape}", f".{family}-"] if family else [f".{shape}"]


def class_guesses(word: str) -> list[str]:
    """The terms of rows that could define a class such as `md:-mt-4`, most exact first."""
    name = _brackets_emptied(word.lower()).rpartition(":")[2].strip("!")
    bare = name.partition("/")[0]  # Less a modifier, as in bg-black/50.
    if "-" not in name:
        return [f".{name}", f".{name}-"]
    guesses = [name, NUMBER.sub("#", name), bare, NUMBER.sub("#", bare), f"{bare.rstrip('-*')}-"]
    parts = bare.split("-")
    families = ["-".join(parts[:count]) for count in range(len(parts) - 1, 0, -1)]
    guesses += (f"{family}-*" for family in families)
    return [f".{guess}" for guess in dict.fromkeys(guesses)]


def class_weight(guesses: list[str], words: int) -> float:
    """Say what it counts for that a page defines one of a query's so many words."""
    return CLASS_WEIGHT if "-" in guesses[0] or words == 1 else PLAIN_CLASS_WEIGHT


def _brackets_emptied(name: str) -> str:
    return re.sub(r"\([^()]*+\)", "()", re.sub(r"\[[^][]*+\]", "[]", name))
