"""The examples on the page about layout print what it says."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/layout.md"


def test_each_example_prints_the_block_below_it(capsys):
    examples = re.findall(r"^```python\n(.*?)^```\n```\n(.*?)^```", PAGE.read_text(), re.M | re.S)
    assert len(examples) == 3
    for code, printed in examples:
        exec(code, {})
        assert capsys.readouterr().out == printed
