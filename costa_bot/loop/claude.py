"""The Anthropic adapter. Importing the SDK takes seconds, so import this only to call a model."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, get_args

import anthropic
import httpx2
from anthropic.types import (
    ContentBlock,
    Message,
    ParsedMessage,
    ParsedTextBlock,
    RawMessageStreamEvent,
)

from costa_bot.loop.clouds import CLOUDS, Cloud, check_bedrock_models
from costa_bot.loop.model import Call, Json, ModelError, OnText, OnUsage, Reply, TooLongError
from costa_bot.loop.wire import request_body
from costa_bot.settings import Settings
from costa_bot.state.calls import Usage

log = logging.getLogger(__name__)

# The SDK retries nothing once a stream has begun and obeys any Retry-After, so retries are ours.
RETRY_PAUSES = (0.5, 2.0, 5.0)
LONGEST_PAUSE = 30.0

# As Anthropic, Bedrock and llama.cpp word it.
_TOO_LONG = re.compile("prompt is too long|Input is too long|exceeds the available context size")
# What the SDK raises for a dropped stream, bad tool JSON and an empty stream.
_BROKEN_STREAM = (httpx2.HTTPError, ValueError, AssertionError, IndexError, RuntimeError)


@dataclass(frozen=True)
class _Failure:
    cause: str
    transient: bool = True
    retry_after: float = 0.0


class Claude:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cloud = CLOUDS.get(settings.costa_provider)
        if self._cloud:
            self._cloud.check(settings)
        self._client = _client(settings)
        self._messages = self._client.messages  # Imports the rest of the SDK, now and not mid-turn.
        # The SDK would build these on the event loop during the first answer, in some 50 ms.
        kinds = (get_args(get_args(union)[0]) for union in (RawMessageStreamEvent, ContentBlock))
        for streamed in chain[Any]((Message, ParsedMessage, ParsedTextBlock), *kinds):
            streamed.model_rebuild()

    async def reply(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply:
        pauses = iter(RETRY_PAUSES)
        while isinstance(result := await self._attempt(call, on_text, on_usage), _Failure):
            pause = next(pauses, None)
            if pause is None or not result.transient or result.retry_after > LONGEST_PAUSE:
                raise ModelError(result.cause)
            log.info("Trying the model again: %s", result.cause)
            on_text("")
            await asyncio.sleep(max(pause, result.retry_after))
        return result

    async def close(self) -> None:
        await self._client.close()

    async def _attempt(self, call: Call, on_text: OnText, on_usage: OnUsage) -> Reply | _Failure:
        settings = self._settings
        model = settings.costa_small_model if call.small else settings.costa_model
        text, stream, cloud = "", None, self._cloud
        faults: tuple[type[Exception], ...] = _BROKEN_STREAM
        faults += cloud.credential_errors if cloud else ()
        try:
            async with self._messages.stream(**request_body(call, model)) as stream:
                async for delta in stream.text_stream:
                    text += delta
                    on_text(text)
                message = await stream.get_final_message()
        except anthropic.APIStatusError as error:
            if error.status_code == 413 or _TOO_LONG.search(error.api_message or ""):
                raise TooLongError from None
            return _refusal(error, model, call.small, cloud)
        except (anthropic.APIConnectionError, httpx2.ReadTimeout) as error:
            return self._unreachable(error)
        except faults:
            # A cloud's credentials are looked up just before the request is sent.
            if cloud and stream is None:
                cause = f"{cloud.title} has no usable credentials. {cloud.sign_in}"
                return _Failure(cause, transient=False)
            return _Failure("The model's answer broke off.")
        finally:
            if stream is not None:
                with suppress(AssertionError):  # It ended before the first counts came.
                    on_usage(_usage(stream.current_message_snapshot, model))
        if message.stop_reason is None:
            return _Failure("The model's answer broke off.")
        blocks = [_block(each) for each in message.content if not _is_blank(each)]
        return Reply(blocks, message.stop_reason)

    def _unreachable(self, error: Exception) -> _Failure:
        if any(isinstance(each, httpx2.ReadTimeout) for each in (error, error.__cause__)):
            silence = f"The model was silent for {self._settings.costa_model_timeout:g} seconds."
            return _Failure(f"{silence} For a slow one, raise COSTA_MODEL_TIMEOUT.")
        address = self._cloud.needs[0] if self._cloud else "ANTHROPIC_BASE_URL"
        return _Failure(f"The model cannot be reached. Check the network and {address}.")


def _client(
    settings: Settings,
) -> anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex:
    options: dict[str, Any] = {
        "max_retries": 0,
        "timeout": httpx2.Timeout(settings.costa_model_timeout, connect=10),
        "open_telemetry": False,
    }
    if settings.costa_provider == "bedrock":
        check_bedrock_models(settings)
        return anthropic.AsyncAnthropicBedrock(aws_region=settings.aws_region, **options)
    if settings.costa_provider == "vertex":
        region, project = settings.cloud_ml_region, settings.anthropic_vertex_project_id
        return anthropic.AsyncAnthropicVertex(region=region, project_id=project, **options)
    key = settings.anthropic_api_key.get_secret_value()
    return anthropic.AsyncAnthropic(api_key=key, base_url=settings.anthropic_base_url, **options)


def _is_blank(block: ContentBlock) -> bool:
    return block.type == "text" and not block.text.strip()


def _block(block: ContentBlock) -> Json:
    if block.type == "text":
        return {"type": "text", "text": block.text}
    if block.type == "tool_use":
        return {"type": "tool_use", "id": block.id, "name": block.name, "input": block.input}
    return block.to_dict()


def _usage(message: Message, model: str) -> Usage:
    usage = message.usage
    hour = usage.cache_creation.ephemeral_1h_input_tokens if usage.cache_creation else 0
    return Usage(
        model,
        input=usage.input_tokens or 0,
        output=usage.output_tokens or 0,
        cache_read=usage.cache_read_input_tokens or 0,
        cache_write_5m=(usage.cache_creation_input_tokens or 0) - hour,
        cache_write_1h=hour,
    )


def _refusal(
    error: anthropic.APIStatusError, model: str, small: bool, cloud: Cloud | None
) -> _Failure:
    said = error.api_message or f"status {error.status_code}"
    after = error.response.headers.get("retry-after", "")
    wait = float(after) if after.replace(".", "", 1).isdecimal() else 0.0
    if cloud and error.status_code in (401, 403):
        remedy = f"Check that the credentials are current and may use {model}."
        return _Failure(f"{cloud.title} refused access ({said}). {remedy}", transient=False)
    if error.status_code == 401:
        return _Failure("The model's key was refused. Check ANTHROPIC_API_KEY.", transient=False)
    if error.status_code == 404:
        setting = "COSTA_SMALL_MODEL" if small else "COSTA_MODEL"
        return _Failure(f"There is no model {model} there. Check {setting}.", transient=False)
    if error.status_code == 429:
        return _Failure(f"The model's rate or spend limit is reached: {said}", retry_after=wait)
    if error.type == "overloaded_error":
        return _Failure("The model is overloaded. Try again in a minute.", retry_after=wait)
    # An error in the middle of a stream comes with the stream's status, 200.
    transient = error.status_code in (200, 408) or error.status_code >= 500
    return _Failure(f"The model's service answered: {said}", transient, wait)
