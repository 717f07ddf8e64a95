"""Users' files: reading them in their encoding and syntax, replacing them safely, and their tools.

The git driver starts a process for each file, so the modules that it needs use `os`, and not
`pathlib` or `shutil`, which take longer to import than a small merge takes to run.
"""
