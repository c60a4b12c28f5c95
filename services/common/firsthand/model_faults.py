"""Reads a model server's error, and decides whether it is about one request or about all.

Servers agree on little. The status may be 200, and a 400 may mean that the account has no credit,
so the words count as well as the status.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import responses
from typing import Any

from firsthand.errors import Refused

MESSAGE_LIMIT = 200
SHORTEST_REPLY_TOKENS = 256
MALFORMED = (400, 422, 501)

TOO_LONG = re.compile(r"context[_ ](length|size|window)|too many tokens|prompt is too long", re.I)
ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|structured|grammar", re.I)
ABOUT_REPLY = re.compile(r"max_?(\w+_)?tokens|(completion|output) ?tokens|in the completion", re.I)
TOO_LARGE = re.compile(
    r"too (large|high|big)|at most|maximum|less than|exceed|range|<=|> ?\d", re.I
)
MODERATED = re.compile(r"moderat|flagged|guardrail|content.?(policy|filter|management)", re.I)
NO_CREDIT = re.compile(
    r"credit balance|insufficient.(credit|balance|fund|quota)|(no|out of|enough|any) credit"
    r"|billing|arrearage|(usage|spending|key) limit|budget.{0,12}exceeded",
    re.I,
)
BAD_KEY = re.compile(
    r"api.?key.{0,12}(not valid|invalid|expired)|(incorrect|invalid).api.?key", re.I
)


class ModelError(Refused):
    """A call that gave no usable reply. `tokens` is what it cost all the same."""

    def __init__(self, reason: str, cause: str, next_step: str = "", *, tokens: int = 0) -> None:
        super().__init__(cause, next_step, reason=reason)
        self.tokens = tokens


class ModelUnavailable(ModelError):
    """The fault lies with the server or the account, so any other request would fail as well."""

    retry_after_seconds = 0.0


@dataclass(frozen=True)
class Fault:
    status: int
    message: str
    details: str
    """The error's code, type and parameter, and the names in its metadata."""
    retry_after_seconds: float

    def says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(f"{self.details} {self.message}"))

    @property
    def too_long(self) -> bool:
        return self.status == 413 or self.says(TOO_LONG)

    @property
    def moderated(self) -> bool:
        return self.status in (200, 400, 403, 451) and self.says(MODERATED)

    @property
    def no_credit(self) -> bool:
        # A plain rate limit may mention billing too, as the way to a higher one.
        if self.status == 429:
            return "insufficient_quota" in self.details
        return self.status == 402 or (self.status in (200, 400, 403) and self.says(NO_CREDIT))

    def lower_limit(self, sent: int) -> int | None:
        """A limit on the reply's tokens to try next, if the one that was sent is too large."""
        if self.status not in MALFORMED or not (self.says(ABOUT_REPLY) and self.says(TOO_LARGE)):
            return None
        named = [] if self.too_long else map(int, re.findall(r"\b\d{3,7}\b", self.message))
        lower = max((each for each in named if SHORTEST_REPLY_TOKENS <= each < sent), default=0)
        return lower or (sent // 2 if sent >= 2 * SHORTEST_REPLY_TOKENS else None)

    def culprit(self, options: Mapping[str, Any]) -> str | None:
        """The optional parameter to do without, where one may be why the request was refused."""
        malformed = self.status in MALFORMED
        explained = self.too_long or self.no_credit or self.moderated or self.says(BAD_KEY)
        if explained or not (malformed or self.status == 500):
            return None
        for name in options:
            if name != "response_format" and malformed and self.says(re.compile(rf"\b{name}\b")):
                return name
        # Many servers refuse structured output without saying that this is what they refuse.
        if "response_format" in options and (malformed or self.says(ABOUT_FORMAT)):
            return str(options["response_format"]["type"])
        return None

    def error(self, host: str) -> ModelError:
        cause = f"{host} answered {self.status}: {self.message[:MESSAGE_LIMIT]}."
        match self.status:
            case _ if self.moderated:
                return ModelError("MODEL_REFUSED", cause)
            case _ if self.no_credit:
                reason, step = "MODEL_QUOTA", "Check the account's plan and billing."
            case status if status in (401, 403) or self.says(BAD_KEY):
                reason, step = "MODEL_KEY_REJECTED", "Save a key with `firsthand setup model`."
            case 404 | 405:
                reason, step = "MODEL_NOT_FOUND", "Check model.name and model.base_url."
            case 429:
                reason, step = "MODEL_RATE_LIMITED", "Try again later."
            case _ if self.too_long:
                return ModelError("INPUT_TOO_LONG", cause, "Give the model a larger context.")
            case 502 | 503 | 504 | 529:
                reason, step = "MODEL_OVERLOADED", "Try again later."
            case _:
                return ModelError("MODEL_FAILED", cause)
        failure = ModelUnavailable(reason, cause, step)
        failure.retry_after_seconds = self.retry_after_seconds
        return failure


def fault_in(status: int, body: str, headers: Mapping[str, str]) -> Fault | None:
    """The error in a response, if there is one. OpenRouter gives the true status in the body."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        parsed = body
    error: Any
    match parsed:
        case {"error": error} | [{"error": error}, *_] if error:
            pass
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"choices": [{"finish_reason": "error"}, *_]}:
            error = "The model failed in the middle of its reply"
        case _ if status < 300:
            return None
        case _:
            error = parsed
    fields = error if isinstance(error, dict) else {"message": error}
    if status < 300 and re.fullmatch(r"[45][0-9][0-9]", str(fields.get("code"))):
        status = int(fields["code"])
    message = fields.get("message") or fields.get("detail") or responses.get(status, "An error")
    # The metadata's values may quote the prompt, whose words must not decide anything.
    metadata = fields["metadata"] if isinstance(fields.get("metadata"), dict) else {}
    details = [*(fields.get(name) for name in ("code", "type", "param")), *metadata]
    wait = headers.get("retry-after", "")
    return Fault(
        status,
        " ".join(str(message).split()).rstrip("."),
        " ".join(map(str, [*details, metadata.get("error_type")])),
        float(wait) if re.fullmatch(r"\d{1,6}(\.\d+)?", wait) else 0.0,
    )
