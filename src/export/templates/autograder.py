#!/usr/bin/env python3
"""Written by `fairmark export classroom50`. It runs in the student's checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TARGET = "@TARGET@"
SETUP = "@SETUP@"


def main() -> int:
    bundle = Path(os.environ.get("CLASSROOM50_BUNDLE_DIR") or Path(__file__).parent)
    fairmark = bundle.resolve() / "fairmark"
    fairmark.chmod(0o755)
    if SETUP:
        subprocess.run(SETUP, shell=True, check=True, cwd=bundle)
    # A folder of that name in the student's work would keep the report from being written.
    for report in ("result.json", "release-body.md"):
        shutil.rmtree(report, ignore_errors=True)
    command = [str(fairmark), "check", TARGET, ".", "--suite", str(bundle / "suite")]
    command += ["--format", "github"]
    command += ["--report", "classroom50=result.json"]
    command += ["--report", "markdown=release-body.md"]
    status = subprocess.run(command, check=False).returncode
    # Status 1 is a submission that failed a case, which is still a finished grading.
    return 0 if status in (0, 1) else 2


if __name__ == "__main__":
    sys.exit(main())
