"""Runs a course's Python tests with their own framework, and reports each one to Fairmark.

The request comes on stdin and the events go to stdout. `model/test_events.rs` describes both.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys

from . import imports
from .guard import Guard
from .session import ROOT, Session


def main() -> None:
    del sys.path[0]
    session = Session()
    framework = session.request.one("framework")
    for module in [framework, *session.request.all("needs")]:
        if importlib.util.find_spec(module) is None:
            session.send(absent=module)
    runner = importlib.import_module(f".with_{framework}", __name__)
    if session.request.is_survey:
        importlib.import_module(".survey", __name__).describe(session)
    if importlib.util.find_spec("gradescope_utils"):
        # Its check for missing files would look in Gradescope's own folder.
        files = importlib.import_module("gradescope_utils.autograder_utils.files")
        files.check_submitted_files.__defaults__ = (ROOT,)
    guard = Guard(session)
    # With no name to import them by, these modules are harder for a submission to patch.
    for name in [name for name in sys.modules if name.partition(".")[0] == __name__]:
        del sys.modules[name]

    def admit_submission() -> None:
        imports.arrange(session, guard)
        guard.remember()
        session.begin()

    runner.run(session, guard, admit_submission)
    session.leave(reached="finished")
