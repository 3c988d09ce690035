"""The package, installed away from the checkout. Its dependencies are lent from here, to need no network."""

import os
import site
import subprocess
import sys
import venv

import pytest
from support.source import copy_source

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def wheel(source):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", source / "dist", source], check=True)
    [built] = (source / "dist").iterdir()
    return built


def git_url(source):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Everything"]):
        subprocess.run([*git, *command], check=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packaged", [wheel, git_url])
def test_the_demo_runs_when_installed(packaged, tmp_path):
    environment = tmp_path / "venv"
    venv.create(environment, symlinks=True)
    python, [packages] = environment / "bin" / "python", environment.glob("lib/python*/site-packages")
    # The .pth files in a folder named by another are not read, so the editable install stays out of sight.
    (packages / "lent.pth").write_text("\n".join(site.getsitepackages()))
    assert (
        subprocess.run([python, "-c", "import hybrid.cli"], cwd=tmp_path, capture_output=True).returncode == 1
    )
    source = packaged(copy_source(tmp_path / "source"))
    subprocess.run([python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", source], check=True)

    def hybrid(*args):
        settings = os.environ | {"HYBRID_HOME": str(tmp_path / "home")}
        return subprocess.check_output(
            [environment / "bin" / "hybrid", *args], cwd=tmp_path, env=settings
        ).decode()

    shown = hybrid("demo")
    assert "The Matrix" in shown and "无间道" in shown
    assert "dashboard" in hybrid("kibana", "--print")  # mappings/ came along
    assert list((packages / "hybrid" / "web" / "static").glob("*.html"))
