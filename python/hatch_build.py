"""Hatchling's hooks, through which scripts/release makes a wheel that carries the program.

They read three variables. With none, the wheel is the package alone.

    DICEARENA_WHEEL_RELEASE    the release's name, such as v1.2.0
    DICEARENA_WHEEL_PROGRAM    the built program
    DICEARENA_WHEEL_PLATFORM   what it was built for, such as linux/amd64
"""

from __future__ import annotations

import os
import re
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.version import InvalidVersion, Version

UNTAGGED_VERSION = "0.1.0"

# Go's names of processors, where a wheel's are different.
PROCESSORS = {
    "linux": {"amd64": "x86_64", "arm64": "aarch64", "386": "i686", "arm": "armv7l", "loong64": "loongarch64"},
    "darwin": {"amd64": "x86_64"},
}


def version_of(release: str) -> str:
    """Give the version that pip takes for a release's name. What is no version goes after a plus sign."""
    # git describe adds these to a tag. A bare commit has no dot, and must not pass for a version if it is all digits.
    tagged = re.fullmatch(r"(v\d.*?|\d+\..*?)((?:-\d+-g[0-9a-f]+)?(?:-dirty)?)", release)
    public, rest = tagged.groups() if tagged else (UNTAGGED_VERSION, release)
    try:
        public = Version(public).public
    except InvalidVersion:
        public = UNTAGGED_VERSION
        rest = release
    local = ".".join(re.findall(r"[A-Za-z0-9]+", rest))
    return str(Version(f"{public}+{local}")) if local else public


def platform_tag(platform: str) -> str:
    """Give a wheel's name for one of Go's platforms."""
    system, _, processor = platform.partition("/")
    processor = PROCESSORS.get(system, {}).get(processor, processor)
    if system == "linux":
        return f"manylinux_2_17_{processor}.musllinux_1_1_{processor}"  # the program needs no C library
    if system == "darwin":
        return f"macosx_12_0_{processor}"  # the oldest that Go supports
    return "win32" if processor == "386" else f"win_{processor}"


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = version_of(os.environ.get("DICEARENA_WHEEL_RELEASE", ""))


class ProgramHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        program = os.environ.get("DICEARENA_WHEEL_PROGRAM")
        if not program:
            return
        build_data["tag"] = "py3-none-" + platform_tag(os.environ["DICEARENA_WHEEL_PLATFORM"])
        build_data["pure_python"] = False
        # The program is itself the command, so no Python starts before it.
        build_data["shared_scripts"][program] = os.path.basename(program)
