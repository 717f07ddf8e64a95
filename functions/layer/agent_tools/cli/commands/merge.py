"""`agent-tools merge`: merges three files, and prints or writes the result if it is clean."""

import os
from argparse import Namespace
from collections.abc import Sequence

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import CommandError, notify, say, show
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.phrases import count
from agent_tools.core.presets import preset_rules
from agent_tools.core.text.reading import Syntax
from agent_tools.core.text.writing import write_text
from agent_tools.files.merging import Merged, merge_files
from agent_tools.files.reading import STANDARD_STREAM, Versions, parse_files
from agent_tools.files.rules import entries_from, entries_on_disk, options_from
from agent_tools.files.writing import rewriting


def run(options: Namespace) -> int:
    names = [options.base, options.left, options.right]
    if [*names, options.rules].count(STANDARD_STREAM) > 1:
        raise CommandError("only one file can be - (standard input)")
    output = options.output or STANDARD_STREAM
    chosen = _merge_options(options, [name for name in (*names, output) if name])
    with rewriting(names, output) as (files, write_output):
        budget = Budget(NO_LIMITS, sum(len(file.data) for file in files))
        merged = merge_files(files, chosen, options.syntax, budget)
        if merged.clean and not (options.json and output == STANDARD_STREAM):
            write_output(merged.data)
    if options.json:
        _print_result(merged, files, options.syntax)
    else:
        _tell(merged)
    return 0 if merged.clean else 1


def _merge_options(options: Namespace, names: Sequence[str]) -> Options:
    """An entry counts if it is for any of the inputs or the output."""
    given = entries_from(options, is_for_one_file=True)
    entries = [entry for entry in given if any(map(entry.is_for, map(os.path.relpath, names)))]
    for name in names:
        if name != STANDARD_STREAM:
            entries += entries_on_disk(name)
    chosen = options_from(entries)
    auto = [*preset_rules("generic"), Rule("/**", "members")] if options.auto else []
    return chosen._replace(
        rules=[*chosen.rules, *auto],
        resolutions=[resolution for _, resolution in options.decisions],
        prefer=options.prefer,
    )


def _tell(merged: Merged) -> None:
    for notice in merged.notices:
        notify(notice)
    if merged.clean:
        return
    if merged.report:
        outcome = merged.report.outcome
        notify(f"{count(len(outcome.conflicts), 'conflict')}, so nothing was written")
        say(list_conflicts(outcome, offer_take=True))
    else:
        notify("its lines conflict, so nothing was written; remove the repeat, or pass --prefer")


def _print_result(merged: Merged, files: Versions, syntax: Syntax | None) -> None:
    # These are imported only here, because pydantic would triple the time of a small merge.
    from agent_tools.files.tools.merge import describe_lines
    from agent_tools.tools.shared.call import Call
    from agent_tools.tools.shared.merging import as_result

    call = Call(limits=NO_LIMITS)
    if report := merged.report:
        result = as_result(report, call, report.outcome.value)
    else:
        # The result is read with the inputs, since their names decide its syntax.
        with_result = [files[1]._replace(data=merged.data), *files]
        value = parse_files(with_result, syntax)[0].value if merged.clean else None
        result = describe_lines(merged, call) | {"merged": value}
    show(write_text(call.finish(result)))
