"""The examples in docs/rules.md give what that page says."""

import json
import re

from tests.docs.test_examples import ROOT, blocks
from tests.support.handlers import call


def test_each_call_gives_the_result_that_follows_it():
    texts = list(map(json.loads, blocks("docs/rules.md", "json")))
    assert len(texts) == 6
    for arguments, result in zip(texts[::2], texts[1::2], strict=True):
        assert call("merge_json", arguments) == result


def test_each_rule_that_is_shown_alone_is_accepted():
    rules = list(map(json.loads, "".join(blocks("docs/rules.md", "jsonc")).splitlines()))
    assert len(rules) == 3
    assert call("merge_json", base=0, left=0, right=0, rules=rules)["clean"]


def test_the_table_of_versions():
    page = (ROOT / "docs/rules.md").read_text()
    rows = re.findall("^" + r'\| `"(.*?)"` ' * 3 + r'\| (?:`"(.*?)"`)?', page, re.M)
    assert len(rows) == 3
    for base, left, right, merged in rows:
        rules = [{"path": "", "merge": "version"}]
        result = call("merge_json", base=base, left=left, right=right, rules=rules)
        assert result["merged"] == (merged or None)
