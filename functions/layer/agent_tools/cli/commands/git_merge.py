"""`agent-tools git-merge`: a merge driver. It writes the file first, and speaks afterwards."""

import os
import sys
from argparse import Namespace
from contextlib import suppress

from agent_tools.cli.printing import CommandError, notify, say
from agent_tools.core.errors import ToolError
from agent_tools.core.phrases import count
from agent_tools.core.render.markers import Markers
from agent_tools.files.line_merge import as_one_conflict
from agent_tools.files.merging import (
    VERSIONS,
    DriverOptions,
    Merged,
    merge_as_driver,
    merge_by_lines,
)
from agent_tools.files.reading import read_file
from agent_tools.files.rules import (
    PROJECT_FILE,
    Entry,
    entries_for,
    entries_from,
    entries_on_disk,
    on_disk,
)
from agent_tools.files.writing import write_file


def run(options: Namespace) -> int:
    files = [read_file(getattr(options, name), name, sys.maxsize) for name in VERSIONS]
    # A git that is too old for a label passes on the placeholder for it.
    markers = Markers(
        size=options.marker_size,
        base=options.base_label.replace("%S", "base"),
        ours=options.ours_label.replace("%X", "ours"),
        theirs=options.theirs_label.replace("%Y", "theirs"),
    )
    driver = DriverOptions(
        options.path,
        prefer=options.prefer,
        syntax=options.syntax,
        markers=markers,
        is_ancestor=options.virtual_base,
    )
    result = None
    try:
        with suppress(MemoryError):
            result = merge_as_driver(files, driver._replace(entries=_entries(options)))
    except Exception:
        # Git will report a conflict. Without markers, the user would take ours for the merge.
        with suppress(ToolError):  # A file that is not text has no lines to mark.
            if not any("\0" in file.text() for file in files):
                write_file(options.ours, as_one_conflict(files, markers))
        raise
    result = result or merge_by_lines(files, driver, "out of memory")
    write_file(options.ours, result.data)
    _tell(result, options.path)
    return 0 if result.clean else 1


def _entries(options: Namespace) -> list[Entry]:
    if options.flag_error:
        raise options.flag_error
    given = entries_from(options, is_for_one_file=not options.path)
    if not options.path:
        if any(entry.files for entry in given):
            raise CommandError(f'{options.rules} has a rule with "files", which needs --path %P')
        if os.path.exists(PROJECT_FILE):  # noqa: PTH110
            notify(f'the "files" in {PROJECT_FILE} need --path %P, so run git-setup')
    return entries_for(options.path, given=given) + entries_on_disk(options.path or options.ours)


def _tell(result: Merged, path: str) -> None:
    prefix = path and f"{path}: "
    for notice in result.notices:
        notify(prefix + notice)
    if (report := result.report) and report.choices:
        total = len(report.outcome.conflicts) + len(report.choices.comment_conflicts)
        notify(f"{prefix}{count(total, 'conflict')}, marked in the file")
        if report.outcome.conflicts:
            # A clean merge does not wait for this import.
            from agent_tools.cli.conflict_list import list_conflicts

            say(list_conflicts(report.outcome, False, path, on_disk(".")))
