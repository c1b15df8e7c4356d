import tests.support  # noqa: F401  It sets a variable that gRPC reads as it is imported.


def pytest_collection_modifyitems(items):
    """A long test that came last would keep one core busy after the others had run out of work."""
    items.sort(key=lambda item: not item.get_closest_marker("long"))
