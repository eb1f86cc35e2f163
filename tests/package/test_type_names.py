"""Two types of one name in one namespace link without a word, and then share their members."""

import re
from collections import Counter

from harness import ROOT


def test_no_two_headers_of_the_library_define_one_type():
    definition = re.compile(r"^(?:class|struct) (\w+) *(?:\{|:|final)", re.MULTILINE)
    headers = (ROOT / "lib").rglob("*.hpp")
    names = Counter(name for header in headers for name in definition.findall(header.read_text()))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
