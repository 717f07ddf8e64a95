"""`agent-tools resolve`: merges the files on which git has already stopped."""

import os
from argparse import Namespace
from pathlib import Path

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import CommandError, notify, printable, say, show
from agent_tools.core.limits import NO_LIMITS
from agent_tools.core.phrases import count
from agent_tools.core.text.writing import write_text
from agent_tools.files import FileError
from agent_tools.files.merging import DriverOptions
from agent_tools.files.resolving import EDITED, NOTHING_UNMERGED, Attempt, Resolver
from agent_tools.files.rules import PROJECT_FILE, RulesError, Tree, entries_from


def run(options: Namespace) -> int:
    asked = DriverOptions(
        entries=entries_from(options, is_for_one_file=bool(options.files)),
        sides=("left", "right") if options.json else ("ours", "theirs"),
        prefer=options.prefer,
        resolutions=[resolution for _, resolution in options.decisions],
        syntax=options.syntax,
    )
    resolver = Resolver(".", asked)
    unmerged = {os.path.relpath(resolver.top / p): file for p, file in resolver.unmerged.items()}
    files = {name: resolver.unmerged_at(Path(name), name) for name in options.files} or {
        name: file for name, file in unmerged.items() if resolver.is_for_the_driver(file)
    }
    if options.decisions and len(files) != 1:
        found = count(len(files), "file")
        raise CommandError(f"--take and --value need one FILE, and {found} would be merged")
    attempts = {}
    for name, file in files.items():
        try:
            attempts[name] = resolver.resolve(file, name, options.force)
        except RulesError:
            raise
        except FileError as error:  # A file that cannot be written holds up no other.
            attempts[name] = Attempt(file, obstacle=str(error))
        if not options.json:
            _tell(name, attempts[name], resolver.tree)
    if options.json:
        # These are imported only here, because pydantic would triple the time of a small merge.
        from agent_tools.files.tools.resolve import listing
        from agent_tools.tools.shared.call import Call

        show(write_text(listing(attempts, Call(limits=NO_LIMITS))))
    elif not attempts:
        show(f"{NOTHING_UNMERGED}.")
    for name in unmerged:
        if Path(name).name == PROJECT_FILE:
            notify(f"{name} is itself unmerged, so its rules are ours until you git add it")
        if not options.files and name not in files:
            notify(f"{name} is left alone: it is not JSON")
    return 0 if all(attempt.clean for attempt in attempts.values()) else 1


def _tell(name: str, attempt: Attempt, tree: Tree) -> None:
    for notice in attempt.notices:
        notify(f"{name}: {notice}")
    if attempt.clean:
        show(printable(f"{name} is resolved, and ready for git add."))
    if attempt.state == "edited":
        notify(f"{name} is kept: {EDITED}; to replace it, pass --force")
    if attempt.obstacle:
        notify(f"{name} is left alone: {attempt.obstacle}")
    elif attempt.report and (conflicts := attempt.report.outcome.conflicts):
        notify(f"{name} has {count(len(conflicts), 'conflict')}, so it is left alone")
        say(list_conflicts(attempt.report.outcome, True, attempt.file.path, tree) + "\n")
