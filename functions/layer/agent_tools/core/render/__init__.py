r"""Writing the result of a merge or a patch as text, in the layout of the texts that it came from.

    a merge's tree  --layout--> \
                                 container --joining--> text, in pieces --markers--> text for git
    a patch's edits --patched-> /

`layout` is the entry for a merge, and `patched` for a patch. Both decide which children a container
has. `container` then chooses the whitespace and comments around them, and `joining` the commas.
"""
