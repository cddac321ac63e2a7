#!/usr/bin/env python3
"""Fits the points of src/explain/evidence/table.rs to pairs whose cause is proven.

usage: fit.py DEBUG_BINARY PAIRS SOURCES [--write]

PAIRS holds the pairs of natural.txt, and SOURCES each one's unpacked sdist as NAME-VERSION.
The held-out pairs are passed over. It asks the index that pip is set up to use.

The model is a conditional logit: a candidate's chance of being the cause grows e-fold with
every SCALE points of its evidence. Each row of the table is drawn towards the usual points
of its strength. One that fewer than FEWEST culprits bear on is left as it is, and so is a
strong one: that is nearly always right, so any large number would fit it.
"""

import argparse
import hashlib
import itertools
import json
import math
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = ROOT / "src/explain/evidence/table.rs"
ROW = re.compile(r"(?m)^    (Strong|Medium|Weak|TieBreak) (\d+) \{((?:\s+\w+: \".*\",)+)")

SCALE = 10
USUAL = {"Medium": 32, "Weak": 12, "TieBreak": 9}
# How far from the usual a row is expected to lie, as a share of it.
SPREAD = 0.6
FEWEST = 4
ROUNDS = 150
# Degrees of one kind of evidence. Each is worth a point more than the one before it, at least.
NEARER = ["behind-import", "imported", "used-by-failing-code", "imported-on-line"]

# Each row's share of its points, by the row's first rule.
Evidence = dict[str, float]


@dataclass
class Row:
    strength: str
    points: float
    rules: list[str]


@dataclass
class Candidate:
    name: str
    is_cause: bool
    is_strong: bool
    evidence: Evidence


@dataclass
class Sample:
    """One pair, with one set of flags."""

    name: str
    culprit: str
    mode: str
    candidates: list[Candidate]
    # Whether the error points away from the environment, which rules out `likely`.
    is_elsewhere: bool


def is_held_out(culprit: str) -> bool:
    """By the package's name alone, so that none of its breakages is on the other side."""
    return hashlib.sha256(culprit.encode()).digest()[0] % 5 < 2


def culprit_of(pair: Path) -> str:
    """That of the first error. A control is its own."""
    causes = json.loads((pair / "truth.json").read_text()).get("cause")
    return str(causes[0][1]) if causes else pair.name


def rules_of(body: str) -> list[str]:
    names = re.findall(r"(\w+): \".*\",", body)
    return [re.sub(r"(?<!^)([A-Z])", r"-\1", name).lower() for name in names]


def read_table() -> dict[str, Row]:
    found = ROW.findall(TABLE.read_text())
    rows = [Row(strength, int(points), rules_of(body)) for strength, points, body in found]
    return {row.rules[0]: row for row in rows}


def write_table(points: dict[str, float]) -> None:
    def rewritten(row: re.Match[str]) -> str:
        return f"    {row[1]} {round(points[rules_of(row[3])[0]])} {{{row[3]}"

    TABLE.write_text(ROW.sub(rewritten, TABLE.read_text()))


def sample(binary: Path, pair: Path, mode: str, flags: list[str], rows: dict[str, Row]) -> Sample:
    causes = json.loads((pair / "truth.json").read_text()).get("cause", [])
    row_of = {rule: name for name, row in rows.items() for rule in row.rules}
    with tempfile.NamedTemporaryFile() as file:
        report = subprocess.run(
            [binary, "diff", pair / "old.log", pair / "new.log", "--format", "json", *flags],
            env=os.environ | {"BUILDDRIFT_DEBUG_STANDINGS": file.name},
            capture_output=True,
            check=True,
        )
        standings = json.load(file)
    candidates = [
        Candidate(
            name=it["name"],
            is_cause=[it["kind"], it["name"]] in causes or [it["kind"], "*"] in causes,
            is_strong=any(strength == "strong" for _, _, strength in it["evidence"]),
            evidence={row_of[rule]: share / 100 for rule, share, _ in it["evidence"]},
        )
        for it in standings
    ]
    is_elsewhere = json.loads(report.stdout)["behaviour"]["conclusion"] == "not-environment"
    return Sample(pair.name, culprit_of(pair), mode, candidates, is_elsewhere)


