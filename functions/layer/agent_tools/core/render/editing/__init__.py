"""Containers whose children can be removed, added and changed, and whose other text stays.

`as_written` divides a container's text, `containers` holds its children as they now stand, and
`rejoining` makes them one text again. A child that nobody touched is only its number, and a run of
such children is copied as one slice, so an edit costs little more than one scan of its container.
"""
