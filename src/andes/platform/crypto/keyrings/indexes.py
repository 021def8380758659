"""The index that an encrypted column needs if its table grows with history."""

from sqlalchemy import Index, text

from andes.platform.crypto.keyrings.columns import key_prefix


def key_index(name: str, column: str) -> Index:
    """Lets `count_by_key` go from one key's values to the next key's, without reading those in between."""
    return Index(name, text(key_prefix(column)), postgresql_where=text(f"{column} IS NOT NULL"))
