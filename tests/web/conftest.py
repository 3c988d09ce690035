import re

import pytest
from support import servers
from web.browser import launched
from web.serving import ADMIN_KEY, FRIEND, KEY, serving, write_catalogue


@pytest.fixture(scope="package")
def sample_server(sample_name, es, tmp_path_factory):
    """The demo's sample, on each store."""
    with serving(sample_name, es, "--events", tmp_path_factory.mktemp("log") / "events.jsonl") as server:
        yield server


@pytest.fixture(scope="package")
def small_name(run_hybrid, tmp_path_factory):
    folder, name = tmp_path_factory.mktemp("small"), servers.unique_name()
    ratings = folder / "ratings.csv"
    rows = [
        f"u{user},{film},5\n"
        for user in range(40)
        for film in range(1 + user % 2, 21, 2)
        if (user + film) % 5
    ]
    ratings.write_text("userId,movieId,rating\n" + "".join(rows))
    built = run_hybrid("index", write_catalogue(folder), "--ratings", ratings, "--index", name)
    assert built.code == 0, built.stderr
    return name


@pytest.fixture(scope="package")
def server(small_name):
    """The small catalogue, with no options."""
    with serving(small_name, None) as server:
        yield server


@pytest.fixture(scope="package")
def locked_server(small_name, tmp_path_factory):
    """The small catalogue behind both keys, open to one other site."""
    log = tmp_path_factory.mktemp("log") / "events.jsonl"
    options = "--allow-origin", f"{FRIEND}:443/", "--events", log
    with serving(small_name, None, *options, key=KEY, admin_key=ADMIN_KEY) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """`visit(url, **context)` gives a page, which `prepare` sees before it loads.

    A script error or a breach of its policy fails the test.
    """
    contexts, faults = [], []

    def open_page(url, prepare=lambda page: None, **options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "console",
            lambda line: re.search("Content.Security.Policy", line.text) and faults.append(line.text),
        )
        prepare(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
