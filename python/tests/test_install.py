"""The package installs outside the checkout, from a wheel and from a git URL."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROJECT, python

OFFLINE = ["--quiet", "--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs(source: str, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(PROJECT, "clone/python", ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    shutil.copy(PROJECT.parent / ".gitignore", "clone")
    if source == "wheel":
        subprocess.run([shutil.which("hatchling") or "hatchling", "build"], cwd="clone/python", check=True)
        (wheel,) = Path("clone/python/dist").glob("dicearena-*-py3-none-any.whl")
        requirement = f"{wheel}[gymnasium]"
    else:
        git = ["git", "-C", "clone", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=0"]
        for words in ["init"], ["add", "."], ["commit", "-m", "all"]:
            subprocess.run([*git, *words], check=True, capture_output=True)
        requirement = f"dicearena[gymnasium] @ git+{Path('clone').resolve().as_uri()}#subdirectory=python"
    monkeypatch.delenv("PYTHONPATH")
    python("-m", "pip", "install", *OFFLINE, "--no-compile", "--prefix", "installed", requirement)
    shutil.rmtree("clone")

    (marker,) = Path("installed").resolve().rglob("py.typed")
    assert sorted(p.name for p in marker.parent.parent.iterdir()) == ["dicearena", "dicearena-0.1.0.dist-info"]
    monkeypatch.setenv("PYTHONPATH", str(marker.parent.parent))
    use = "import gymnasium, dicearena; gymnasium.make('dicearena/DicePoker-v0').reset(); print(dicearena.__path__[0])"
    assert python("-c", use).stdout.strip() == str(marker.parent)
