"""The command line's grammar and help: one table of commands, each with its arguments."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from operator import methodcaller
from typing import Any, NamedTuple, NoReturn, TypeAlias, get_args

from agent_tools import __version__
from agent_tools.cli.printing import CommandError, show
from agent_tools.core.errors import ToolError
from agent_tools.core.merge.settling import Resolution
from agent_tools.core.presets import Preset
from agent_tools.core.text.reading import read_text
from agent_tools.files.rules import add_rule_flags, add_syntax_flag

_Argument: TypeAlias = Callable[[ArgumentParser], object]
"""A function that adds an argument, or several, to a command's parser."""

_EPILOG = """\
A file argument may be - for standard input.
The exit status is 0 for yes, 2 for an error, and 1 for no: a merge had
conflicts, the files differ, or a lookup, patch or smoke test failed."""

_BY_HAND = """\
To set it up in a repository:
  agent-tools git-setup
Or, for the bare driver, by hand:
  git config merge.agent-tools.driver 'agent-tools git-merge %O %A %B --path=%P'
  echo '*.json merge=agent-tools' >> .gitattributes"""


class Command(NamedTuple):
    name: str
    function: str
    """The function that runs it, as `module:name` in `cli.commands`."""
    summary: str
    arguments: Sequence[_Argument]
    epilog: str | None = _EPILOG


_flag = partial(methodcaller, "add_argument")


def _switch(flag: str, meaning: str) -> _Argument:
    return _flag(flag, action="store_true", help=meaning)


def _operand(name: str, meaning: str) -> _Argument:
    return _flag(name, metavar=name.upper(), help=meaning)


def _settling_flags(*sides: str) -> list[_Argument]:
    """--take and --value fill one list, of each flag as it was written with its resolution."""
    takes = [*sides, "base", "delete", "both"]

    def taking(flag: str) -> tuple[str, Resolution]:
        path, equals, side = flag.rpartition("=")
        if not equals or side not in takes:
            raise ArgumentTypeError(f"{flag!r} is not PATH=SIDE, with one of: {', '.join(takes)}")
        return f"--take {flag}", Resolution.taking(path, side)

    return [
        _flag(
            "--take",
            dest="decisions",
            action="append",
            default=[],
            type=taking,
            metavar="PATH=SIDE",
            help=f"settle the conflict at PATH with one of: {', '.join(takes)}",
        ),
        _flag(
            "--value",
            dest="decisions",
            action="append",
            type=_giving_a_value,
            metavar="PATH=JSON",
            help="settle the conflict at PATH with a value, like /count=3",
        ),
        _flag("--prefer", choices=sides, help="settle all other conflicts"),
        _switch("--json", "print the tool's whole result"),
    ]


def _giving_a_value(flag: str) -> tuple[str, Resolution]:
    """Both parts may hold "=", so the path ends at the first one after which all is JSON."""
    for equals in re.finditer("=", flag):
        with suppress(ToolError):
            given = read_text(flag[equals.end() :], "--value")
            if given.duplicate_keys:
                raise ArgumentTypeError(given.duplicates_notice())
            path = flag[: equals.start()]
            return f"--value {flag}", Resolution(path, value=given.value, given=given)
    raise ArgumentTypeError(f"""{flag!r} is not PATH=JSON, like /count=3 or '/owner="ann"'""")


def _marker_size(flag: str) -> int:
    if not flag.isdecimal() or not 0 < int(flag) < 1000:
        raise ArgumentTypeError(f"{flag!r} is not a number from 1 to 999")
    return int(flag)


_TOOLS = _flag(
    "--tools",
    action="extend",
    type=lambda names: [name.strip() for name in names.split(",")],
    metavar="NAME,...",
    help="offer only these tools",
)

