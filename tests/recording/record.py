#!/usr/bin/env python3
"""Records the pairs of native.toml, and proves the cause of each.

usage: record.py FOLDER [NAME...]

Needs micromamba, git, pip, and apt with a `deb-src` line for bookworm. It builds the projects,
which runs their code. Each proven pair gets FOLDER/NAME/{old.log,new.log,truth.json}.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

Pair = dict[str, Any]

# A source has the same commit at every recording.
AUTHOR = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "ci", "EMAIL": "ci@example.com", "DATE": "2025-01-01T00:00Z"}.items()
}


def shell(command: str, folder: Path) -> tuple[str, int]:
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=os.environ | AUTHOR,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return done.stdout, done.returncode


def must(command: str, folder: Path) -> str:
    output, code = shell(command, folder)
    if code:
        raise RuntimeError(f"`{command}` failed:\n{output[-600:]}")
    return f"$ {command}\n{output}"


def fetch(pair: Pair, work: Path) -> None:
    if "debian" in pair:
        must(f"apt-get source --download-only --tar-only --only-source {pair['debian']}", work)
    else:
        name = pair["pypi"].split("==")[0]
        must(f"pip download --no-deps --no-binary {name} {pair['pypi']}", work)
    archives = work.glob("*.orig.tar.*z*" if "debian" in pair else "*.tar.gz")
    must(f"mkdir src && tar xf {min(archives)} -C src --strip-components 1", work)
    must("git init -q && git add -Af && git commit -qm release", work / "src")


def build(pair: Pair, work: Path, packages: str) -> tuple[str, bool]:
    """The log of a build in a new environment, and whether it passed."""
    source, prefix = work / "src", work / "env"
    shutil.rmtree(prefix, ignore_errors=True)
    must("git reset -q --hard && git clean -qfdx", source)
    log = must("git log -1 --format=%H", source)
    log += must(f"micromamba create -y -p {prefix} -c conda-forge {packages}", source)
    activate = f"micromamba activate {prefix}"
    log += f"$ {activate}\n"
    for command in pair["run"]:
        output, code = shell(
            f'eval "$(micromamba shell hook -s bash)"; {activate}; {command}', source
        )
        log += f"$ {command}\n{output}"
        if code:
            return f"{log}Error: Process completed with exit code {code}.\n", False
    return log, True


def put_back(pair: Pair) -> str:
    """The new environment, but for one package and those that are named after it."""
    name = pair["back"].split("=")[0]
    others = [spec for spec in pair["new"].split() if not spec.startswith(name)]
    return " ".join([*others, pair["back"]])


def record(pair: Pair, work: Path, out: Path) -> str:
    def is_good(log: str, passed: bool) -> bool:
        return passed and re.search(pair.get("lost", ""), log) is not None

    fetch(pair, work)
    out.mkdir(parents=True, exist_ok=True)
    old = build(pair, work, pair["old"])
    (out / "old.log").write_text(old[0])
    if not is_good(*old):
        return "the old build is not good"
    if "edit" in pair:
        must(f"git reset -q --hard && {pair['edit']} && git commit -qam edit", work / "src")
    new = build(pair, work, pair["new"])
    (out / "new.log").write_text(new[0])
    if is_good(*new):
        return "the new build is good too"
    if "edit" in pair:
        is_proven = not is_good(*build(pair, work, pair["old"]))
    else:
        is_proven = is_good(*build(pair, work, put_back(pair)))
    if not is_proven:
        return "the cause is another"
    cause = [fact.split(":") for fact in pair.get("cause", "").split()]
    (out / "truth.json").write_text(json.dumps({"changes": [], "cause": cause}))
    return "proven"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    pairs = tomllib.loads(Path(__file__).with_name("native.toml").read_text())
    for name in sys.argv[2:] or pairs:
        with tempfile.TemporaryDirectory() as work:
            try:
                verdict = record(pairs[name], Path(work), Path(sys.argv[1]) / name)
            except RuntimeError as error:
                verdict = str(error)
        print(f"{name}: {verdict}", flush=True)


if __name__ == "__main__":
    main()
