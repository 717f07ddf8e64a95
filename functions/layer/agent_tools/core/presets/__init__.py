"""Presets: what is known about a format, as a file of ordinary rules in this folder."""

import json
import os
from functools import cache
from typing import Literal, TypeAlias

from agent_tools.core.merge.rule import Rule
from agent_tools.core.rule_reading import read_rule

Preset: TypeAlias = Literal["generic", "log", "notebook", "npm", "package"]


@cache
def preset_rules(preset: Preset | None) -> tuple[Rule, ...]:
    if preset is None:
        return ()
    # pathlib would add several milliseconds to each start of the git driver.
    path = os.path.join(os.path.dirname(__file__), f"{preset}.json")  # noqa: PTH118, PTH120
    with open(path, "rb") as file:  # noqa: PTH123
        return tuple(read_rule(rule)._replace(serves_many=True) for rule in json.load(file))
