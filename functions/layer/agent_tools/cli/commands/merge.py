"""`agent-tools merge`."""

import os
from argparse import Namespace
from collections.abc import Sequence

from agent_tools.cli.conflict_list import list_conflicts
from agent_tools.cli.printing import CommandError, notify, say
from agent_tools.core.limits import NO_LIMITS, Budget
from agent_tools.core.merge.entry import Options
from agent_tools.core.merge.rule import Rule
from agent_tools.core.merge.settling import Resolution, ResolutionError
from agent_tools.core.phrases import count
from agent_tools.core.presets import preset_rules
from agent_tools.core.report import Report, Wanted, merge_documents
from agent_tools.core.text.writing import write
from agent_tools.files.reading import File, encode_like
from agent_tools.files.rule_flags import rules_from
from agent_tools.files.rules import rules_for
from agent_tools.files.streams import STANDARD_STREAM
from agent_tools.files.syntaxes import parse_files
from agent_tools.files.writing import rewriting, write_file


def run(options: Namespace) -> int:
    if [options.base, options.left, options.right, options.rules].count(STANDARD_STREAM) > 1:
        raise CommandError("only one file can be - (standard input)")
    output = options.output or STANDARD_STREAM
    wanted: Wanted = "value" if options.json and output == STANDARD_STREAM else "text if clean"
    with rewriting([options.base, options.left, options.right], output) as (files, write_output):
        report = _merge(files, options, wanted)
        if report.text is not None:
            write_output(encode_like(files, report.text))
    if options.json:
        _print_result(report)
    else:
        _tell(report)
    return 1 if report.outcome.conflicts else 0


def _merge(files: Sequence[File], options: Namespace, wanted: Wanted) -> Report:
    base, left, right = parse_files(files, options.syntax)
    if not base.syntax == left.syntax == right.syntax:
        raise CommandError("only some of the files are JSON Lines: say which with --syntax")
    resolutions = [Resolution.taking(path, side) for path, side in options.take]
    try:
        return merge_documents(
            base,
            {"left": left, "right": right},
            Options(_rules(options), resolutions, options.prefer),
            Budget(NO_LIMITS, sum(len(file.data) for file in files)),
            wanted,
        )
    except ResolutionError as error:
        path, side = options.take[error.misfits[0].number]
        raise CommandError(f"--take {path}={side}: {error.misfits[0].message}") from None


def _rules(options: Namespace) -> list[Rule]:
    given = filter(None, (options.base, options.left, options.right, options.output))
    rules = rules_for([os.path.relpath(name) for name in given], rules_from(options))
    rules += preset_rules(options.preset)
    if options.auto:
        rules += *preset_rules("generic"), Rule("/**", "members")
    return rules


def _tell(report: Report) -> None:
    for notice in report.notices:
        notify(notice.message)
    if conflicts := report.outcome.conflicts:
        notify(f"{count(len(conflicts), 'conflict')}, so nothing was written")
        say(list_conflicts(report.outcome, offer_take=True))


def _print_result(report: Report) -> None:
    # Imported only here, because pydantic would triple the start-up time of a plain merge.
    from agent_tools.tools.shared.call import Call
    from agent_tools.tools.shared.documents import Form
    from agent_tools.tools.shared.merging import as_result

    call = Call(limits=NO_LIMITS)
    result = as_result(report, Form(), call, report.outcome.value)
    write_file(STANDARD_STREAM, write(call.finish(result)) + b"\n")
