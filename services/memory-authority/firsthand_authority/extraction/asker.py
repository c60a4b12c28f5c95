"""Asks the model about one episode within the budget, and again if its reply is unusable."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from firsthand.messages.memory import Memory
from firsthand.model_api import Model, ModelError, Reply
from firsthand_authority.extraction import prompt, reply
from firsthand_authority.extraction.budget import Budget, CapReached
from firsthand_authority.extraction.queue import Pending
from firsthand_authority.extraction.reply import Reading

# What is set aside for the input must not fall short, so this is denser than any estimate.
BYTES_PER_TOKEN = 3
SHORTEST_USEFUL_REPLY_TOKENS = 256
SHORTEST_HALF = 500
WORTH_A_REMINDER = ("EMPTY_REPLY", "INVALID_JSON")


@dataclass(frozen=True)
class Asker:
    model: Model
    form: prompt.Form
    budget: Budget
    daily_tokens: int

    def extract(self, episode: Pending, known: Mapping[str, Memory], excerpt: str) -> Reading:
        material = (
            prompt.material(episode, excerpt, known)
            if self.form.has_context
            else prompt.episode_alone(excerpt)
        )
        try:
            return self._ask_twice(episode, known, material)
        except ModelError as error:
            if error.reason != "INPUT_TOO_LONG" or len(excerpt) < 2 * SHORTEST_HALF:
                raise
        middle = len(excerpt) // 2
        cut = excerpt.rfind("\n", middle // 2, middle) + 1 or middle
        fewer = dict(list(known.items())[: len(known) // 2])
        first, second = (
            self.extract(episode, fewer, half) for half in (excerpt[:cut], excerpt[cut:])
        )
        return first + second

    def _ask_twice(self, episode: Pending, known: Mapping[str, Memory], material: str) -> Reading:
        limit = self.model.settings.max_output_tokens
        limit = min(limit, self.form.reply_tokens or limit)
        try:
            return reply.read(self._call(material, limit).json_object(), episode, known)
        except ModelError as error:
            if error.reason == "REPLY_CUT_OFF":
                limit *= 2
            elif error.reason in WORTH_A_REMINDER:
                material += prompt.REMINDER
            else:
                raise
        return reply.read(self._call(material, limit).json_object(), episode, known)

    def _call(self, material: str, limit: int) -> Reply:
        form = self.form
        sent = form.instructions + material + json.dumps([form.schema, *form.examples])
        input_tokens = len(sent.encode()) // BYTES_PER_TOKEN
        allowed = min(limit, self.daily_tokens - self.budget.spent() - input_tokens)
        if allowed < min(limit, SHORTEST_USEFUL_REPLY_TOKENS):
            raise CapReached
        cost = reserved = input_tokens + allowed
        self.budget.charge(reserved)
        try:
            answer = self.model.complete(
                form.instructions,
                material,
                examples=form.examples,
                schema=form.schema,
                max_tokens=allowed,
            )
            cost = answer.tokens
        except ModelError as error:
            # A call that timed out may have been billed in full.
            cost = reserved if error.reason == "MODEL_TIMEOUT" else error.tokens
            if error.reason == "REPLY_CUT_OFF" and allowed < limit:
                raise CapReached from error
            raise
        finally:
            self.budget.charge(cost - reserved)
        return answer
