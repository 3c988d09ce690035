import pytest
from support.servers import free_port

FILMS = "id,name,year,notes\n1,Alien,1979,in space\n2,Heat,1995,a heist\n2,Heat,1995,again\n"


def titles(run, text):
    return [hit["title"] for hit in run("query", text, "--json").json()["hits"]]


def test_index_update_rebuild_and_roll_back(on_own, write):
    films = write("films.csv", FILMS)
    built = on_own("index", films, "--field", "plot=notes", "--seed", 7)
    assert (built.code, built.stdout) == (0, "")
    for fact in ("title <- name", "plot <- notes", "Warning: 1 ", "Indexed 2 films"):
        assert fact in built.stderr
    first = on_own("info", "--json").json()["live"]["name"]

    assert "Added 1 film and changed 0." in on_own("upsert", write("new.csv", "id,title\n3,Zardoz\n")).stderr
    deleted = on_own("delete", 1, 99)
    assert (
        deleted.code == 0
        and "not in the index: 99." in deleted.stderr
        and "Deleted 1 film." in deleted.stderr
    )
    assert sorted(titles(on_own, "")) == ["Heat", "Zardoz"]
    info = on_own("info").stdout
    for fact in (first, "films.csv", "format version  2", "seed 7", "1 upserted, 1 deleted"):
        assert fact in info

    assert "2 kept, 0 overridden" in on_own("index").stderr
    assert "plot=notes" in on_own("info").stdout and "seed 7" in on_own("info").stdout
    assert f"to {first}; 2 live updates kept" in on_own("rollback").stderr
    assert "2 discarded" in on_own("index", films, "--discard-updates").stderr
    assert sorted(titles(on_own, "")) == ["Alien", "Heat"]


def test_ratings_synonyms_and_rules_are_changed_and_the_index_dropped(on_own, write):
    on_own("index", write("films.csv", FILMS))
    assert "Added 1 rating." in on_own("rate", write("new.csv", "user,film,stars\nann,1,5\n")).stderr
    refused = on_own("rate", write("bad.csv", "user,film,stars\nann,2,5\nann,7,5\n"))
    assert refused.code == 1 and "bad.csv, line 3" in refused.stderr
    events = write("events.jsonl", '{"query": "x", "shown": ["1"], "clicked": [], "user": "ann"}\n')
    assert "1 rating and 1 event" in on_own("forget", "ann", "--events", events).stderr

    assert on_own("synonyms", write("synonyms.txt", "xenomorph => alien\n")).code == 0
    assert on_own("synonyms", write("bad.txt", "a, b\nlonely\n")).code == 1
    assert (on_own("synonyms").stdout, titles(on_own, "xenomorph")[0]) == ("xenomorph => alien\n", "Alien")
    assert on_own("rules", write("rules.json", '[{"query": "alien", "pin": [2]}]')).code == 0
    assert (
        "bad.json: Rule 1" in on_own("rules", write("bad.json", '[{"query": "x", "until": "soon"}]')).stderr
    )
    assert on_own("rules").json() == [{"query": "alien", "pin": ["2"]}]

    assert (on_own("drop").code, on_own("info").code) == (2, 0)
    assert (on_own("drop", "--yes").code, on_own("info").code) == (0, 1)


@pytest.mark.parametrize(
    "args",
    ["query x", "similar x", "delete 1", "rollback", "info", "index", "forget 1", "rules", "drop --yes"],
)
def test_a_missing_index_is_one_sentence(on_own, args):
    code, stdout, stderr = on_own(*args.split())
    assert (code, stdout, stderr.count("\n")) == (1, "", 1)
    assert "hybrid index" in stderr


def test_an_unreachable_server_is_one_sentence_without_the_password(run_hybrid):
    code, _, stderr = run_hybrid("query", "x", "--es", f"http://me:s3cret@127.0.0.1:{free_port()}")
    assert (code, stderr.count("\n")) == (1, 1)
    assert "Cannot reach" in stderr and "s3cret" not in stderr


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("id,colour\n1,red\n", "--field title=")])
def test_an_unusable_catalogue_is_one_sentence(run_hybrid, write, index_name, text, cause):
    code, _, stderr = run_hybrid("index", write("films.csv", text), "--index", index_name)
    error = stderr.splitlines()[-1]
    assert code == 1 and error.startswith("Error: ") and "films.csv" in error and cause in error


def test_shards_need_a_server(run_hybrid, write):
    assert run_hybrid("index", write("films.csv", FILMS), "--shards", 2).code == 2


def test_the_demo_never_replaces_a_users_index(run_hybrid, write, tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_HOME", str(tmp_path / "home"))
    run_hybrid("index", write("films.csv", FILMS))
    refused, shown = run_hybrid("demo", "--index", "movies"), run_hybrid("demo")
    assert refused.code == 1 and "holds other films" in refused.stderr
    assert shown.code == 0 and "model-written" in shown.stderr
    assert sorted(titles(run_hybrid, "")) == ["Alien", "Heat"]

    steps = {step.splitlines()[1]: step for step in shown.stdout.strip().split("\n\n")}
    for command, title in {
        "query 'funny time travel'": "Back to the Future",
        "query 'the matirx'": "The Matrix",
        "query wujiandao": "无间道",
        "query sci-fi --user 1": "Alien",
        "query sci-fi --user 2": "WALL-E",
    }.items():
        assert title in steps[f"$ hybrid {command}"]
