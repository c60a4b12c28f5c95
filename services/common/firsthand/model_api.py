"""Chat completions at any OpenAI-compatible URL, for extraction and synthesis.

Only `[model]` in config.toml turns this on. The SDK's own variables (OPENAI_API_KEY,
OPENAI_BASE_URL) are never consent, and a key goes only to the host that it was saved for.
"""

import json
import os
import re
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput, Refused

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
# The default for extraction.daily_tokens: about 200 episodes.
DAILY_TOKENS = 500_000
# The SDK insists on a key, and local servers ignore it.
NO_KEY = "none"
# For servers that report no usage. Code and logs run denser than prose, which is nearer four.
CHARACTERS_PER_TOKEN = 3.5
MESSAGE_LIMIT = 200
TOO_LONG = re.compile(r"context[_ ](length|size|window)|too many tokens|prompt is too long", re.I)
ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|structured|grammar", re.I)
THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class Settings:
    """`[model]`."""

    name: str = ""
    base_url: str = OPENAI_URL
    key_variable: str = ""
    timeout_seconds: float = 120.0
    retries: int = 2
    max_output_tokens: int = 4096

    def __post_init__(self) -> None:
        address = urlsplit(self.base_url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError("model.base_url must start with http:// or https://.")
        if address.username is not None:
            raise ValueError("model.base_url must hold no key; `firsthand setup model` saves one.")
        if self.timeout_seconds <= 0 or self.max_output_tokens <= 0 or self.retries < 0:
            raise ValueError("model's time-out and token limit must be above 0, retries 0 or more.")

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.lower()


class ModelError(Refused):
    """A call that gave no usable reply. `tokens` is what it cost all the same."""

    def __init__(self, reason: str, cause: str, next_step: str = "", *, tokens: int = 0) -> None:
        super().__init__(cause, next_step, reason=reason)
        self.tokens = tokens


class ModelUnavailable(ModelError):
    """The fault lies with the server or the account, so any other request would fail as well."""

    retry_after_seconds = 0.0


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: int

    def json_object(self) -> dict[str, Any]:
        """The object in the reply, even where a fence or a sentence surrounds it."""
        for fence in (*re.finditer(r"```(?:json)?\s*(?=\{)", self.text), None):
            start = fence.end() if fence else self.text.find("{")
            try:
                found, _ = json.JSONDecoder(strict=False).raw_decode(self.text, max(start, 0))
            except (ValueError, RecursionError):
                continue
            if isinstance(found, dict):
                return found
        raise ModelError("INVALID_JSON", "The model's reply is not valid JSON.", tokens=self.tokens)


def configured(home: Path) -> "Model | None":
    """The model that config.toml names now, if any. It costs no import of the SDK."""
    settings = config.table(home, "model", Settings)
    return _model(settings, _key(home, settings)) if settings.name else None


def estimate_tokens(characters: int) -> int:
    return round(characters / CHARACTERS_PER_TOKEN)


def key_path(home: Path, settings: Settings) -> Path:
    return home / "keys" / quote(settings.host, safe="")


def save_key(home: Path, settings: Settings, key: str) -> Path:
    """Hosts strip the environment, so services read the key from a file that others cannot."""
    if not re.fullmatch(r"[!-~]+", key):
        raise BadInput("The key is empty, or holds spaces or accents.", "Paste it again.")
    # mkstemp makes the file with mode 0600.
    descriptor, draft = tempfile.mkstemp(dir=homes.folder(home, "keys"))
    with os.fdopen(descriptor, "w") as file:
        file.write(key)
    return Path(draft).replace(key_path(home, settings))


def _key(home: Path, settings: Settings) -> str:
    if key := os.environ.get(settings.key_variable, "").strip():
        return key
    try:
        return key_path(home, settings).read_text().strip() or NO_KEY
    except FileNotFoundError:
        return NO_KEY


class Model:
    """One model on one server. It learns which parameters the server rejects."""

    def __init__(self, settings: Settings, key: str = NO_KEY) -> None:
        self.settings = settings
        self._key = key
        self._client: openai.OpenAI | None = None
        # OpenAI's reasoning models refuse the older name; Ollama ignores the newer.
        newer = settings.base_url.startswith(OPENAI_URL)
        self._rejected = frozenset({"max_tokens"} if newer else ())

    def complete(
        self,
        instructions: str,
        material: str,
        *,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Asks once, or raises a `ModelError`. With `timeout`, the call ends by then, unretried.

        `schema` must be a strict JSON Schema, and `instructions` must describe it too, for
        servers without structured output.
        """
        import openai

        deadline = None if timeout is None else time.monotonic() + timeout
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": material},
        ]
        rejected = self._rejected
        while True:
            options = _options(rejected, schema, max_tokens or self.settings.max_output_tokens)
            try:
                body = self._post({"messages": messages, **options}, deadline)
            except openai.APIStatusError as error:
                if not (culprit := _culprit(error, options)) or culprit in rejected:
                    raise self._explain(error) from None
                rejected |= {culprit}
            except openai.APITimeoutError:
                cause = f"{self.settings.host} did not answer in time."
                raise ModelError("MODEL_TIMEOUT", cause, "Raise model.timeout_seconds.") from None
            except openai.APIError:
                cause = f"The model at {self.settings.base_url} cannot be reached."
                raise ModelUnavailable("MODEL_UNREACHABLE", cause, "Check that it runs.") from None
            else:
                self._rejected = rejected
                return _reply(body, len(instructions) + len(material))

    def _post(self, request: dict[str, Any], deadline: float | None) -> bytes:
        client = self._client = self._client or self._connect()
        if deadline is not None:
            seconds = max(deadline - time.monotonic(), 0.01)
            client = client.with_options(timeout=seconds, max_retries=0)
        create = client.chat.completions.with_raw_response.create
        return bytes(create(model=self.settings.name, **request).content)

    def _connect(self) -> "openai.OpenAI":
        import openai

        # The SDK retries 408, 409, 429, 5xx and lost connections, and honours Retry-After.
        client = openai.OpenAI(
            api_key=self._key,
            base_url=self.settings.base_url,
            timeout=self.settings.timeout_seconds,
            max_retries=self.settings.retries,
            default_headers={"Authorization": f"Bearer {self._key}"},
        )
        # It took these from the environment, where they may belong to another account.
        client.organization = client.project = client.admin_api_key = None
        return client

    def _explain(self, error: "openai.APIStatusError") -> ModelError:
        said = _said(error)
        if self._key != NO_KEY:
            said = said.replace(self._key, "…")
        cause = f"{self.settings.host} answered {error.status_code}: {said[:MESSAGE_LIMIT]}."
        match error.status_code:
            case 401 | 403:
                reason, step = "MODEL_KEY_REJECTED", "Save a key with `firsthand setup model`."
            case 404 | 405:
                reason, step = "MODEL_NOT_FOUND", "Check model.name and model.base_url."
            case 402 | 429 if error.status_code == 402 or error.code == "insufficient_quota":
                reason, step = "MODEL_QUOTA", "Check the account's plan and billing."
            case 429:
                reason, step = "MODEL_RATE_LIMITED", "Try again later."
            case status if status == 413 or TOO_LONG.search(f"{error.code} {said}"):
                return ModelError("INPUT_TOO_LONG", cause, "Give the model a larger context.")
            case 502 | 503 | 504 | 529:
                reason, step = "MODEL_OVERLOADED", "Try again later."
            case _:
                return ModelError("MODEL_FAILED", cause)
        failure = ModelUnavailable(reason, cause, step)
        wait = error.response.headers.get("retry-after", "")
        failure.retry_after_seconds = float(wait) if re.fullmatch(r"\d{1,6}(\.\d+)?", wait) else 0.0
        return failure


_model = lru_cache(maxsize=2)(Model)


def _options(
    rejected: frozenset[str], schema: Mapping[str, Any] | None, max_tokens: int
) -> dict[str, Any]:
    limit = "max_completion_tokens" if "max_tokens" in rejected else "max_tokens"
    wanted = {limit: max_tokens, "temperature": 0, "store": False}
    options: dict[str, Any] = {name: wanted[name] for name in wanted if name not in rejected}
    if schema and "json_schema" not in rejected:
        described = {"name": "reply", "strict": True, "schema": schema}
        options["response_format"] = {"type": "json_schema", "json_schema": described}
    elif schema and "json_object" not in rejected:
        options["response_format"] = {"type": "json_object"}
    return options


def _said(error: "openai.APIStatusError") -> str:
    body = error.body
    said = body.get("message") or body.get("detail") if isinstance(body, dict) else body
    return " ".join(str(said or error.response.reason_phrase).split()).rstrip(".")


def _culprit(error: "openai.APIStatusError", options: Mapping[str, Any]) -> str | None:
    """The optional parameter to do without, where one may be why the request was refused."""
    said = f"{error.param} {error.code} {_said(error)}"
    malformed = error.status_code in (400, 422, 501)
    if TOO_LONG.search(said) or not (malformed or error.status_code == 500):
        return None
    for name in options:
        if name != "response_format" and malformed and re.search(rf"\b{name}\b", said):
            return name
    # Many servers refuse structured output without saying that this is what they refuse.
    if "response_format" in options and (malformed or ABOUT_FORMAT.search(said)):
        return str(options["response_format"]["type"])
    return None


def _reply(body: bytes, sent_characters: int) -> Reply:
    try:
        completion = json.loads(body)
        choice = (completion["choices"] or [{}])[0]
        message = choice.get("message") or {}
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        text = THINKING.sub("", content).strip()
        counted = int((completion.get("usage") or {}).get("total_tokens") or 0)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ModelError(
            "NOT_A_COMPLETION",
            "The server's answer is not a chat completion.",
            "Check model.base_url, which usually ends in /v1.",
        ) from None
    tokens = max(counted, 0) or estimate_tokens(sent_characters + len(content))
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        why = str(message.get("refusal") or "a content filter stopped it")[:MESSAGE_LIMIT]
        raise ModelError("MODEL_REFUSED", f"The model refused: {why.rstrip('.')}.", tokens=tokens)
    if choice.get("finish_reason") == "length":
        cause = "The model's reply was cut off at its token limit."
        raise ModelError("REPLY_CUT_OFF", cause, "Raise model.max_output_tokens.", tokens=tokens)
    if not text:
        raise ModelError("EMPTY_REPLY", "The model's reply was empty.", tokens=tokens)
    return Reply(text, tokens)
