import pytest


@pytest.fixture
def teach_name():
    return lambda user: user.type("zhenweiqi").pick(*"甄玮琪")


@pytest.fixture
def file_bytes():
    """All that lies in a store's folder."""
    return lambda store: b"".join(path.read_bytes() for path in sorted(store.path.parent.iterdir()))
