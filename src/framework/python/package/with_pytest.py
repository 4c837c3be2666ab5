"""Runs pytest once, with a plugin that reports each test."""

from __future__ import annotations

import argparse
import ast
import io
import os
import shlex
import sys
from collections.abc import Callable, Generator
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite
from _pytest.config.findpaths import load_config_dict_from_file

from .guard import Guard
from .session import Session, about, failure, failure_from

SETTINGS = ("pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")
# These would keep files, reorder the tests, or write where the tests' output is gathered.
UNWANTED_PLUGINS = ("cacheprovider", "faulthandler", "randomly", "xdist", "sugar")


def run(session: Session, guard: Guard, admit_submission: Callable[[], None]) -> None:
    files = session.request.all("file")
    settings = [path for path in files if os.path.basename(path) in SETTINGS]
    if not settings:
        settings = [".fairmark/pytest.ini"]
        open(settings[0], "w").close()
    modules = [path for path in files if path.endswith(".py")]
    tests = [p for p in modules if os.path.basename(p) not in ("conftest.py", "__init__.py")]
    options = ["-c", settings[0], "--rootdir=.", "--confcutdir=.", "-o", "addopts=", "-s", "-qq"]
    options += ["--tb=native", "--color=no", "--continue-on-collection-errors"]
    options += _options_that_judge(settings[0])
    options += [f"-pno:{name}" for name in UNWANTED_PLUGINS]
    if session.request.all("needs"):
        # The plugins that the tests use are known by now. Others would only slow or change them.
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        options += [f"-p{name}" for name in _plugins_of(session.request.all("needs"))]

    explain_assertions = rewrite.rewrite_asserts

    def rewrite_asserts(tree: ast.Module, source: bytes, path: str, *rest: Any) -> None:
        # The guard goes second, so that pytest's explanations do not mention it.
        explain_assertions(tree, source, path, *rest)
        if os.path.normpath(path) in session.course:
            guard.rewrite(tree, path)

    vars(rewrite)["rewrite_asserts"] = rewrite_asserts
    plugin = Reporter(session, guard, admit_submission)
    try:
        status = pytest.main([*options, *(f"./{path}" for path in tests)], plugins=[plugin])
    except Exception as error:
        # pytest lets through what a hook raises at the end of the session.
        session.broken("", failure_from(error))
        return
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        session.give_up()
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        if not plugin.has_seen_failure:
            session.broken("", failure("asserted", f"pytest ended with status {int(status)}"))


def _options_that_judge(settings: str) -> list[str]:
    """Those of `addopts` that can fail a test. The rest choose, order or report tests."""
    setting: Any = (load_config_dict_from_file(Path(settings)) or {}).get("addopts", "")
    # pytest 9 wraps each value.
    words = getattr(setting, "value", setting)
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-W", "--pythonwarnings", action="append", default=[])
    found, _ = parser.parse_known_args(shlex.split(words) if isinstance(words, str) else words)
    return [f"-W{rule}" for rule in found.pythonwarnings]


def _plugins_of(modules: list[str]) -> set[str]:
    if set(modules) <= {"pytest", "gradescope_utils"}:
        return set()
    points = [point for package in distributions() for point in package.entry_points]
    plugins = [point for point in points if point.group == "pytest11"]
    return {point.name for point in plugins if point.value.partition(".")[0] in modules}


class Reporter:
    def __init__(self, session: Session, guard: Guard, admit: Callable[[], None]) -> None:
        self._session, self._guard, self._admit = session, guard, admit
        self._stdout = sys.stdout
        self._failure: dict[str, Any] | None = None
        self._has_passed = self.has_seen_failure = False
        self._identities: dict[int, dict[str, Any]] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        # The installed plugins are loaded by now, and a conftest.py may import the submission.
        self._admit()
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self._session.broken("", failure_from(error.__cause__ or error))
        # pytest's own report goes to whichever stream this is when it is configured.
        self._stdout, sys.stdout = sys.stdout, io.StringIO()

    def pytest_sessionstart(self) -> None:
        sys.stdout = self._stdout

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        self.has_seen_failure = True
        if not isinstance(node, pytest.Item):
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError) and error.__cause__
            self._session.broken(node.nodeid, failure_from(is_wrapped or error))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            self._session.broken(collector.nodeid, failure_from(outcome.excinfo[1]))
        elif outcome.get_result().skipped:
            reason = outcome.get_result().longrepr[2]
            self._session.broken(collector.nodeid, failure("skipped", reason))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        request = self._session.request
        if request.is_survey:
            items[:] = [item for item in items if not self._is_submitted(item)]
        identities = request.identify([item.nodeid for item in items])
        self._identities = dict(zip(map(id, items), identities))
        items[:] = [item for item, it in zip(items, identities) if request.wants(it["id"])]
        self._guard.loaded()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        function = getattr(item, "function", None)
        name = getattr(item, "originalname", item.name)
        test = about(self._identities[id(item)], function, name, getattr(item, "cls", None))
        for key, mark in (("weight", "weight"), ("weight", "points"), ("visibility", "visibility")):
            test[key] = next((m.args[0] for m in item.iter_markers(mark) if m.args), test[key])
        if self._session.request.is_survey:
            self._note_plugins(item)
        self._failure, self._has_passed = None, False
        parameters = getattr(getattr(item, "callspec", None), "params", {}).values()
        self._guard.start(test, function, getattr(item, "fixturenames", ()), parameters)
        outcome = yield
        if outcome.excinfo:
            self._session.end(failure_from(outcome.excinfo[1]))
            # pytest gives up after an interrupt, so the other tests need a new process.
            self._session.leave(reached="paused")
        found = self._failure or (None if self._has_passed else failure("skipped"))
        self._guard.end(found, getattr(function, "__score__", None))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self.has_seen_failure |= report.failed
        if call.excinfo:
            found = failure_from(call.excinfo.value)
            if report.skipped:
                found = failure("skipped", found["text"] or "it is expected to fail")
            self._failure = self._failure or found
        elif not report.passed:
            self._failure = self._failure or failure("asserted", str(report.longrepr))
        elif call.when == "call":
            self._has_passed = True

    def _is_submitted(self, item: Any) -> bool:
        """A test that `import *` has brought in from the reference is none of the course's."""
        return self._session.defines(getattr(item, "cls", None) or getattr(item, "function", None))

    def _note_plugins(self, item: Any) -> None:
        """A test needs the plugins whose fixtures or marks it uses, though it imports none."""
        fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        used = {found[-1].func.__module__.partition(".")[0] for found in fixtures.values()}
        used |= {f"pytest_{mark.name}" for mark in item.iter_markers()}
        for plugin, package in item.config.pluginmanager.list_plugin_distinfo():
            module = getattr(plugin, "__name__", "").partition(".")[0]
            if module in used:
                self._session.send(needs={"module": module, "package": package.project_name})
