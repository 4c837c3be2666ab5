import asyncio
import sys
import unittest
import warnings
from unittest import mock

import pytest
import work
from work import Coin, holds


def test_on_plain():
    assert holds("plain")


@pytest.mark.parametrize("row", [1, 2, 3])
def test_on_rows(row):
    assert holds("rows", row)


@pytest.mark.parametrize("row", [1, 2])
@pytest.mark.parametrize("text", ["a b", "é\n", "x::y[0]"])
def test_on_stacked(row, text):
    assert holds("stacked", row)


@pytest.mark.parametrize("row", [1, 2, 3], ids=["same"] * 3)
def test_on_same(row):
    assert holds("same", row)


@pytest.mark.parametrize("coin", [Coin(1), Coin(2), Coin(3)], ids=str)
def test_on_named(coin):
    assert holds("named", coin.worth)


@pytest.mark.parametrize("doubled", [1, pytest.param(2, id="two")], indirect=True)
def test_on_indirect(doubled):
    assert holds("indirect", doubled // 2)


def test_on_generated(generated):
    assert holds("generated", generated)


@pytest.fixture(params=[1, 2], ids=lambda worth: str(Coin(worth)))
def purse(request):
    return request.param


def test_on_fixtures(purse):
    assert holds("fixtures", purse)


@pytest.fixture
def opened():
    assert holds("setup")


def test_on_setup(opened):
    pass


@pytest.fixture
def closed():
    yield
    assert holds("teardown")


@pytest.mark.usefixtures("closed")
def test_on_teardown():
    pass


def test_on_finalizer(request):
    request.addfinalizer(lambda: 1 / holds("finalizer"))


class TestOuter:
    seen = []

    @pytest.fixture(autouse=True)
    def count(self):
        self.seen.append(1)

    def test_first(self):
        pass

    def test_on_order(self):
        assert len(self.seen) == 2 and holds("order")

    class TestInner:
        def test_on_nested(self):
            assert holds("nested")


class Base:
    def test_on_inherited(self):
        assert holds("inherited", self.row)


class TestOne(Base):
    row = 1


class TestTwo(Base):
    row = 2


class TestOn_opening:
    @classmethod
    def setup_class(cls):
        assert holds("opening")

    def test_a(self):
        pass

    def test_b(self):
        pass


class TestOn_last:
    @classmethod
    def teardown_class(cls):
        assert holds("last")

    def test_a(self):
        pass

    def test_b(self):
        pass


def test_on_raises():
    with pytest.raises(ValueError, match="no"):
        if holds("raises"):
            raise ValueError("no")


def test_on_warns():
    with pytest.warns(UserWarning):
        if holds("warns"):
            warnings.warn("old", stacklevel=1)


@pytest.mark.filterwarnings("error")
def test_on_filter():
    if not holds("filter"):
        warnings.warn("old", stacklevel=1)


def test_on_approx():
    assert [0.1 + 0.2 * holds("approx")] == pytest.approx([0.3])


def test_on_captured(capsys):
    print(holds("captured"))
    assert capsys.readouterr().out == "True\n"


def test_on_descriptor(capfd):
    sys.stderr.write(str(holds("descriptor")))
    assert capfd.readouterr().err == "True"


def test_on_patched(monkeypatch, tmp_path):
    monkeypatch.setattr("builtins.input", lambda: "patched")
    monkeypatch.chdir(tmp_path)
    assert holds(input())


def test_on_mocked():
    with mock.patch.object(work, "BROKEN", work.BROKEN) as broken:
        assert [holds("mocked"), broken] == [True, mock.ANY]


def test_on_fail():
    if not holds("fail"):
        pytest.fail("no")


def test_on_exit():
    if not holds("exit"):
        sys.exit(0)


def test_on_awaited():
    async def ask():
        return holds("awaited")

    assert asyncio.run(ask())


@pytest.mark.skipif(sys.version_info < (3,), reason="never")
def test_on_unskipped():
    assert holds("unskipped")


class Classic(unittest.TestCase):
    def test_on_classic(self):
        self.assertTrue(holds("classic"))

    def test_on_subtests(self):
        for row in (1, 2, 3):
            with self.subTest(row=row):
                self.assertTrue(holds("subtests", row))


def test_on_session(whole_session):
    pass
