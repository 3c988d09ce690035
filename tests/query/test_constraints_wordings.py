"""The wordings are data, which no type checker reads."""

import re

import pytest

import hybrid
from hybrid.query.constraints.wordings import tables

SLOTS = {
    "<period>": "1990",
    "<range>": "1990-2000",
    "<year>": "1990",
    "<short_year>": "99",
    "<length>": "2 hours",
    "<lengths>": "1-2 hours",
    "<number>": "5",
    "<score>": "7",
    "<ordinal>": "third",
    "<age>": "5 years old",
    "<aged>": "5 year old",
    "<years_old>": "5",
    "<child>": "kids",
    "<viewer>": "kids",
    "<country>": "france",
    "<demonym>": "french",
    "<language>": "french",
    "<certificate>": "pg",
    "<named_certificate>": "pg",
}


def examples(file):
    """One of each wording that fills no slot: its first choices, with all that is optional."""
    is_slot = False
    for line in tables.lines(file):
        if not line.startswith(" "):
            is_slot = line.startswith("<")
        elif not is_slot:
            for wording in tables.items(line):
                chosen = re.sub(r"[(\[]([^|)\]]*).*?[)\]]", r"\1", wording)
                yield re.sub(r"<\w+>", lambda slot: SLOTS[slot[0]], chosen)


@pytest.mark.parametrize("file", ["english.txt", "chinese.txt"])
def test_every_wording_can_be_read(embedded_sample, file):
    index = hybrid.open(embedded_sample)
    for example in examples(file):
        query = f"{example} comedies"
        assert all(each.text in query for each in index.search(query, k=1).understood)
