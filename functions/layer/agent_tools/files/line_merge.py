"""Git's own merge by lines, for files that cannot be merged as JSON, and git's style of markers.

What it takes to run git is imported only when git is run, since most merges do without it.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from agent_tools.core.errors import ToolError
from agent_tools.core.phrases import quote_some
from agent_tools.core.render.markers import ConflictStyle, Markers, with_markers
from agent_tools.core.render.pieces import Choice
from agent_tools.core.text.reading import Syntax
from agent_tools.files import FileError
from agent_tools.files.reading import File, Versions, encode_like

_MOST_CONFLICTS = 127  # The status of merge-file counts them, and a higher one is an error.


def merge_texts(files: Versions, markers: Markers, prefer: str | None) -> tuple[bytes, bool]:
    """Returns the merged file, and whether it is clean.

    The files go by way of UTF-8 where possible, since git takes UTF-16 for binary.
    """
    markers = in_configured_style(markers)
    try:
        texts = [file.text().encode() for file in files]
    except ToolError:
        return merge_file([file.data for file in files], markers, prefer)
    data, clean = merge_file(texts, markers, prefer)
    return encode_like(files, data.decode()), clean


def merge_file(
    versions: Sequence[bytes], markers: Markers, prefer: str | None
) -> tuple[bytes, bool]:
    """Runs `git merge-file` on base, ours and theirs."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from agent_tools.files.git import GitRefusedError, git

    side = {"left": "ours", "right": "theirs"}.get(prefer or "", prefer)
    flags = [f"--{word}" for word in (markers.style, side) if word not in ("merge", None)]
    flags += f"--marker-size={markers.size}", "-L", markers.ours, "-L", markers.base
    flags += "-L", markers.theirs
    with TemporaryDirectory() as folder:
        for name, data in zip(("base", "ours", "theirs"), versions, strict=True):
            Path(folder, name).write_bytes(data)
        try:
            return git("merge-file", "-p", *flags, "ours", "base", "theirs", folder=folder), True
        except GitRefusedError as refusal:
            if not 0 < refusal.status <= _MOST_CONFLICTS:
                raise
            return refusal.output, False


def objection_to(merged: bytes, files: Versions, syntax: Syntax) -> str | None:
    """Says what is wrong with a clean merge by lines, that was not wrong with ours or theirs."""
    try:
        ours, theirs = (file.parse(syntax).duplicate_keys for file in files[1:])
    except ToolError:
        return None
    try:
        repeats = File("the line merge", merged).parse(syntax).duplicate_keys
    except ToolError:
        return "is not valid JSON"
    inherited = ours & theirs
    with suppress(ToolError):
        inherited = files[0].parse(syntax).duplicate_keys
    new = repeats - ours - (theirs - inherited)
    return f"repeats {quote_some(new)} in an object" if new else None


def as_one_conflict(files: Versions, markers: Markers) -> bytes:
    """Gives ours and theirs as they are, with markers around all between their differences."""
    texts = [file.text() for file in files]
    line_end = "\r\n" if "\r\n" in texts[1] else "\n"
    return encode_like(files, with_markers(Choice(*texts), line_end, in_configured_style(markers)))


def in_configured_style(markers: Markers) -> Markers:
    """Gives the markers the style that git's setting `merge.conflictStyle` asks for."""
    from agent_tools.files.git import git_text

    with suppress(FileError):
        asked_for = git_text("config", "merge.conflictStyle")
        for style in get_args(ConflictStyle):
            if style == asked_for:
                return markers._replace(style=style)
    return markers
