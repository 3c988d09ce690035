import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from hybrid.analysis.analyzer import stems
from hybrid.analysis.lexicon import Lexicon
from hybrid.analysis.normalize import runs
from hybrid.schema.arrays import Lookup


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Léon: The Professional", "leon professional"),
        ("Le\u0301on", "LÉON"),
        ("Ocean’s Eleven", "ocean 11"),
        ("S.W.A.T.", "swat"),
        ("Running Dogs", "runs dog"),
        ("Ｓｐｅｅｄ　２", "speed II"),
        ("Æon Straße", "aeon strasse"),
        ("臥虎藏龍", "卧虎藏龙"),
        ("Rocky™", "rocky"),
        ("Inter\u00adstellar", "interstellar"),
        ("となりのトトロ", "となりの ﾄﾄﾛ"),
        ("وَجْدَة", "وجدة"),
    ],
)
def test_spellings_of_one_text_have_the_same_terms(one, other):
    assert stems(runs(one)) == stems(runs(other)) != []


@pytest.mark.parametrize("text", ["दिलवाले दुल्हनिया", "องค์บาก", "брат 2", "올드보이"])
def test_words_of_other_scripts_stay_whole(text):
    assert runs(text) == text.split()


@settings(derandomize=True)
@given(st.text())
def test_words_are_never_empty_and_hold_no_space(text):
    assert all(word.split() == [word] for word in runs(text))


def test_the_lexicon_finds_what_a_full_scan_finds():
    rng = random.Random(0)
    words = {"".join(rng.choices("abcé字", k=rng.randint(3, 7))): rng.random() for _ in range(2000)}
    lexicon = Lexicon.of(words)
    for typed in ("".join(rng.choices("abcé字", k=rng.randint(3, 7))) for _ in range(100)):
        near = {lexicon[position] for position in lexicon.near(typed, 1)}
        assert near == {word for word in words if OSA.distance(word, typed) <= 1}
        longer = sorted((word for word in words if word.startswith(typed[:3])), key=words.get, reverse=True)
        assert [lexicon[position] for position in lexicon.complete(typed[:3], 4)] == longer[:4]


@pytest.mark.parametrize("size", [0, 1, 2, 17, 5000])
@pytest.mark.parametrize("has_buckets", [True, False], ids=["now", "as 0.1.0 stored it"])
def test_a_lookup_finds_what_a_dict_finds(size, has_buckets):
    texts = [f"term {number} 字" for number in range(2 * size + 3)]
    lookup = Lookup.of(texts[:size])
    if not has_buckets:
        lookup = Lookup(lookup.hashes, lookup.positions)
    assert lookup.probe(texts) == lookup.find(texts).tolist() == [*range(size), *[-1] * (size + 3)]


@pytest.mark.parametrize(("query", "loaded"), [("heat", []), ("无间道", ["jieba"])])
def test_a_query_loads_only_what_it_needs_and_is_silent(embedded_sample, query, loaded):
    program = (
        f"import sys, hybrid; assert hybrid.open({embedded_sample!r}).search({query!r}).hits;"
        "print(sorted({'jieba', 'gensim', 'scipy', 'elasticsearch', 'hybrid.training'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (ran.stdout.strip(), ran.stderr) == (str(loaded), "")
