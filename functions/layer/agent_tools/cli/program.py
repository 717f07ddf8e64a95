"""`agent-tools` as a process of its own, which may tune the garbage collector as a library may not.

Git starts one for each file. Collections would take a tenth of that time, and find next to nothing.
"""

import gc


def run() -> int:
    gc.set_threshold(50_000)  # more objects than a command's modules make as they load
    from agent_tools.cli.main import main

    status = main()
    gc.freeze()  # or Python would search every module for garbage as it exits
    return status
