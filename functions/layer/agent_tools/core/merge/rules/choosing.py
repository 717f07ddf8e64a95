"""The rules that settle a conflict by choosing one of its sides."""

import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple

from agent_tools.core.merge.rule import Kind
from agent_tools.core.merge.tree import Sides, Suited, shared_type
from agent_tools.core.values import ABSENT, MaybeJson, Number

if TYPE_CHECKING:
    from datetime import datetime

# The patterns are compiled on first use, since most merges need neither.
_TIME = r"""(?aix)
    (?P<day> \d{4}-\d\d-\d\d [T ])?
    (?P<minute> \d\d:\d\d) : (?P<second> \d\d (\.\d+)?)
    (?P<offset> Z | [+-]\d\d (:?\d\d)?)?
    (?(offset) (\[ [\w/+-]+ \])? )  # a zone's name, as in RFC 9557"""
_ANY_DAY = "2000-01-01T"


class _Time(NamedTuple):
    """A time as RFC 3339 writes it. Two times of one form compare as their instants do."""

    form: tuple[bool, bool]
    """Whether it has a day, and whether it has an offset."""
    minute: "datetime"
    second: Decimal
    """The seconds are kept apart, since a datetime has neither leap seconds nor nanoseconds."""


def _read_time(text: str) -> _Time | None:
    match = re.fullmatch(_TIME, text)
    if match is None:
        return None
    from datetime import datetime  # only here, since it would slow each start of the git driver

    day, offset = match["day"], match["offset"]
    try:
        minute = datetime.fromisoformat(f"{day or _ANY_DAY}{match['minute']}{offset or ''}".upper())
    except ValueError:
        return None
    return _Time((bool(day), bool(offset)), minute, Decimal(match["second"]))


def _extreme(pick: Callable[..., str], base: MaybeJson, sides: Suited) -> str | None:
    held = shared_type(sides)
    if held is Number:
        with suppress(InvalidOperation):  # an exponent of over 18 digits
            return pick(sides, key=lambda name: Decimal(sides[name].decode()))
    return _extreme_text(pick, sides) if held is str else None


def _extreme_text(pick: Callable[..., str], texts: Suited) -> str | None:
    times = {name: time for name, text in texts.items() if (time := _read_time(text))}
    if len({time.form for time in times.values()}) > 1:
        return None
    if len(times) == len(texts):
        # Between spellings of one instant the text decides, so that the sides' order does not.
        return pick(times, key=lambda name: (times[name], texts[name]))
    # Strings of different lengths are left alone, or "1.9" would beat "1.10".
    return pick(texts, key=texts.get) if len(set(map(len, texts.values()))) == 1 else None


_VERSION = r"""(?ax)
    (?P<prefix> v | \^ | ~ | >= | )
    (?P<major> 0|[1-9]\d*)
    (?: \. (?P<minor> 0|[1-9]\d*))?
    (?: \. (?P<patch> 0|[1-9]\d*))? (?: \.[x*])*
    (?: - (?P<prerelease> [0-9A-Za-z.-]+))?
    (?: \+ [0-9A-Za-z.-]+)?"""


def _highest_version(base: MaybeJson, sides: Sides) -> str | None:
    """Of compatible upgrades, the highest. Base may be a partial version, such as `^2`."""
    versions = {
        name: v for name, side in sides.items() if (v := _read_version(side)) and v["patch"]
    }
    if len(versions) < len(sides) or len(set(map(_series, versions.values()))) > 1:
        return None
    ranks = {name: _rank(version) for name, version in versions.items()}
    # A side that went down, or stayed, may have done so to avoid the later versions. If base
    # cannot be read, nothing shows that the sides went up.
    start = _read_version(base)
    if base is not ABSENT and (start is None or min(ranks.values()) <= _rank(start)):
        return None
    top = max(ranks.values())
    winners = [name for name in ranks if ranks[name] == top]
    # Builds of one version have no order.
    return winners[0] if len({versions[name][0] for name in winners}) == 1 else None


def _read_version(value: MaybeJson) -> re.Match[str] | None:
    return re.fullmatch(_VERSION, value) if isinstance(value, str) else None


def _series(version: re.Match[str]) -> tuple[str, ...]:
    """What compatible versions share. Two ranges of one series always meet."""
    prefix, major, minor, _ = parts = version.group("prefix", "major", "minor", "patch")
    if prefix == "^" and major == minor == "0":
        return parts
    return parts[:3] if prefix == "~" or major == "0" else parts[:2]


def _rank(version: re.Match[str]) -> list[tuple[int, int, str]]:
    """The order of Semantic Versioning 2.0: numbers, then words, then a release with no suffix.

    Numbers compare by their length first, since int() refuses long ones.
    """
    parts = [part or "0" for part in version.group("major", "minor", "patch")]
    parts += version["prerelease"].split(".") if version["prerelease"] else []
    rank = [(0, len(part), part) if part.isdigit() else (1, 0, part) for part in parts]
    return rank if version["prerelease"] else [*rank, (2, 0, "")]


def _deleting(base: MaybeJson, sides: Sides) -> str | None:
    return next((name for name, side in sides.items() if side is ABSENT), None)


CHOOSING: Final[dict[Kind, Callable[[MaybeJson, Sides], str | None]]] = {
    "max": partial(_extreme, max),
    "min": partial(_extreme, min),
    "version": _highest_version,
    "delete": _deleting,
    "left": lambda base, sides: next(iter(sides)),
    "right": lambda base, sides: list(sides)[-1],
}
"""From base and the sides, each rule gives the name of the side that wins, or None if none does.

A rule is asked at every conflict on its path, so a side may hold any type, or be `ABSENT`.
"""
