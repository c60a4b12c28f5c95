"""Single values about the store as a whole."""

from firsthand_authority.storage.transaction import Transaction


def get(tx: Transaction, key: str) -> str | None:
    found: str | None = tx.value("SELECT value FROM meta WHERE key = :key", key=key)
    return found


def put(tx: Transaction, key: str, value: object) -> None:
    tx.execute(
        "INSERT INTO meta VALUES (:key, :value) ON CONFLICT (key) DO UPDATE SET value = :value",
        key=key,
        value=str(value),
    )
