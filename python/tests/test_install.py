"""The package installs outside the checkout, from a wheel and from a git URL."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROJECT, python

from hatch_build import platform_tag, version_of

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


def test_a_release_has_a_version_that_pip_takes() -> None:
    versions = {
        "v1.2.0": "1.2.0",
        "1.2.0": "1.2.0",
        "v1.2.0-rc.1": "1.2.0rc1",
        "v1.2.0-4-gfa28e00-dirty": "1.2.0+4.gfa28e00.dirty",
        "fa28e00": "0.1.0+fa28e00",
        "1234567": "0.1.0+1234567",
        "v1.2-spring": "0.1.0+v1.2.spring",
    }
    assert {release: version_of(release) for release in versions} == versions


def test_each_platform_has_its_tag() -> None:
    tags = {
        "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
        "darwin/amd64": "macosx_12_0_x86_64",
        "darwin/arm64": "macosx_12_0_arm64",
        "windows/amd64": "win_amd64",
        "windows/arm64": "win_arm64",
    }
    assert {platform: platform_tag(platform) for platform in tags} == tags
