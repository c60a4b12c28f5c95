"""Chat completions at any OpenAI-compatible URL, for extraction and synthesis.

Only `[model]` in config.toml turns this on. The SDK's own variables (OPENAI_API_KEY,
OPENAI_BASE_URL) are never consent, and a key goes only to the host that it was saved for.
"""

import json
import os
import re
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from firsthand import config
from firsthand import home as homes
from firsthand.errors import BadInput
from firsthand.model_faults import MESSAGE_LIMIT, SHORTEST_REPLY_TOKENS, Fault, fault_in
from firsthand.model_faults import ModelError as ModelError
from firsthand.model_faults import ModelUnavailable as ModelUnavailable

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
# The default for extraction.daily_tokens: about 200 episodes.
DAILY_TOKENS = 500_000
# The SDK insists on a key, and local servers ignore it.
NO_KEY = "none"
# For servers that report no usage. Code and logs run denser than prose, which is nearer four.
CHARACTERS_PER_TOKEN = 3.5
# Ollama's count for a prompt that it cut is its context size, or half, give or take this.
WINDOW_SLACK_TOKENS = 4
SMALL_WINDOWS = [2**power for power in range(10, 18)]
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
    return _model(settings, key(home, settings)) if settings.name else None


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


def key(home: Path, settings: Settings) -> str:
    if given := os.environ.get(settings.key_variable, "").strip():
        return given
    try:
        return key_path(home, settings).read_text().strip() or NO_KEY
    except FileNotFoundError:
        return NO_KEY


class Model:
    """One model on one server. It learns the parameters and reply lengths that it rejects."""

    def __init__(self, settings: Settings, key: str = NO_KEY) -> None:
        self.settings = settings
        self._key = key
        self._client: openai.OpenAI | None = None
        # OpenAI's reasoning models refuse the older name; Ollama ignores the newer.
        newer = settings.base_url.startswith(OPENAI_URL)
        self._rejected = frozenset({"max_tokens"} if newer else ())
        self._longest_reply = 0

    def complete(
        self,
        instructions: str,
        material: str,
        *,
        examples: Sequence[tuple[str, str]] = (),
        schema: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
    ) -> Reply:
        """Asks once, or raises a `ModelError`. With `timeout`, the call ends by then, unretried.

        `schema` must be a strict JSON Schema, and `instructions` must describe it too, for
        servers without structured output. Each example is some material and its reply.
        """
        deadline = None if timeout is None else time.monotonic() + timeout
        messages = [
            {"role": "system", "content": instructions},
            *(
                {"role": role, "content": content}
                for example in examples
                for role, content in zip(("user", "assistant"), example, strict=True)
            ),
            {"role": "user", "content": material},
        ]
        wanted = max_tokens or self.settings.max_output_tokens
        rejected, limit = self._rejected, min(wanted, self._longest_reply or wanted)
        while True:
            options = _options(rejected, schema, limit)
            answer = self._post({"messages": messages, **options}, deadline)
            if not isinstance(answer, Fault):
                self._rejected = rejected
                sent = "".join(message["content"] for message in messages)
                return _reply(answer, sent, squeezed=limit < wanted)
            if lower := answer.lower_limit(limit):
                limit = lower
                # A limit that depends on the prompt's length says nothing of the next prompt.
                self._longest_reply = self._longest_reply if answer.too_long else lower
            elif (culprit := answer.culprit(options)) and culprit not in rejected:
                rejected |= {culprit}
            else:
                raise self._explain(answer, deadline)

    def _explain(self, fault: Fault, deadline: float | None) -> ModelError:
        """A 403 may be about the key or about this text. A harmless request tells which."""
        if fault.status == 403 and not (fault.moderated or fault.no_credit):
            harmless = [{"role": "user", "content": "Say: ready"}]
            options = _options(self._rejected, None, SHORTEST_REPLY_TOKENS)
            tried = self._post({"messages": harmless, **options}, deadline)
            if not isinstance(tried, Fault) or tried.status == 400:
                fault = replace(fault, details="moderation")
        if self._key != NO_KEY:
            fault = replace(fault, message=fault.message.replace(self._key, "…"))
        return fault.error(self.settings.host)

    def _post(self, request: dict[str, Any], deadline: float | None) -> bytes | Fault:
        import openai

        client = self._client = self._client or self._connect()
        if deadline is not None:
            seconds = max(deadline - time.monotonic(), 0.01)
            client = client.with_options(timeout=seconds, max_retries=0)
        create = client.chat.completions.with_raw_response.create
        try:
            response = create(model=self.settings.name, **request).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            cause = f"{self.settings.host} did not answer in time."
            raise ModelError("MODEL_TIMEOUT", cause, "Raise model.timeout_seconds.") from None
        except openai.APIError:
            cause = f"The model at {self.settings.base_url} cannot be reached."
            raise ModelUnavailable("MODEL_UNREACHABLE", cause, "Check that it runs.") from None
        fault = fault_in(response.status_code, response.text, response.headers)
        return fault or bytes(response.content)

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


def _reply(body: bytes, sent: str, *, squeezed: bool) -> Reply:
    """`squeezed` says that the server allowed a shorter reply than was asked for."""
    try:
        completion = json.loads(body)
        choice = (completion["choices"] or [{}])[0]
        message = choice.get("message") or {}
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        text = THINKING.sub("", content).strip()
        usage = completion.get("usage") or {}
        counted, read = (int(usage.get(name) or 0) for name in ("total_tokens", "prompt_tokens"))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise ModelError(
            "NOT_A_COMPLETION",
            "The server's answer is not a chat completion.",
            "Check model.base_url, which usually ends in /v1.",
        ) from None
    tokens = max(counted, 0) or estimate_tokens(len(sent) + len(content))
    if _was_cut(sent, read):
        cause = f"The server read only {read:,} tokens of the prompt, and dropped the rest."
        step = "Give the model a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH)."
        raise ModelError("INPUT_TOO_LONG", cause, step, tokens=tokens)
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        why = str(message.get("refusal") or "a content filter stopped it")[:MESSAGE_LIMIT]
        raise ModelError("MODEL_REFUSED", f"The model refused: {why.rstrip('.')}.", tokens=tokens)
    if choice.get("finish_reason") == "length":
        cause = "The model's reply was cut off at its token limit."
        if squeezed:
            step = "Use a model with a larger context, or longer replies."
            raise ModelError("INPUT_TOO_LONG", cause, step, tokens=tokens)
        raise ModelError("REPLY_CUT_OFF", cause, "Raise model.max_output_tokens.", tokens=tokens)
    if not text:
        raise ModelError("EMPTY_REPLY", "The model's reply was empty.", tokens=tokens)
    return Reply(text, tokens)


def _was_cut(sent: str, read_tokens: int) -> bool:
    """Ollama drops the start of a long prompt without a word, but its count then equals its window.

    A low count alone proves nothing, since some servers leave cached tokens out of it.
    """
    at_window = any(abs(read_tokens - size) <= WINDOW_SLACK_TOKENS for size in SMALL_WINDOWS)
    return at_window and len(sent.encode(errors="replace")) > 2 * read_tokens
