import subprocess
import sys


def test_the_api_keeps_to_its_own_document(server, tmp_path):
    options = ["--checks", "all", "--max-examples", "25", "--seed", "0", "--no-color"]
    run = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
