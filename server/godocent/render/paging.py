"""Cuts a JSON result into pages that are each valid, with nothing lost between them.

Lists and prose flow on from page to page; short facts stand on every page. The flowing fields share
a page, so that the first one shows the beginning of each.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import msgspec

from godocent.base.errors import InvalidInput

DEFAULT_MAX_CHARS = 6000
MAX_RESPONSE_CHARS = 50_000_000
MAX_FACT_CHARS = 400
PROSE = frozenset(
    {"overview", "readme", "documentation", "definition", "code", "output", "content"}
)
# These get only the room that the other fields leave.
AFTERTHOUGHTS = frozenset({"readme", "imports", "usages", "edges"})
_PAGE_KEYS_CHARS = len(',"page":9999,"nextPage":9999')
_FOOTER_CHARS = len("\n[Continues on page=9999. Left: .]")
_NOTHING: Any = object()

Json = dict[str, Any]


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def paged(result: object, max_chars: int = DEFAULT_MAX_CHARS, page: int = 1) -> Json:
    """Return one page of a result, whose JSON text has at most `max_chars` (0: everything)."""
    limit = _limit(max_chars, page)
    rest: Json | None = msgspec.to_builtins(result)
    if page == 1 and rest is not None and _size(rest) <= limit:
        return rest
    taken: Json = {}
    for number in range(1, page + 1):
        if rest is None:
            raise _no_page(page, number - 1)
        room = limit if number == 1 and _size(rest) <= limit else limit - _PAGE_KEYS_CHARS
        taken, rest = _take_batch(rest, room) if _targets(rest) else _take(rest, room, force=True)
        if taken is _NOTHING:
            least = _size(_facts(msgspec.to_builtins(result))) + 2 * MAX_FACT_CHARS
            raise InvalidInput(
                f"max_chars {max_chars} is too small", f"Use {max(least, 2 * limit)}."
            )
    return taken | {"page": page} | ({"nextPage": page + 1} if rest is not None else {})


def text_page(text: str, max_chars: int, page: int, ends: Sequence[tuple[str, int]] = ()) -> str:
    """Return one page of plain text. `ends` tells where each target of a batch ends in it."""
    limit, start, shown = _limit(max_chars, page), 0, ""
    for number in range(1, page + 1):
        if start >= len(text) and number > 1:
            raise _no_page(page, number - 1)
        if len(text) - start <= limit:
            shown, start = text[start:], len(text)
            continue
        left = _named([target for target, end in ends if end > start + limit // 2], limit)
        room = limit - _FOOTER_CHARS - len(", ".join(left))
        if room < limit // 2:
            raise InvalidInput(f"max_chars {max_chars} is too small", f"Use {MAX_FACT_CHARS}.")
        length = _break_in(text[start : start + room], ("\n", " "), room * 3 // 4)
        shown, start = text[start : start + length].rstrip("\n"), start + length
        left = _named([target for target, end in ends if end > start], limit)
        names = f" Left: {', '.join(left)}." if len(ends) > 1 else ""
        shown += f"\n[Continues on page={number + 1}.{names}]"
    return shown


def _limit(max_chars: int, page: int) -> int:
    if max_chars < 0 or page < 1:
        raise InvalidInput("max_chars cannot be negative, and page counts from 1")
    return min(max_chars or MAX_RESPONSE_CHARS, MAX_RESPONSE_CHARS)


def _no_page(page: int, last: int) -> InvalidInput:
    return InvalidInput(f"there is no page {page}", f"The last one is page {last}.")


def _targets(result: Json) -> list[str]:
    """Return the targets of a batch; for any other result, none."""
    answers = result.get("results", ())
    return [each["target"] for each in answers if isinstance(each, dict) and "target" in each]


def _named(targets: list[str], room: int) -> list[str]:
    """Name the targets that are left, in at most a third of a page."""
    count = len(targets)
    while count and _size(targets[:count]) > room // 3:
        count -= 1
    return targets[:count] + [f"{len(targets) - count} more"] * (count < len(targets))


def _take_batch(batch: Json, room: int) -> tuple[Any, Json | None]:
    """Take whole answers, then as much of the next as fits, and name those that are left."""
    if _size(batch) <= room:
        return batch, None
    answers, targets = list(batch["results"]), _targets(batch)

    def page(taken: list[Json], done: int) -> Json:
        return batch | {"results": taken, "remaining": _named(targets[done:], room)}

    done = 0
    while done + 1 < len(answers) and _size(page(answers[: done + 1], done + 1)) <= room:
        done += 1
    left = room - _size(page(answers[:done], done)) - 1
    part, rest = _take(answers[done], left, force=True)
    if part is _NOTHING:
        taken = page(answers[:done], done) if done else _NOTHING
        return taken, batch | {"results": answers[done:]}
    later = [*filter(None, [rest]), *answers[done + 1 :]]
    return page([*answers[:done], part], done + (rest is None)), batch | {"results": later}


def _size(value: object, cap: int | None = None) -> int:
    """Return the length of a value's JSON; past `cap`, any greater number will do."""
    if cap is not None and isinstance(value, str | list | tuple) and len(value) > cap:
        return len(value)
    return len(to_json(value))


