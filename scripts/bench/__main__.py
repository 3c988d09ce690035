"""Measure hybrid and its peers side by side, and print a Markdown table. Exits with 1 if a goal is missed."""

import argparse
import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

from platformdirs import user_cache_path

from bench import growth, overheads, report, rivals, writes
from bench.workspace import Workspace, say

SECTIONS = {
    "index": rivals.index,
    "embedded": rivals.embedded,
    "judged": rivals.judged,
    "described": rivals.described,
    "elastic": rivals.elastic,
    "startup": overheads.startup,
    "batch": overheads.batch,
    "serve": overheads.serve,
    "kinds": overheads.kinds,
    "drop-in": overheads.drop_in,
    "writes": writes.writes,
    "embedded-large": rivals.embedded_large,
    "elastic-large": rivals.elastic_large,
    "knn": growth.knn,
    "tenfold": growth.tenfold,
    "elastic-tenfold": growth.elastic_tenfold,
    "million": growth.million,
    "ratings": growth.ratings,
}
_NEED_A_SERVER = {"elastic", "elastic-large", "elastic-tenfold", "million"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        epilog="sections:\n"
        + "\n".join(f"  {name:17}{section.__doc__}" for name, section in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="default: all that can run")
    add("--es", metavar="URL", help="a server without security, for the rows on Elasticsearch")
    add(
        "--folder",
        type=Path,
        default=user_cache_path("hybrid-benchmark"),
        help="for indexes and generated data",
    )
    add("--queries", type=int, default=1000, help="how many are timed for each figure (10 to 2000)")
    add("--scale", type=float, default=1.0, help="shrink the generated data, to try the benchmark itself")
    add("--reuse", action="store_true", help="query the embedded indexes that an earlier run built")
    arguments = parser.parse_args()
    arguments.shared = Path(
        os.environ.get("HYBRID_TEST_SHARED", Path(__file__).resolve().parents[3] / "shared")
    )
    possible = [name for name in SECTIONS if arguments.es or name not in _NEED_A_SERVER]
    for name in set(arguments.sections) - set(possible):
        parser.error(
            f"{name} needs --es URL" if name in SECTIONS else f"there is no section {name}; see --help"
        )
    if not 10 <= arguments.queries <= 2000:
        parser.error("--queries must be from 10 to 2000")
    if not (arguments.shared / "data").is_dir():
        parser.error(
            f"no public data in {arguments.shared}: set HYBRID_TEST_SHARED to the folder that holds data/"
        )
    arguments.sections = arguments.sections or possible
    if "serve" in arguments.sections and not shutil.which("wrk"):
        parser.error("the serve section needs the load generator wrk: install it, or name the other sections")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["HYBRID_HOME"] = str(folder / "home")
    os.environ.pop("HYBRID_ES_URL", None)
    rows = []
    with ExitStack() as cleanup:
        workspace = Workspace(
            arguments.shared,
            folder,
            arguments.es,
            arguments.queries,
            arguments.scale,
            arguments.reuse,
            cleanup,
        )
        for name in arguments.sections:
            started = perf_counter()
            for row in SECTIONS[name](workspace):
                say(row)
                rows.append(row)
            say(f"Section {name} took {perf_counter() - started:.0f} s")
    print(f"{report.table(rows)}\n\n{report.conditions()}")
    return 0 if all(row.holds is not False for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
