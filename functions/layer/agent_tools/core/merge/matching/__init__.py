"""Telling which element is which, in arrays and texts whose elements have no declared identity.

Each side is paired with base (`pairing`, `ids`, `edits`). What is left over are its splices,
and the splices of all sides that overlap form clusters (`splices`). `interleaving` then finds the
order of the result, and leaves each cluster that it cannot decide as a conflict. It looks for
`doubts` about the pairings first, and `checks` the order last.
"""
