"""Ids are hashes of what they name, so that a retry or a second store arrives at the same one."""

import base64
import hashlib
import uuid

MEMORY = "m_"
EPISODE = "e_"
ENTITY = "n_"
CORRECTION = "c_"
REPOSITORY = "r_"

# 60 bits: among a million ids, the chance that any two collide is under one in two million.
LENGTH = 12


def digest(*parts: str) -> str:
    return _hashed(parts)[:12].hex()


def make(prefix: str, *parts: str) -> str:
    return prefix + base64.b32encode(_hashed((prefix, *parts))[:10]).decode().lower()[:LENGTH]


def of_request(prefix: str, user: str, request_id: str) -> str:
    return make(prefix, user, request_id or uuid.uuid4().hex)


def is_one(prefix: str, text: str) -> bool:
    return text.startswith(prefix) and len(text) == len(prefix) + LENGTH


def bare(text: str) -> str:
    """An id or a name without the label that `path` puts before it."""
    label, _, rest = text.strip().partition(":")
    return rest.strip() if rest and label in ("memory", "episode", "entity") else text.strip()


def _hashed(parts: tuple[str, ...]) -> bytes:
    return hashlib.sha256("\0".join(parts).encode()).digest()
