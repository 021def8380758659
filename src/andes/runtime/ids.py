from ulid import ULID


def new_id(prefix: str = "") -> str:
    """An id that sorts by time."""
    return f"{prefix}{ULID()}"
