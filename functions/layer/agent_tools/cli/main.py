"""Runs one command, and turns whatever goes wrong into one line and an exit status."""

import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from agent_tools.cli.parser import parse_arguments
from agent_tools.cli.printing import CommandError, notify
from agent_tools.core.errors import ToolError
from agent_tools.core.text.writing import write_text
from agent_tools.core.values import collector_paused
from agent_tools.files import FileError

_ERROR, _INTERRUPTED = 2, 130
_SERVERS = "serve", "mcp"


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
        # A command is imported only now, so that none waits for another's pydantic or uvicorn.
        module, function = options.function.split(":")
        run = getattr(import_module(f"agent_tools.cli.commands.{module}"), function)
        with nullcontext() if options.command in _SERVERS else collector_paused():
            return int(run(options))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (CommandError, FileError) as error:
        cause = str(error)
    except ToolError as error:
        fields = [f"{name}: {write_text(value)}" for name, value in error.fields.items()]
        cause = " ".join([error.message, *fields])
        # A resolution is named by the flag that gave it.
        detail, *_ = error.fields.get("details", [{"path": ""}])
        if number := re.match("/resolutions/([0-9]+)", detail["path"]):
            cause = f"{options.decisions[int(number[1])][0]}: {detail['message']}"
    except MemoryError:
        cause = "out of memory"
    except Exception as fault:  # Python's own status for a bug, 1, would read as "conflicts".
        cause = f"internal error, please report it: {fault!r}"
    notify(cause)  # Only here is the failed command's memory free again.
    return _ERROR
