"""The flags that give rules: on a command line, or in git's setting for the driver."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from agent_tools.core import pointers
from agent_tools.core.merge.rule import Rule
from agent_tools.files.rules import FileRule


def rules_from(options: Namespace) -> list[FileRule]:
    """Those of --keyed and --set, and then those of --rules."""
    rules = [FileRule(rule) for rule in options.array_rules]
    if options.rules is None:
        return rules

    # Imported only here, because pydantic would triple the start-up time of a plain merge.
    from agent_tools.files.rules_file import read_rules

    return rules + read_rules(options.rules)


def add_rule_flags(parser: ArgumentParser) -> None:
    """--keyed and --set fill one list, because the first rule that matches applies."""
    parser.set_defaults(array_rules=[])
    parser.add_argument(
        "--keyed",
        dest="array_rules",
        action="append",
        type=_keyed_rule,
        metavar="PATH=KEY",
        help="merge the objects in the array at PATH by their KEY member, like /tasks=id",
    )
    parser.add_argument(
        "--set",
        dest="array_rules",
        action="append",
        type=_rule,
        metavar="PATH",
        help="merge the array at PATH as a set of scalars, like '/tasks/*/labels'",
    )
    parser.add_argument(
        "--rules", metavar="FILE", help="a JSON array of rules, tried after --keyed and --set"
    )


def _keyed_rule(flag: str) -> Rule:
    path, equals, key = flag.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{flag!r} is not PATH=KEY, like /tasks=id")
    return _rule(path, key)


def _rule(path: str, key: str | None = None) -> Rule:
    try:
        pointers.split(path)
    except pointers.PointerError as error:
        raise ArgumentTypeError(error.message) from None
    return Rule(path, "set" if key is None else "keyed", key)
