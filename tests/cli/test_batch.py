import codecs
import json

import pytest

from hybrid.cli.batch import MAX_LINE_BYTES

ALIEN, KUNG_FU = b'{"query": "alien", "k": 1}', '{"query": "kung fu hustle 功夫", "k": 1}'.encode()


def answers(result):
    lines = map(json.loads, result.stdout.splitlines())
    return [line.get("error") or [hit["id"] for hit in line["hits"]] for line in lines]


def test_lines_are_answered_in_order(on_sample, tmp_path):
    (tmp_path / "requests").write_bytes(b"\n".join([ALIEN, KUNG_FU, ALIEN]))
    result = on_sample("query", "--batch", tmp_path / "requests")
    assert (result.code, answers(result), result.stderr) == (0, [["21"], ["195"], ["21"]], "")


def test_a_file_saved_on_windows_gives_the_same_answers(query):
    result = query("--batch", "-", stdin=codecs.BOM_UTF8 + ALIEN + b"\r\n\r\n" + KUNG_FU + b"\r\n\r\n")
    assert (result.code, answers(result)) == (0, [["21"], ["195"]])


@pytest.mark.parametrize(
    "line",
    [
        b"alien",
        b"[]",
        b"{}",
        b'{"query": "x", "k": "ten"}',
        b'{"query": "x", "genre": "Horror"}',
        b'{"query": "\xff"}',
        b'{"query": "\\ud800"}',
        pytest.param(b'{"query": "x", "where": ' + b"[" * 100_000, id="nested"),
        pytest.param(b" " * (3 * MAX_LINE_BYTES) + ALIEN, id="long"),
    ],
)
def test_a_bad_line_gets_an_error_in_its_place(query, line):
    result = query("--batch", "-", stdin=b"\n".join([ALIEN, line, KUNG_FU]))
    before, error, after = answers(result)
    assert (result.code, before, after) == (1, ["21"], ["195"])
    assert error.startswith("Line 2: ") and "line 2" in result.stderr


def test_options_fill_in_what_a_line_leaves_out(query):
    found = answers(query("--batch", "-", "-k", 3, stdin=ALIEN + b'\n{"query": "alien"}'))
    assert list(map(len, found)) == [1, 3]


def test_a_missing_file_or_index_is_one_failure(query, run_hybrid, tmp_path):
    missing = tmp_path / "missing.jsonl"
    assert query("--batch", missing) == (1, "", f"Error: No such file or directory: {missing}.\n")
    code, stdout, stderr = run_hybrid("query", "--batch", "-", "--index", "never-built", stdin=ALIEN)
    assert (code, stdout) == (1, "") and "hybrid index" in stderr
