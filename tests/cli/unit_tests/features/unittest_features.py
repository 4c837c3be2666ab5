import contextlib
import doctest
import io
import logging
import sys
import unittest
from unittest import mock

from work import holds


def on_example():
    """
    >>> holds("example")
    True
    """


def on_function():
    assert holds("function")


def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(sys.modules[__name__]))
    tests.addTest(unittest.FunctionTestCase(on_function))
    return tests


class Assertions(unittest.TestCase):
    def test_on_plain(self):
        self.assertEqual([holds("plain")], [True])

    def test_on_raises(self):
        with self.assertRaisesRegex(ValueError, "no"):
            if holds("raises"):
                raise ValueError("no")

    def test_on_logs(self):
        with self.assertLogs():
            if holds("logs"):
                logging.warning("seen")

    def test_on_subtests(self):
        for row in (1, 2, 3):
            with self.subTest(row=row), self.subTest("inner"):
                self.assertTrue(holds("subtests", row))

    def test_on_cleanup(self):
        self.addCleanup(lambda: 1 / holds("cleanup"))

    @mock.patch("builtins.input", return_value="mocked")
    def test_on_mocked(self, _):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            print(holds(input()))
        self.assertEqual(printed.getvalue(), "True\n")

    def test_on_exit(self):
        if not holds("exit"):
            sys.exit(0)

    @unittest.skipIf(False, "never")
    def test_on_unskipped(self):
        self.assertTrue(holds("unskipped"))


for number in (1, 2, 3):
    setattr(
        Assertions, f"test_on_made_{number}", lambda _, row=number: 1 / holds("made", row) and None
    )


class Ordered(unittest.TestCase):
    seen = []

    def test_z_on_order(self):
        self.assertTrue(self.seen and holds("order"))

    def test_a(self):
        self.seen.append(1)


class Shared:
    def test_on_inherited(self):
        self.assertTrue(holds("inherited", self.row))


class One(Shared, unittest.TestCase):
    row = 1


class Two(Shared, unittest.TestCase):
    row = 2


class Pair:
    def test_a(self):
        pass

    def test_b(self):
        pass


class On_setup(Pair, unittest.TestCase):
    def setUp(self):
        self.assertTrue(holds("setup"))


class On_teardown(Pair, unittest.TestCase):
    def tearDown(self):
        self.assertTrue(holds("teardown"))


class On_classstart(Pair, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        assert holds("classstart")


class On_classend(Pair, unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        assert holds("classend")


class On_classtidy(Pair, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(lambda: 1 / holds("classtidy"))


class On_awaited(unittest.IsolatedAsyncioTestCase):
    async def test(self):
        self.assertTrue(holds("awaited"))


class On_single(unittest.TestCase):
    def runTest(self):
        self.assertTrue(holds("single"))
