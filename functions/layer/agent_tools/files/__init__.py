"""Users' files: reading them, merging them as git's driver, replacing them, and the file tools.

The git driver starts a process for each file, so the modules that it needs use `os`, and not
`pathlib` or `shutil`, which take longer to import than a small merge takes to run.
"""


class FileError(Exception):
    """A file or stream could not be read, written or used. The message names it, and the cause."""
