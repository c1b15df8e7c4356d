"""Asking an endpoint that speaks OpenAI's API, and waiting for one that is busy."""

import json
import os
import random
import re
import sys
from collections import Counter
from functools import cached_property
from time import monotonic, sleep
from typing import Any

import openai

from cardhall_bots.playing import Outage

Message = dict[str, str]

_OPENAI = "https://api.openai.com/v1"
_TRIES = 4  # While the provider fails.
_PATIENCE_SECONDS = 3600  # While it limits our rate.
_LONGEST_PAUSE_SECONDS = 30
_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted")  # These come as rate limits.


class Provider:
    def __init__(self, model: str) -> None:
        self._model, self._key = model, os.environ.get("OPENAI_API_KEY", "").strip()
        self._url = os.environ.get("OPENAI_BASE_URL", "").strip()

    @cached_property
    def _client(self) -> openai.OpenAI:
        if not (self._key or self._url):
            raise Outage("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key")
        if not (self._key.isascii() and self._key.isprintable()):
            raise Outage("OPENAI_API_KEY has a character that no key has; copy it again")
        if not re.fullmatch(r"(https?://([^\s/@]+@)?([\w.-]+|\[[\w:]+\])(:\d+)?(/\S*)?)?", self._url):
            raise Outage("write OPENAI_BASE_URL like http://127.0.0.1:8080/v1")
        # A server of one's own needs no key, but the client does.
        return openai.OpenAI(api_key=self._key or "none", base_url=self._url or _OPENAI, max_retries=0)

    def ask(self, messages: list[Message], usage: Counter[str]) -> tuple[str, str]:
        """The model's thoughts, if it gives them apart, and its answer. Raises Outage."""
        response = self._patiently(messages, usage)
        try:
            body = json.loads(response)
            message, tokens = body["choices"][0]["message"], body.get("usage") or {}
            usage["tokens_in"] += tokens.get("prompt_tokens") or 0
            usage["tokens_out"] += tokens.get("completion_tokens") or 0
            thoughts = message.get("reasoning_content") or message.get("reasoning") or ""
            return self._without_key(thoughts), self._without_key(message.get("content") or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            shown = self._without_key(response)[:300]
            raise Outage(f"its endpoint's answer is no chat completion: {shown}") from None

    def _patiently(self, messages: Any, usage: Counter[str]) -> str:
        create, failures = self._client.chat.completions.with_raw_response.create, 0
        deadline = monotonic() + _PATIENCE_SECONDS
        pause = 0.25
        while True:
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            try:
                return create(model=self._model, messages=messages, extra_body=_settings()).text
            except openai.RateLimitError as error:
                asked = error.response.headers.get("retry-after", "")
                pause = max(pause, float(asked)) if asked.replace(".", "", 1).isdecimal() else pause
                if error.code in _OUT_OF_CREDIT or monotonic() + pause > deadline:
                    raise self._outage(error) from None
                print(f"the rate is limited; waiting {pause:g} s", file=sys.stderr)
            except (openai.APIConnectionError, openai.InternalServerError) as error:
                if (failures := failures + 1) == _TRIES:
                    raise self._outage(error) from None
            except (openai.OpenAIError, ValueError) as error:
                raise self._outage(error) from None
            usage["retries"] += 1
            sleep(pause * random.uniform(1, 1.25))  # Or all the games would ask again at once.

    def _outage(self, error: Exception) -> Outage:
        if isinstance(error, openai.AuthenticationError):
            return Outage("its endpoint refuses the key in OPENAI_API_KEY")  # It may quote a part of it.
        cause = f"{error} {error.__cause__}" if isinstance(error, openai.APIConnectionError) else str(error)
        return Outage(f"asking {self._client.base_url.netloc.decode()} failed: {self._without_key(cause)}")

    def _without_key(self, text: str) -> str:
        """A short one is only a stand-in, and may be a part of any word."""
        return text.replace(self._key, "…") if len(self._key) >= 8 else str(text)


def _settings() -> dict[str, Any]:
    try:
        return dict(json.loads(os.environ.get("CARDHALL_REQUEST") or "{}"))
    except (ValueError, TypeError):
        raise Outage('CARDHALL_REQUEST must be a JSON object, such as {"temperature": 0}') from None
