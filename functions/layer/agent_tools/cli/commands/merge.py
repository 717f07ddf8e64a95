"""`agent-tools merge`: merges three files, and prints or writes the result if it is clean."""

import os
from argparse import Namespace
from collections.abc import Sequence

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import CommandError, notify, say, show
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution
from agent_tools.core.phrases import count
from agent_tools.core.presets import preset_rules
from agent_tools.core.report import Report, Wanted, merge_documents
from agent_tools.core.text.writing import write_text
from agent_tools.files.reading import STANDARD_STREAM, encode_like, parse_files
from agent_tools.files.rules import entries_for, entries_from, options_from
from agent_tools.files.writing import rewriting


def run(options: Namespace) -> int:
    names = [options.base, options.left, options.right]
    if [*names, options.rules].count(STANDARD_STREAM) > 1:
        raise CommandError("only one file can be - (standard input)")
    output = options.output or STANDARD_STREAM
    wanted: Wanted = "value" if options.json and output == STANDARD_STREAM else "text if clean"
    chosen = _merge_options(options, [*names, output])
    with rewriting(names, output) as (files, write_output):
        base, left, right = parse_files(files, options.syntax)
        if not base.syntax == left.syntax == right.syntax:
            raise CommandError("only some of the files are JSON Lines: say which with --syntax")
        budget = Budget(NO_LIMITS, sum(len(file.data) for file in files))
        report = merge_documents(base, {"left": left, "right": right}, chosen, budget, wanted)
        if report.text is not None:
            write_output(encode_like(files, report.text))
    (_print_result if options.json else _tell)(report)
    return 1 if report.outcome.conflicts else 0


def _merge_options(options: Namespace, names: Sequence[str]) -> Options:
    """An entry counts if it is for any of the inputs or the output."""
    paths = [os.path.relpath(name) for name in names if name]
    given = entries_from(options, is_for_one_file=True)
    chosen = options_from([e for e in given if any(entries_for(path, [e]) for path in paths)])
    auto = [*preset_rules("generic"), Rule("/**", "members")] if options.auto else []
    return chosen._replace(
        rules=[*chosen.rules, *auto],
        resolutions=[Resolution.taking(path, side) for path, side in options.take],
        prefer=options.prefer,
    )


def _tell(report: Report) -> None:
    for notice in report.notices:
        notify(notice.message)
    if conflicts := report.outcome.conflicts:
        notify(f"{count(len(conflicts), 'conflict')}, so nothing was written")
        say(list_conflicts(report.outcome, offer_take=True))


def _print_result(report: Report) -> None:
    # These are imported only here, because pydantic would triple the time of a small merge.
    from agent_tools.tools.shared.call import Call
    from agent_tools.tools.shared.documents import Form
    from agent_tools.tools.shared.merging import as_result

    call = Call(limits=NO_LIMITS)
    show(write_text(call.finish(as_result(report, Form(), call, report.outcome.value))))
