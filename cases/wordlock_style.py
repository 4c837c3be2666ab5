"""Runs PythonTA on one file with Wordlock's settings, and prints a line a finding."""

import os
import sys

import python_ta
from python_ta.reporters.plain_reporter import PlainReporter

# Any other reporter opens a browser, and versions differ in what they call this one.
REPORTER = "python_ta.reporters.PlainReporter"
if PlainReporter.name == "pyta-plain":
    REPORTER = PlainReporter.name

SETTINGS = {
    "output-format": REPORTER,
    "max-line-length": 80,
    # By default, `# >>>` at its end would excuse any line.
    "ignore-long-lines": r"^\s*(>>>.*|(# )?<?https?://\S+>?)$",
    "max-args": 5,
    "max-branches": 4,
    "max-nested-blocks": 4,
    "disable": ["E9989", "E9998", "C0303"],
}


def main(path: str) -> None:
    reporter = python_ta.check_all(path, config=SETTINGS, output=os.devnull)
    findings = [finding for group in reporter.messages.values() for finding in group]
    if not str(reporter.current_file).endswith(path):
        sys.exit("PythonTA did not read the file.")
    for finding in findings:
        text = finding.msg.splitlines()[0]
        if finding.category == "fatal" or finding.symbol == "syntax-error":
            sys.exit(text)
        print(f"{path}:{finding.line}: {text} ({finding.symbol})")
    print("PythonTA has finished.")


main(sys.argv[1])
