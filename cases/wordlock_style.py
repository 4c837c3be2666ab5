"""Runs PythonTA on one file with Wordlock's settings, and prints a line a finding."""

import os
import sys

import python_ta
from python_ta.reporters.plain_reporter import PlainReporter

# Any other reporter opens a browser, and versions differ in what they call this one.
REPORTER = "python_ta.reporters.PlainReporter"
if PlainReporter.name == "pyta-plain":
    REPORTER = PlainReporter.name

# The checks that the course switched off. Some no longer exist.
OFF = """
C0122 C0123 C0200 C0303 C0304 C0325 C0327 C0328 C0401 C0402 C0403 C0413 C1801 E0100 E0105 E0106
E0111 E0112 E0113 E0114 E0115 E0116 E0117 E0202 E0241 E0603 E0604 E0704 E1124 E1125 E1129 E1132
E1200 E1201 E1202 E1205 E1206 E1300 E1301 E1302 E1303 E1304 E1700 E1701 E9989 E9998 R0201 R0204
R0401 R0901 R0903 R0904 R0911 R0916 R1705 R1714 W0105 W0108 W0110 W0120 W0122 W0123 W0124 W0141
W0150 W0211 W0231 W0232 W0311 W0332 W0402 W0403 W0410 W0511 W0512 W0601 W0602 W0603 W0604 W0611
W0614 W0622 W0623 W0640 W1201 W1300 W1301 W1302 W1304 W1306 W1307 W1402 W1501 W1502 W1505
similarities newstyle python3
""".split()

SETTINGS = {
    "output-format": REPORTER,
    "max-line-length": 80,
    # By default, `# >>>` at its end would excuse any line.
    "ignore-long-lines": r"^\s*(>>>.*|(# )?<?https?://\S+>?)$",
    "max-args": 5,
    "max-branches": 4,
    "max-nested-blocks": 4,
    "disable": OFF,
    "allowed-import-modules": ["doctest", "unittest", "python_ta", "typing"],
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
