"""Counts the verdicts of a growth case on right work and on quadratic work, on a busy machine.

    cargo build --release && python3 benches/growth/trial.py [--load 8] [python cpp java]

Each run is a whole `fairmark check`. The status is 1 if right work fails, or quadratic work passes.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

SUITE = Path(__file__).resolve().parent
FILES = {"python": "distinct.py", "cpp": "distinct.cpp", "java": "Distinct.java"}
RIGHT = ("hashing", "sorting")
# It takes a processor and its caches, and ends by itself when its parent does.
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: bytearray(8 << 20)"


def verdict(binary: str, language: str, work: str) -> str:
    path = SUITE / work / FILES[language]
    command = [binary, "--format", "json", "check", language, str(path), "--suite", str(SUITE)]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    case = result["exercises"][0]["cases"][0]
    if case["verdict"] == "pass":
        return "passed"
    if work in RIGHT or case["verdict"] != "timeout":
        print(language, work, case["message"], case.get("evidence"), file=sys.stderr)
    return "no mark" if case["verdict"] == "grader-error" else "failed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(FILES))
    parser.add_argument("--binary", default=str(SUITE.parents[1] / "target/release/fairmark"))
    parser.add_argument("--right", type=int, default=200, help="runs of right work")
    parser.add_argument("--wrong", type=int, default=10, help="runs of quadratic work")
    parser.add_argument("--load", type=int, default=8, help="busy programs to run meanwhile")
    args = parser.parse_args()

    busy = [subprocess.Popen([sys.executable, "-c", BUSY]) for _ in range(args.load)]
    is_sound = True
    print("| language | work | passed | failed | no mark | load average |\n" + "|---" * 6 + "|")
    try:
        for language in args.languages:
            for name, works, fault in [
                ("right", [RIGHT[nth % 2] for nth in range(args.right)], "failed"),
                ("quadratic", ["quadratic"] * args.wrong, "passed"),
            ]:
                counts = Counter(verdict(args.binary, language, work) for work in works)
                cells = " | ".join(str(counts[key]) for key in ("passed", "failed", "no mark"))
                print(f"| {language} | {name} | {cells} | {os.getloadavg()[0]:.0f} |", flush=True)
                is_sound &= counts[fault] == 0
    finally:
        for program in busy:
            program.kill()
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
