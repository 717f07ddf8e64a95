"""From the merge's tree to the merged instance, and the conflicts that only its model can see."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from agent_tools.core.errors import ToolError
from agent_tools.core.merge.conflicts import Conflict
from agent_tools.core.merge.entry import Outcome
from agent_tools.core.merge.places import Place
from agent_tools.core.merge.tree import (
    Built,
    Computed,
    Key,
    Matched,
    Node,
    Path,
    Run,
    Source,
    Taken,
    Undecided,
)
from agent_tools.core.phrases import quote
from agent_tools.core.values import ABSENT, equal
from agent_tools.python.models.documents import NOTHING, Version, computed, name_of
from agent_tools.python.models.objects import (
    SETS,
    assembled,
    copied,
    field_names,
    is_record,
    is_root_model,
    members,
)
from agent_tools.python.models.validation import (
    BY_NAME,
    Fault,
    StandIns,
    Validator,
    faults_in,
    new_faults,
)
from agent_tools.python.values import refusal


class Site:
    """A place, with what each input holds there. Most never need their path."""

    def __init__(
        self, versions: Mapping[Source, Version], above: "Place | tuple[Site, Matched, Key]"
    ) -> None:
        self.versions = versions
        self.above = above

    def __getitem__(self, source: Source) -> Version:
        return self.versions.get(source, NOTHING)

    @cached_property
    def place(self) -> Place:
        if isinstance(self.above, Place):
            return self.above
        parent, matched, key = self.above
        return parent.place.enter(matched, key, parent.place.rules.rule_for([]))


class Made(NamedTuple):
    value: Any
    site: Site
    origin: Literal["taken", "mixed", "given", "holds given", "deleted", "open"]
    children: Mapping[Any, "Made"] = {}
    """Those that a path leads to, by their steps in pydantic's errors."""


class Rebuilder:
    def __init__(
        self, outcome: Outcome, root: Site, settled: Mapping[str, Run], given: Mapping[str, Any]
    ) -> None:
        """By path: how `invalid` conflicts were settled, and the values in resolutions."""
        self._tree, self._root = outcome.tree, root
        self._settled = settled
        self._given = given
        self._validator: Callable[[type], Validator] = cache(partial(Validator, StandIns()))
        self.invalid: list[Conflict] = []

    def rebuild(self) -> Any:
        """It means nothing while a conflict is open."""
        made = self._make(self._tree, self._root)
        if made.origin != "given":
            return made.value
        try:
            return type(self._root[None].value).model_validate(made.value, **BY_NAME)
        except Exception as error:
            return self._reject(made, faults_in(error)).value

    def _make(self, node: Node, site: Site) -> Made:
        if self._settled and (run := self._settled.get(site.place.path())) is not None:
            return self._settle(run, site)
        if isinstance(node, Taken):
            source = _source_of(node, site)
            return Made(ABSENT, site, "deleted") if node.value is ABSENT else _taken(source, site)
        if isinstance(node, Undecided):
            return self._settle(node.settlement, site)
        if like := [each.value for each in site.versions.values() if is_root_model(each.value)]:
            roots = {
                s: Version(_root_of(each.value), each.json) for s, each in site.versions.items()
            }
            return self._join(like[0], {"root": self._make(node, Site(roots, site.above))}, site)
        if isinstance(node, Computed):
            terms = [each.value for each in site.versions.values()]
            return Made(computed(node.value, terms), site, "mixed")
        children = list(self._children(node, site))
        return self._container(node.matched, children, site)

    def _settle(self, run: Run | None, site: Site) -> Made:
        if not run:
            return Made(ABSENT, site, "open" if run is None else "deleted")
        ((_, chosen),) = run
        if isinstance(chosen, Taken):
            return _taken(chosen.source, site)
        return _given(self._given[site.place.path()], site)

    def _children(self, node: Built, site: Site) -> Iterator[tuple[Key, Made]]:
        matched = node.matched
        held = {source: _by_key(each, matched, source) for source, each in site.versions.items()}

        def site_of(key: Key) -> Site:
            versions = {source: each[key] for source, each in held.items() if key in each}
            return Site(versions, (site, matched, key))

        for key, child in node.children():
            if key in matched.moved and not (isinstance(child, Taken) and child.value is ABSENT):
                yield key, self._make(child, self._moved(matched.moved[key], (site, matched, key)))
            elif not (isinstance(child, Undecided) and child.stretch and child.settlement):
                yield key, self._make(child, site_of(key))
            elif child.settlement[0][0] is key:  # a resolution gave the stretch's elements
                given = self._given[site_of(key).place.path()]
                yield from ((key, _given(element, site_of(key))) for element in given)
            else:
                yield from ((key, self._make(part, site_of(own))) for own, part in child.settlement)

    def _moved(self, paths: Mapping[Source, Path], above: Any) -> Site:
        versions = {source: self._root[source].at(path) for source, path in paths.items()}
        return Site(versions, above)

    def _container(self, matched: Matched, children: list[tuple[Key, Made]], site: Site) -> Made:
        json_type = list if matched.is_array else dict
        inputs = [each.value for each in site.versions.values() if isinstance(each.json, json_type)]
        if len({dict if isinstance(each, dict) else type(each) for each in inputs}) > 1:
            raise _unseen_change(site)
        if not matched.is_array:
            return self._join(inputs[0], _with_real_keys(children, inputs, site), site)
        kept = [(key, made) for key, made in children if made.origin != "deleted"]
        array = self._join(inputs[0], dict(enumerate(made for _, made in kept)), site)
        # No path leads to a new element, nor to a set's.
        named = {index: made for index, (key, made) in enumerate(kept) if key in matched.base}
        return array._replace(children={} if isinstance(inputs[0], SETS) else named)

    def _join(self, like: Any, children: Mapping[Any, Made], site: Site) -> Made:
        origins = {child.origin for child in children.values()}
        if "open" in origins:
            return Made(ABSENT, site, "open")
        values = {
            step: child.value for step, child in children.items() if child.origin != "deleted"
        }
        if is_record(like):
            return self._validated(Made(assembled(like, values), site, "mixed", children))
        value = assembled(like, values if isinstance(like, dict) else [*values.values()])
        is_raw = not origins.isdisjoint(("given", "holds given"))
        return Made(value, site, "holds given" if is_raw else "mixed", children)

    def _validated(self, made: Made) -> Made:
        kind, children = type(made.value), made.children
        inputs = [each.value for each in made.site.versions.values() if type(each.value) is kind]
        validator = self._validator(kind)
        raw = {name for name, child in children.items() if "given" in child.origin}
        values, faults = validator.fields(made.value, raw)
        if faults:
            of_inputs = (validator.fields(each).faults for each in inputs)
            excused = [[f for f in each if f.place[0] not in raw] for each in of_inputs]
            faults = new_faults(faults, excused)
        final = members(made.value)
        for name in field_names(kind) or ():
            if name not in final and all(name in members(each) for each in inputs):
                faults.append(Fault((name,), "missing", f"The field {name} cannot be deleted"))

        for name, value in values.items():
            if children[name].origin == "taken" or (name not in raw and value == final[name]):
                continue
            # A validator that leaves the inputs as they are, as sorting does, is safe to repeat.
            if children[name].origin == "given" or all(
                validator.fields(each).values.get(name, ABSENT) == members(each).get(name, ABSENT)
                for each in inputs
            ):
                final[name] = value
            elif name in raw:
                path = quote(children[name].site.place.path())
                message = f"To validate a value for a part of {path} would change the rest."
                raise refusal(("resolutions",), f"{message} Take a side.")
        record = assembled(made.value, final)
        if isinstance(record, BaseModel):
            set_by_any = raw.union(*(each.model_fields_set for each in inputs))
            record.model_fields_set.update(set_by_any & final.keys())
        faults = faults or validator.whole(record, inputs)
        return self._reject(made, faults) if faults else Made(record, made.site, "mixed")

    def _reject(self, made: Made, faults: Sequence[Fault]) -> Made:
        reasons: dict[Site, list[str]] = {}
        for fault in faults:
            reasons.setdefault(_site_of(fault, made), []).append(f"{fault.reason.rstrip('.')}.")
        for site, found in reasons.items():
            sides = {name: site[name].json for name in ("left", "right")}
            reason = " ".join(dict.fromkeys(found))
            self.invalid.append(Conflict(site.place, site[None].json, sides, None, reason))
        return Made(ABSENT, made.site, "open")