def gather(binary: Path, pairs: Path, sources: Path, rows: dict[str, Row]) -> list[Sample]:
    """The chosen breakages of the fixtures keep the rows honest that natural ones seldom meet."""
    samples = []
    for pair in sorted([*pairs.glob("*/"), *ROOT.glob("fixtures/pairs/*/")]):
        if is_held_out(culprit_of(pair)):
            continue
        if pair.parent != pairs:
            samples.append(sample(binary, pair, "chosen", [], rows))
            continue
        source = sources / pair.name.removeprefix("control-")
        samples.append(sample(binary, pair, "offline", [], rows))
        samples.append(sample(binary, pair, "both", ["--online", "--project", str(source)], rows))
    return samples


def worth(candidate: Candidate, points: dict[str, float]) -> float:
    return sum(points[row] * share for row, share in candidate.evidence.items())


def ranked(sample: Sample, points: dict[str, float]) -> list[Candidate]:
    return sorted(sample.candidates, key=lambda it: -worth(it, points))


def slope(sample: Sample, points: dict[str, float]) -> Evidence:
    """How the logarithm of the causes' chance grows with each row's points."""
    most = max(worth(it, points) for it in sample.candidates)
    odds = [(it, math.exp((worth(it, points) - most) / SCALE)) for it in sample.candidates]
    of_all, of_causes = sum(n for _, n in odds), sum(n for it, n in odds if it.is_cause)
    slopes: Evidence = defaultdict(float)
    for candidate, own in odds:
        for row, share in candidate.evidence.items():
            slopes[row] += share * (candidate.is_cause * own / of_causes - own / of_all) / SCALE
    return slopes


def fit(samples: list[Sample], rows: dict[str, Row]) -> dict[str, float]:
    """A culprit with many pairs counts as the square root of their number."""
    samples = [it for it in samples if any(candidate.is_cause for candidate in it.candidates)]
    alike = Counter((it.culprit, it.mode) for it in samples)
    culprits: dict[str, set[str]] = defaultdict(set)
    for it in samples:
        for row in (row for each in it.candidates for row in each.evidence if it.mode != "chosen"):
            culprits[row].add(it.culprit)
    known = [name for name in culprits if len(culprits[name]) >= FEWEST]
    usual = {name: USUAL[rows[name].strength] for name in known if rows[name].strength in USUAL}
    points = {name: row.points for name, row in rows.items()} | usual
    # Gradient ascent, with shorter strides for the rows that more culprits pull at.
    stride = {name: 2 * SCALE**2 / (len(culprits[name]) + SCALE) for name in usual}
    for _ in range(ROUNDS):
        total = {name: (mean - points[name]) / (SPREAD * mean) ** 2 for name, mean in usual.items()}
        for it in samples:
            for name, amount in slope(it, points).items():
                if name in total:
                    total[name] += amount / math.sqrt(alike[it.culprit, it.mode])
        points |= {name: max(0, points[name] + stride[name] * total[name]) for name in usual}
        for far, near in itertools.pairwise(NEARER):
            lack = max(0, points[far] + 1 - points[near]) / 2
            points |= {far: points[far] - lack, near: points[near] + lack}
    return points


def accuracy(samples: list[Sample], points: dict[str, float]) -> str:
    figures = []
    for mode in ("offline", "both", "chosen"):
        own = [it for it in samples if it.mode == mode and not it.name.startswith("control-")]
        first = sum(any(each.is_cause for each in ranked(it, points)[:1]) for it in own)
        figures.append(f"{mode} {first}/{len(own)}")
    return ", ".join(figures)


def leads(samples: list[Sample], points: dict[str, float]) -> None:
    """How often a first suspect with strong evidence is right, by its lead over the second."""
    for is_contested in (False, True):
        print("Over a second with", "strong" if is_contested else "no strong", "evidence:")
        found = []
        for it in (it for it in samples if it.candidates and not it.is_elsewhere):
            first, second, *_ = [*ranked(it, points), Candidate("", False, False, {})]
            if first.is_strong and second.is_strong == is_contested:
                found.append((worth(first, points) - worth(second, points), first.is_cause))
        for line in range(0, 70, 10):
            above = [is_right for lead, is_right in found if lead >= line]
            print(f"  a lead of {line}: {sum(above)} of {len(above)} right")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("binary", "pairs", "sources"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    rows = read_table()
    samples = gather(args.binary, args.pairs, args.sources, rows)
    before, after = {name: row.points for name, row in rows.items()}, fit(samples, rows)
    for name in (name for name in rows if round(after[name]) != before[name]):
        print(f"{name}: {before[name]} -> {round(after[name])}")
    print("Cause first, as it is:", accuracy(samples, before))
    print("Cause first, as fitted:", accuracy(samples, after))
    leads(samples, after)
    if args.write:
        write_table(after)


if __name__ == "__main__":
    main()
