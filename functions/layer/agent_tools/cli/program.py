"""`agent-tools` as a process of its own, which may tune the garbage collector as a library may not.

Git starts one for each file. Collections would take a tenth of that time, and find next to nothing.
"""

import gc
import sys


def run() -> int:
    if sys.argv[1:2] == ["git-merge"]:
        gc.disable()  # before its modules load
    from agent_tools.cli.main import main

    status = main()
    gc.freeze()  # or Python would search every module for garbage as it exits
    return status