def _source_of(node: Taken, site: Site) -> Source:
    """A side may have changed a value without changing its JSON, as from a list to a tuple."""
    base, chosen = site[None], site[node.source]
    if site["left"].value == site["right"].value == chosen.value:
        return node.source
    unseen = [
        name
        for name, side in site.versions.items()
        if name not in (None, node.source)
        and side.value not in (base.value, chosen.value)
        and (equal(side.json, base.json) or equal(side.json, chosen.json))
    ]
    if len(unseen) > 1 or (unseen and chosen.value != base.value):
        raise _unseen_change(site)
    return unseen[0] if unseen else node.source


def _unseen_change(site: Site) -> ToolError:
    message = "The versions hold values or keys here that look alike but differ in type or form"
    return refusal(("base", *site.place.tokens()), f"{message}, so they cannot be merged.")


def _taken(source: Source, site: Site) -> Made:
    return Made(copied(site[source].value), site, "taken" if source in site.versions else "deleted")


def _given(value: Any, site: Site) -> Made:
    """A value that an input holds has been validated once already."""
    for source, version in site.versions.items():
        if type(version.value) is type(value) and version.value == value:
            return _taken(source, site)
    return Made(copied(value), site, "given")


def _root_of(value: Any) -> Any:
    return value.root if is_root_model(value) else value


def _by_key(version: Version, matched: Matched, source: Source) -> dict[Key, Version]:
    if not isinstance(version.json, list if matched.is_array else dict):
        return {}
    if not matched.is_array:
        return version.children
    return dict(zip(matched.version(source), version.children.values(), strict=True))


def _with_real_keys(
    children: list[tuple[Key, Made]], inputs: list[Any], site: Site
) -> dict[Any, Made]:
    """In place of their names. Keys and names may disagree, as with 1 and "1", or 1 and 1.0."""
    named = {(name_of(key), key) for each in inputs if isinstance(each, dict) for key in each}
    keys = dict(named)
    if not len(named) == len(keys) == len({*keys.values()}):
        raise _unseen_change(site)
    return {keys.get(name, name): made for name, made in children}


def _site_of(fault: Fault, made: Made) -> Site:
    """The place that pydantic names, as far as the merge went into it."""
    for step in fault.place:
        if step not in made.children:
            break
        made = made.children[step]
    return made.site
