"""Runs `fairmark fuzz`, with its default settings, on every sample of the built-in suite.

Usage: python3 benches/fuzz_samples.py [FAIRMARK [EXERCISE...]]

Each wrong sample is tried with several seeds, and each right one with one. It prints a line for
each sample, and then a table.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parent.parent
SEEDS = 3

Result = dict[str, Any]


def fuzz(fairmark: str, exercise: str, sample: str, seed: int) -> Result:
    command = [fairmark, "fuzz", exercise, sample, "--seed", str(seed), "--format", "json"]
    run = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if run.returncode > 1:
        sys.exit(f"could not fuzz {sample}")
    result: Result = json.loads(run.stdout)
    return result


def shrunk(result: Result) -> str:
    return str(result["call"] or result["stdin"])


def measure(fairmark: str, exercise: str, samples: list[dict[str, Any]]) -> str:
    """One row of the table."""
    finds: list[Result] = []
    wrong = always_found = right = accused = 0
    for sample in samples:
        seeds = range(1, SEEDS + 1) if "fails" in sample else [1]
        results = [fuzz(fairmark, exercise, sample["path"], seed) for seed in seeds]
        found = [result for result in results if result["found"]]
        longest = max(map(shrunk, found), key=len, default="")
        print(sample["path"], f"{len(found)}/{len(seeds)}", repr(longest), flush=True)
        if "fails" in sample:
            wrong += 1
            always_found += len(found) == SEEDS
            finds += found
        else:
            right += 1
            accused += len(found)
    tried = [result["tried"] for result in finds]
    return (
        f"| `{exercise}` | {always_found} of {wrong} | {statistics.median_low(tried)} "
        f"| {max(tried)} | {max(len(shrunk(result)) for result in finds)} | {accused} of {right} |"
    )


def main() -> None:
    fairmark = str(Path(sys.argv[1] if sys.argv[1:] else "target/release/fairmark").resolve())
    rows = []
    for path in sorted((ROOT / "cases").glob("*.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        if "generator" in table and path.stem in (sys.argv[2:] or [path.stem]):
            rows.append(measure(fairmark, path.stem, table["sample"]))
    print("| exercise | wrong, found | median inputs | most inputs | longest | right, accused |")
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
