"""`agent-tools git-setup`: makes git merge JSON files with `git-merge`."""

import os
import re
import shlex
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from agent_tools.cli.printing import CommandError, notify, printable, show
from agent_tools.files.git import DRIVER, PATTERNS, GitRefusedError, Repository, git_text
from agent_tools.files.reading import File, read_file
from agent_tools.files.rules import read_entries
from agent_tools.files.writing import turn_to_write

_ANCESTOR_DRIVER = "agent-tools-ancestors"
# Git runs a driver in a shell. If the command fails and ours is unchanged, as when it is missing,
# killed or out of memory, git would report a conflict in a file that holds only ours. This shell
# function then merges by lines, as plain git would. The command's own conflicts always change ours.
_OR_BY_LINES = (
    "or_by_lines() { "
    "ours=$(git hash-object --no-filters %A); "
    '"$@" && return; '
    'test "$ours" = "$(git hash-object --no-filters %A)" && '
    'echo "agent-tools failed, so git merges by lines:" %P >&2 && '
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || return 1; "
    "}; or_by_lines"
)
_CHOOSES_A_MERGE = re.compile(r"(?m)^[ \t]*[^#\s].*[ \t]([-!]?merge(=\S*)?|binary)\s")


def run(options: Namespace) -> int:
    try:
        repository = None if options.everywhere else Repository(".")
    except GitRefusedError as error:
        raise CommandError(f"{error}; run this in a work tree, or pass --global") from None
    top = repository.top if repository else None
    rules = None if options.rules is None else _rules_as_git_finds_them(options.rules, top)
    attributes = top / ".gitattributes" if top else _global_attributes()
    others = _other_drivers(repository)
    changes = [
        *_add_attributes(attributes, [pattern for pattern in PATTERNS if pattern not in others]),
        *_configure("--local" if top else "--global", _driver_command(rules, options.preset)),
    ]
    show("\n".join(map(printable, changes)) or "Git is already set up, so nothing was changed.")
    kept = _other_drivers(repository)
    for name, driver in others.items():
        if name in PATTERNS:
            notify(f"git already has another way to merge {name} (merge: {driver}), which stays")
        elif name not in kept:
            notify(f"{name} had merge={driver}; to keep that, add its line to .gitattributes")
    return 0


def _rules_as_git_finds_them(name: str, top: Path | None) -> str:
    """Git runs a driver at the top of the work tree, wherever that is moved or added."""
    path = Path(name).absolute()
    read_entries(str(path))  # A mistake is to show now, and not in the middle of a merge.
    path = path.parent.resolve() / path.name
    return (path.relative_to(top) if top and path.is_relative_to(top) else path).as_posix()


def _driver_command(rules: str | None, preset: str | None) -> str:
    # Each value follows its flag after "=", because a file's name may start with a dash.
    words = [
        _OR_BY_LINES,
        _for_git(_own_path()),
        "git-merge %O %A %B --path=%P --marker-size=%L",
        "--base-label=%S --ours-label=%X --theirs-label=%Y",
    ]
    if rules:
        words.append(_for_git(f"--rules={rules}"))
    if preset:
        words.append(f"--preset={preset}")
    return " ".join(words)


def _own_path() -> str:
    """Returns the command's full path, because an editor that runs git may have another PATH."""
    started_as = sys.argv[0] if Path(sys.argv[0]).stem == "agent-tools" else "agent-tools"
    # On Windows, pip's launcher drops the ending from the name.
    found = shutil.which(started_as) or shutil.which(f"{started_as}.exe")
    return Path(found).absolute().as_posix() if found else "agent-tools"


def _for_git(word: str) -> str:
    """Git fills in its placeholders, and then hands the command to a shell."""
    return shlex.quote(word).replace("%", "%%")


def _configure(scope: str, command: str) -> Iterator[str]:
    settings = {
        f"merge.{DRIVER}.name": "Agent Tools: JSON, merged by its structure",
        f"merge.{DRIVER}.driver": command,
        f"merge.{DRIVER}.recursive": _ANCESTOR_DRIVER,
        f"merge.{_ANCESTOR_DRIVER}.name": "Agent Tools: several ancestors, merged into one",
        f"merge.{_ANCESTOR_DRIVER}.driver": f"{command} --virtual-base",
    }
    for key, value in settings.items():
        if (before := git_text("config", scope, "--default=", "--get", key)) != value:
            git_text("config", scope, "--replace-all", key, value)
            yield f"Set {key} to: {value}"
            if before:
                yield f"  It was: {before}"


def _global_attributes() -> Path:
    lookup = ("--includes", "--type=path", "--default=", "--get", "core.attributesFile")
    if chosen := git_text("config", "--global", *lookup) or git_text("config", "--system", *lookup):
        return Path(chosen)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "attributes")


def _add_attributes(path: Path, patterns: Sequence[str]) -> Iterator[str]:
    with suppress(OSError):  # If the folder cannot be made, the write fails and says so.
        path.parent.mkdir(parents=True, exist_ok=True)
    name = str(path)
    with turn_to_write(name) as write:
        file = read_file(name, name) if path.exists() else File(name, b"")
        codec, mark = file.encoding
        if codec != "utf-8":
            raise CommandError(f"{path} is in UTF-16, which git cannot read: save it as UTF-8")
        text = os.fsdecode(file.data.removeprefix(mark))
        lines = map(str.split, text.splitlines())
        done = {words[0] for words in lines if f"merge={DRIVER}" in words[1:]}
        if missing := [pattern for pattern in patterns if pattern not in done]:
            write(mark + os.fsencode(_with_lines_for(missing, text)))
            yield f"Added {', '.join(missing)} to {path}"


def _with_lines_for(patterns: Sequence[str], attributes: str) -> str:
    line_end = "\r\n" if "\r\n" in attributes else "\n"
    if attributes and not attributes.endswith("\n"):
        attributes += line_end
    # The last line that matches wins, so these go before any choice that the user has made.
    choice = _CHOOSES_A_MERGE.search(attributes)
    place = choice.start() if choice else len(attributes)
    added = "".join(f"{pattern} merge={DRIVER}{line_end}" for pattern in patterns)
    return attributes[:place] + added + attributes[place:]


def _other_drivers(repository: Repository | None) -> dict[str, str]:
    """Returns the patterns and tracked files that are merged in another way, with that way."""
    if repository is None:
        with TemporaryDirectory() as folder:  # In a new repository, only global attributes count.
            git_text("init", "--quiet", "--template=", folder)
            return _other_drivers(Repository(folder))
    drivers = repository.attribute("merge", [*PATTERNS, *repository.tracked()])
    return {name: driver for name, driver in drivers.items() if driver != DRIVER}
