import pytest
from work import holds


@pytest.fixture
def doubled(request):
    return 2 * request.param


@pytest.fixture(scope="session")
def whole_session():
    yield
    assert holds("session")


def pytest_generate_tests(metafunc):
    if "generated" in metafunc.fixturenames:
        metafunc.parametrize("generated", [1, 2])
