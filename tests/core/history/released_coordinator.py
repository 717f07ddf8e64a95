"""A client written for the release, which builds ancestors itself by following two errors."""

import json
from collections import Counter
from typing import Any, TypedDict
from urllib.error import HTTPError
from urllib.request import Request, urlopen

Clock = dict[str, int]

RULES = [{"path": "/tasks", "merge": "keyed", "key": "id"}]


class Version(TypedDict):
    id: str
    clock: Clock
    document: Any


def covers(clock: Clock, other: Clock) -> bool:
    return all(clock.get(actor, 0) >= counter for actor, counter in other.items())


class Coordinator:
    def __init__(self, url: str) -> None:
        self._url = f"{url.rstrip('/')}/sites/agent-json-reconcile/call"
        self._archive: dict[str, Version] = {}
        self.settled: list[Any] = []
        """Each conflict. The first of its versions won."""
        self.errors_followed: Counter[str] = Counter()

    def keep(self, clock: Clock, document: Any) -> Version:
        """Every version is kept, because any of them may be needed as an ancestor."""
        name = _name(clock)
        return self._archive.setdefault(name, {"id": name, "clock": clock, "document": document})

    def reconcile(self, versions: list[Version]) -> Version:
        given = {version["id"]: version for version in versions}
        resolutions: list[Any] = []
        while True:
            result = self._call(versions=[*given.values()], rules=RULES, resolutions=resolutions)
            if error := result.get("error"):
                needed = self._version_asked_for(error, given)
                given[needed["id"]] = needed
            elif result["clean"]:
                return self.keep(result["clock"], result["merged"])
            else:
                self.settled += result["conflicts"]
                resolutions = [
                    {"path": conflict["path"], "version": conflict["versions"][0]["id"]}
                    for conflict in result["conflicts"]
                ]

    def _version_asked_for(self, error: Any, given: dict[str, Version]) -> Version:
        self.errors_followed[error["code"]] += 1
        if error["code"] == "shared_history":
            return self.reconcile([given[name] for name in error["reconcile_first"]])
        if error["code"] != "missing_ancestor":
            raise RuntimeError(error["message"])
        # The ancestor is the newest version that this clock covers, or else the merge of those.
        older = [v for v in self._archive.values() if covers(error["clock"], v["clock"])]
        return self.reconcile(
            [
                v
                for v in older
                if not any(o is not v and covers(o["clock"], v["clock"]) for o in older)
            ]
        )

    def _call(self, **arguments: Any) -> Any:
        headers = {"Content-Type": "application/json"}
        try:
            with urlopen(Request(self._url, json.dumps(arguments).encode(), headers)) as reply:
                return json.load(reply)
        except HTTPError as refusal:
            if refusal.code != 422:
                raise
            return json.load(refusal)


def _name(clock: Clock) -> str:
    return " ".join(f"{actor}:{counter}" for actor, counter in sorted(clock.items())) or "start"
