"""A file past a limit is refused by a process that may use little memory and time."""

import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hybrid.ingest.load import load_movies

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (800_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from hybrid.ingest.load import load_dataset
from hybrid.errors import InputError
try:
    load_dataset(sys.argv[1])
except InputError as error:
    print(error)
"""
MEGABYTE = b"1,Up\n" * 200_000


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"id,title\n") + gzip.compress(MEGABYTE) * 900)


def zip_bomb(path, member="movies.csv"):
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open(member, "w") as file:
        file.writelines([MEGABYTE] * 70)


def workbook_bomb(path):
    openpyxl.Workbook().save(path)
    zip_bomb(path, "xl/more.xml")


def sheet_with_a_far_cell(path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["CA1048576"] = "title", "Up"
    workbook.save(path)


def parquet_bomb(path):
    titles = pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * 500_000])
    pq.write_table(pa.table({"title": titles}), path, store_schema=False, compression="zstd")


def endless_line(path):
    with path.open("wb") as file:
        file.write(b"id,title\n1,Up\n2,")
        file.writelines([b"x" * 1_000_000] * 101)
        file.truncate(1_000_000_000)


def text(content):
    return lambda path: path.write_text(content)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (gzip_bomb, "films unpacks to more than"),
        (zip_bomb, "films/movies.csv unpacks to more than 64 MB"),
        (workbook_bomb, "films unpacks to more than 64 MB"),
        (parquet_bomb, "films unpacks to more than 64 MB"),
        (sheet_with_a_far_cell, "films has a value far outside its table"),
        (endless_line, "films, line 3: a row has at most 1,000,000 characters"),
        (text(f'[{{"title": "Up", "plot": "{"x" * 1_000_001}"}}]'), "films, item 1: a row has at most"),
        (
            text('{"title": "Up"}\n{"title": "A", "a": ' + "[" * 400_000),
            "films, line 2: it nests deeper than 32",
        ),
        (text("[" * 900_000), "films nests deeper than 32"),
        (text(f'{{"title": "Up", "a": {"[" * 40}{"]" * 40}}}'), "films, item 1: 'a' nests deeper than 32"),
        (text(("title" + ",a" * 400_000 + "\n") * 3), "films has more than 1,000 columns"),
        (
            text("".join(f'{{"title": "Up", "{key}": 1}}\n' for key in range(50_000))),
            "more than 1,000 columns",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, make, message):
    make(path := tmp_path / "films")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True, check=False)
    assert message in done.stdout, done.stderr[-2000:]


def test_a_row_just_within_the_limits_is_read(write):
    nested = "[" * 32 + "]" * 32
    (movie,), _ = load_movies(
        write("films.csv", f"id,title,plot,a\n{'7' * 512},Up,{'长' * 990_000},{nested}\n")
    )
    assert (len(movie.id), len(movie.plot), str(movie.extra["a"])) == (512, 990_000, nested)