def _flows(key: str, value: object) -> bool:
    if isinstance(value, str):
        return key in PROSE or len(value) > MAX_FACT_CHARS
    if isinstance(value, list | tuple):
        return key != "notes" or _size(value) > MAX_FACT_CHARS
    return isinstance(value, dict) and _size(value) > MAX_FACT_CHARS


def _facts(value: Json) -> Json:
    """Return an object with its flowing fields empty."""
    return {
        key: (_facts(each) if isinstance(each, dict) else each[:0]) if _flows(key, each) else each
        for key, each in value.items()
    }


def _take(value: Any, room: int, force: bool) -> tuple[Any, Any]:
    """Split a value into what fits and the rest, which is None if all fits.

    A list's items are split only if `force` is set: otherwise they wait for a page with more room.
    """
    if _size(value, room) <= room:
        return value, None
    if isinstance(value, str):
        return _take_text(value, room)
    if isinstance(value, dict):
        return _take_fields(value, room, force)
    if isinstance(value, list | tuple):
        return _take_items(list(value), room, force)
    return _NOTHING, value


def _take_text(text: str, room: int) -> tuple[Any, str]:
    end = max(room - 2, 0)
    while end and (excess := _size(text[:end]) - room) > 0:
        end = max(0, end - max(1, excess // 2))
    end = _break_in(text[:end], ("\n\n", "\n", " "), end // 2)
    return text[:end] or _NOTHING, text[end:]


def _break_in(text: str, separators: Sequence[str], least: int) -> int:
    """Return the length up to the last of the best separator that leaves `least` characters."""
    cuts = ((text.rfind(each, least), each) for each in separators)
    return next((cut + len(each) for cut, each in cuts if cut > 0), len(text))


def _take_items(items: list[Any], room: int, force: bool) -> tuple[Any, list[Any]]:
    left = room - 1
    for count, item in enumerate(items):  # noqa: B007
        left -= _size(item) + 1
        if left < 0:
            break
    if count:
        return items[:count], items[count:]
    part, rest = _take(items[0], room - 2, force) if force else (_NOTHING, None)
    return (_NOTHING, items) if part is _NOTHING else ([part], [rest, *items[1:]])


def _take_fields(value: Json, room: int, force: bool) -> tuple[Any, Json]:
    taken = _facts(value)
    rest = dict(taken)
    sizes = {key: _size(each, room) for key, each in value.items() if each != taken[key]}
    room -= _size(taken)
    if room <= 0:
        return _NOTHING, value
    main = sorted((key for key in sizes if key not in AFTERTHOUGHTS), key=sizes.__getitem__)
    later = sorted(AFTERTHOUGHTS & sizes.keys(), key=sizes.__getitem__)
    rest |= {key: value[key] for key in sizes}
    empty = dict(taken)

    def fill(key: str, share: int, force: bool) -> int:
        """Give a field up to `share` more characters; return how many it used."""
        before = _size(taken[key])
        part, remainder = _take(value[key], before + share, force)
        if part is _NOTHING:
            return 0
        taken[key], rest[key] = part, empty[key] if remainder is None else remainder
        return _size(part) - before

    for index, key in enumerate(main):
        room -= fill(key, room // (len(main) - index), False)
    for key in main:  # What a field could not use goes to those before it.
        if rest[key] != empty[key]:
            room -= fill(key, room, force and taken == empty)
    for key in later:
        if room > MAX_FACT_CHARS or sizes[key] <= room or taken == empty:
            room -= fill(key, room, force and taken == empty)
    return (_NOTHING, value) if taken == empty else (taken, rest)
