"""Writing values and results as compact JSON.

orjson is imported where it is used. It is slow to load, and the git driver seldom writes a value.
"""

import os
from json import JSONEncoder

from agent_tools.core.values import Number


def write(value: object) -> bytes:
    import orjson

    try:
        # The result is copied, because orjson's own holds on to kilobytes however short it is.
        return bytes(memoryview(orjson.dumps(value, default=orjson.Fragment)))
    except orjson.JSONEncodeError:
        return _write_with_surrogates(value)


def verbatim(text: bytes) -> object:
    """JSON text as a part of a result, which `write` copies as it stands."""
    import orjson

    return orjson.Fragment(text)


def write_text(value: object) -> str:
    return write(value).decode()


def _write_with_surrogates(value: object) -> bytes:
    """orjson refuses lone surrogates, and the standard library refuses to write text verbatim.

    So the latter writes a random stand-in for each such text, which is then swapped for the text.
    """
    texts: list[bytes] = []
    stand_in = os.urandom(3).hex()

    def set_aside(text: object) -> str:
        texts.append(text if isinstance(text, Number) else write(text))
        return stand_in

    encoder = JSONEncoder(
        ensure_ascii=False, check_circular=False, separators=(",", ":"), default=set_aside
    )
    template = encoder.encode(value).encode("utf-8", "backslashreplace")
    slot = f'"{stand_in}"'.encode()
    if template.count(slot) > len(texts):  # The value holds that very string, so draw again.
        return _write_with_surrogates(value)
    return template.replace(b"%", b"%%").replace(slot, b"%s") % tuple(texts)