_COMMANDS = [
    Command(
        "serve",
        "serve:run",
        "serve the tools over HTTP and MCP, without auth",
        [
            _flag("--host", default="127.0.0.1", help="default: %(default)s"),
            _flag("--port", type=int, default=8000, help="default: %(default)s"),
            _TOOLS,
        ],
        None,
    ),
    Command(
        "mcp",
        "mcp:run",
        "serve the tools over MCP on standard input and output",
        [_flag("--root", metavar="DIR", help="add tools for the files under DIR"), _TOOLS],
        None,
    ),
    Command(
        "merge",
        "merge:run",
        "merge two edited versions of a file, keeping its layout",
        [
            _operand("base", "the version that both sides started from"),
            _operand("left", "one side's version"),
            _operand("right", "the other side's version"),
            _flag("-o", "--output", metavar="FILE", help="write to FILE, unless in conflict"),
            _switch("--auto", "the preset generic, and unite objects that both added"),
            add_rule_flags,
            *_settling_flags("left", "right"),
        ],
    ),
    Command(
        "pointer",
        "tools:pointer",
        "read values by JSON Pointer",
        [
            _operand("file", "a document"),
            _flag("pointers", nargs="+", metavar="POINTER", help="like /items/0/name"),
            add_syntax_flag,
        ],
    ),
    Command(
        "clocks",
        "tools:clocks",
        "compare and merge two vector clocks",
        [
            _operand("left", 'a file that holds a clock, like {"coder": 2}'),
            _operand("right", "a file that holds the other clock"),
        ],
    ),
    Command(
        "diff",
        "tools:diff",
        "print the JSON Patch that turns one file into another",
        [
            _operand("source", "the document as it was"),
            _operand("target", "the document as it should be"),
            _switch("--by-id", "compare and name arrays' elements by their ids, like /tasks/id=7"),
            _switch("--include-old", "show the value that each remove and replace takes away"),
            _switch("--ignore-order", "count arrays that hold the same elements as equal"),
            _flag(
                "--ignore",
                help="leave PATH out of the comparison, like '/tasks/*/updatedAt'; may be repeated",
                action="append",
                metavar="PATH",
            ),
            add_syntax_flag,
        ],
    ),
    Command(
        "patch",
        "tools:patch",
        "apply a JSON Patch, all or nothing",
        [
            _operand("file", "the document"),
            _operand("patch", "a file that holds an array of operations, or what diff printed"),
            _flag(
                "-o",
                "--output",
                metavar="OUT",
                help="write the patched file, with its layout, to OUT, which may be FILE or -",
            ),
            _switch("--create-parents", "let an add make the objects on its way"),
            add_syntax_flag,
        ],
    ),
    Command(
        "reconcile",
        "tools:reconcile",
        "reconcile many versions of a document",
        [_operand("file", 'the arguments of reconcile_versions: {"versions": [...]}')],
    ),
    Command(
        "git-merge",
        "git_merge:run",
        "git merge driver: merge into OURS",
        [
            _operand("base", "the common ancestor"),
            _operand("ours", "the current branch's version, which is replaced"),
            _operand("theirs", "the other branch's version"),
            add_rule_flags,
            _flag("--prefer", choices=("ours", "theirs"), help="settle conflicts for a side"),
            _flag("--path", default="", metavar="NAME", help="the file's name in the repository"),
            _flag("--marker-size", type=_marker_size, default=7, metavar="N", help="default: 7"),
            *(
                _flag(f"--{name}-label", default=name, metavar="TEXT", help=f"default: {name}")
                for name in ("base", "ours", "theirs")
            ),
            _switch("--virtual-base", "for ancestors: write placeholders in place of markers"),
        ],
        _BY_HAND,
    ),
    Command(
        "git-setup",
        "git_setup:run",
        "make git merge JSON files with git-merge",
        [
            _flag(
                "--global", dest="everywhere", action="store_true", help="for all your repositories"
            ),
            _flag("--rules", metavar="FILE", help="a JSON array of rules for each merge"),
            _flag("--preset", choices=get_args(Preset), help="add it for files of its kind"),
        ],
        "It says what it changed. A second run changes nothing.",
    ),
    Command(
        "resolve",
        "resolve:run",
        "merge the JSON files on which git has stopped",
        [
            _flag("files", nargs="*", metavar="FILE", help="default: each unmerged JSON file"),
            add_rule_flags,
            *_settling_flags("ours", "theirs", "left", "right"),
            _switch("--force", "also replace a file that was edited"),
        ],
        "It stages nothing. The exit status is 0 if no file is left unresolved.",
    ),
    Command(
        "git-check",
        "git_branches:check",
        "list what a merge by lines broke in JSON files",
        [
            _flag("commit", nargs="?", default="HEAD", metavar="COMMIT", help="default: HEAD"),
            _switch("--json", "print the result as JSON"),
        ],
        "The exit status is 1 if the merge broke something. A commit that is no merge passes.",
    ),
    Command(
        "git-update",
        "git_branches:update",
        "merge a base branch into the branches that stop on JSON files",
        [
            _operand("base", "the branch to merge, whose rules and attributes count"),
            _flag("branches", nargs="+", metavar="BRANCH", help="a branch to bring up to date"),
            _switch("--write", "give each resolved branch its merge commit"),
            _switch("--json", "print the result as JSON"),
        ],
        "A branch is current, mergeable by git alone, resolved by this command, or in\n"
        "conflict. The exit status is 1 if any is in conflict.",
    ),
    Command(
        "smoke",
        "smoke:run",
        "run each tool's example against a deployment",
        [
            _operand("url", "the deployment's URL"),
            _switch("--iam", "sign with your AWS credentials instead"),
        ],
        "The key or token comes from AGENT_TOOLS_KEY.",
    ),
]


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=partial(RawDescriptionHelpFormatter, width=80), **options)

    def error(self, message: str) -> NoReturn:
        raise CommandError(f"{message} (see {self.prog} --help)")

    def _print_message(self, message: str, file: object = None) -> None:
        """Prints the help or the version. argparse's own method ignores a failure to write."""
        show(message.removesuffix("\n"))


def build_parser(only: str | None = None) -> ArgumentParser:
    """If `only` names a command, the others are left out, since declaring them takes time."""
    parser = _Parser(
        prog="agent-tools",
        description="Exact JSON tools for agents that share state.",
        epilog=_EPILOG,
    )
    parser.add_argument("--version", action="version", version=f"agent-tools {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    wanted = [command for command in _COMMANDS if command.name == only] or _COMMANDS
    for name, function, summary, arguments, epilog in wanted:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, epilog=epilog, allow_abbrev=False
        )
        command.set_defaults(command=name, function=function, flag_error=None)
        for add_to in arguments:
            add_to(command)
    return parser


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    command, *words = arguments or [""]
    parser = build_parser(command)
    try:
        return parser.parse_args(arguments)
    except CommandError as error:
        if command != "git-merge" or len(files := _files_among(words)) < 3:
            raise
        # Git reports a conflict if the driver fails, so the driver must still mark its file.
        options = parser.parse_args([command, *files[:3]])
        options.flag_error = error
        return options


def _files_among(words: Sequence[str]) -> list[str]:
    """Returns the words that name files. Of too many, one after a flag is that flag's value."""
    files = [word for word in words if os.path.isfile(word)]  # noqa: PTH113 - a Path may raise
    values = {word for flag, word in pairwise(words) if flag.startswith("-") and "=" not in flag}
    return files if len(files) <= 3 else [file for file in files if file not in values]
