"""A floor on real data, a little under the figures in docs/personal.md."""

import re
import shlex
import subprocess
import sys

import pytest
from support.command import HYBRID


@pytest.mark.slow
def test_personal_ranking_on_movielens(shared):
    score = [sys.executable, shared / "relevance" / "score.py", "personal", "--hybrid", shlex.join(HYBRID)]
    ran = subprocess.run(score, capture_output=True, text=True)
    scores = {group: float(value) for group, value in re.findall(r"(\w+) +ndcg@10 (\S+)", ran.stdout)}
    assert set(scores) == {"user", "recent"}, ran.stderr
    assert scores["user"] >= 0.235
    assert scores["recent"] >= 0.445
