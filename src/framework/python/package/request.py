"""Which tests Fairmark asks for, and the ids by which it knows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Request:
    def __init__(self, text: str) -> None:
        self._values: dict[str, list[str]] = {}
        for line in text.split("\n"):
            key, _, value = line.partition(" ")
            self._values.setdefault(key, []).append(value)
        self.is_survey = "survey" in self._values
        self._wanted, self._skipped = set(self.all("want")), set(self.all("skip"))
        self._listed: dict[str, dict[int, str]] = {}
        for line in self.all("listed"):
            position, _, test = line.partition(" ")
            cases = self._listed.setdefault(_family(test), {})
            cases[len(cases) if position == "-" else int(position)] = test
        self._known = {test for cases in self._listed.values() for test in cases.values()}
        self._open_families = {_family(test) for test in self._wanted if self.all("unlisted")}

    def all(self, key: str) -> list[str]:
        return self._values.get(key, [])

    def one(self, key: str) -> str:
        return self._values[key][0]

    def wants(self, test: str) -> bool:
        is_new_case = test not in self._known and _family(test) in self._open_families
        return (self.is_survey or test in self._wanted or is_new_case) and test not in self._skipped

    def pair_off(self, found: Sequence[str]) -> dict[str, str]:
        """The recorded id of each test that a class now names otherwise.

        A method that is made in a loop may take its name from the submission. That is told from a
        missing test by the class having as many tests as before.
        """
        unknown: dict[str, list[str]] = {}
        missing: dict[str, list[str]] = {}
        for test in found if self.all("unlisted") else ():
            if test not in self._known:
                unknown.setdefault(test.rpartition("::")[0], []).append(test)
        for test in sorted(self._known.difference(found)):
            missing.setdefault(test.rpartition("::")[0], []).append(test)
        pairs = [(tests, missing.get(holder, [])) for holder, tests in unknown.items()]
        return {new: old for a, b in pairs if len(a) == len(b) for new, old in zip(a, b)}

    def identify(self, names: Sequence[str]) -> list[dict[str, Any]]:
        """Gives each test an id of its own, from the names that the framework gives them in order.

        A parameter's name may come from the submission. So where a function's cases are not named
        as they were for the reference, they are known by their positions.
        """
        times: dict[str, int] = {}
        families: dict[str, list[dict[str, Any]]] = {}
        tests = []
        for name in names:
            times[name] = times.get(name, 0) + 1
            cases = families.setdefault(_family(name), [])
            number = f" #{times[name]}" if times[name] > 1 else ""
            cases.append({"id": name + number, "position": len(cases)})
            tests.append(cases[-1])
        for family, cases in families.items():
            listed = self._listed.get(family, {})
            if not set(listed.values()) <= {case["id"] for case in cases}:
                for position, case in enumerate(cases):
                    case["id"] = listed.get(position, f"{case['id']} #{position + 1}")
        return tests


def _family(test: str) -> str:
    """A test's id without its parameters or its number."""
    file, _, name = test.partition("::")
    return file + "::" + name.partition("[")[0].partition(" #")[0]
