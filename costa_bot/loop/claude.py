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

from costa_bot import network
from costa_bot.loop.clouds import CLOUDS, Cloud, check_bedrock_models, share_proxy
from costa_bot.loop.model import (
    LOCAL,
    Call,
    Json,
    ModelError,
    OnText,
    OnUsage,
    Reply,
    TooLongError,
    WorkspaceError,
)
from costa_bot.loop.wire import request_body
from costa_bot.settings import Settings
from costa_bot.state.calls import Usage

log = logging.getLogger(__name__)

# The SDK retries nothing once a stream has begun and obeys any Retry-After, so retries are ours.
RETRY_PAUSES = (0.5, 2.0, 5.0)
LONGEST_PAUSE = 30.0

_WORKSPACE_ID_HINT = "It starts wrkspc_, and is in the Claude Console under Settings > Workspaces."
# As Anthropic, Bedrock and llama.cpp word it.
_TOO_LONG = re.compile("prompt is too long|Input is too long|exceeds the available context size")
# As Anthropic words it, and a gateway that does not know the field.
_NO_EFFORT = re.compile(r"\beffort\b|output_config")
_OLD_ON_BEDROCK = re.compile(r"(?i)anthropic_version|API version")
# What the SDK raises for a dropped stream, bad tool JSON and an empty stream.
_BROKEN_STREAM = (httpx2.HTTPError, ValueError, AssertionError, IndexError, RuntimeError)
_PROXY_FAILURES = (httpx2.ProxyError, httpx2.ConnectError, httpx2.ConnectTimeout)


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
            share_proxy(settings)
        try:
            self._client = _client(settings)
            # Only the client knows a cloud's address, on which NO_PROXY depends.
            self._proxy = network.proxy_for(settings, str(self._client.base_url))
        except network.NetworkError as error:
            raise ModelError(str(error)) from None
        if self._proxy:
            self._client = _client(settings, self._proxy)
        self._models_without_effort: set[str] = set()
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
        body = request_body(call, model, takes_effort=model not in self._models_without_effort)
        try:
            async with self._messages.stream(**body) as stream:
                async for delta in stream.text_stream:
                    text += delta
                    on_text(text)
                message = await stream.get_final_message()
        except anthropic.APIStatusError as error:
            if error.status_code == 413 or _TOO_LONG.search(error.api_message or ""):
                raise TooLongError from None
            is_invalid = error.status_code in (400, 422)
            if is_invalid and "output_config" in body and _NO_EFFORT.search(str(error.body)):
                self._models_without_effort.add(model)
                return await self._attempt(call, on_text, on_usage)
            if not cloud and error.status_code in (400, 403, 404):
                _check_workspace(error.api_message or "", settings)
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
                    on_usage(_usage(stream.current_message_snapshot, self._billed_as(model)))
        if message.stop_reason is None:
            return _Failure("The model's answer broke off.")
        blocks = [_block(each) for each in message.content if not _is_blank(each)]
        return Reply(blocks, message.stop_reason)

    def _billed_as(self, model: str) -> str:
        """Claude behind a gateway on this machine is still paid for."""
        is_here = not self._cloud and network.is_this_machine(self._client.base_url.host)
        return model + LOCAL if is_here and "claude" not in model.lower() else model

    def _unreachable(self, error: Exception) -> _Failure:
        if any(isinstance(each, httpx2.ReadTimeout) for each in (error, error.__cause__)):
            silence = f"The model was silent for {self._settings.costa_model_timeout:g} seconds."
            return _Failure(f"{silence} For a slow one, raise COSTA_MODEL_TIMEOUT.")
        if said := network.explain(error):
            return _Failure(f"The model cannot be reached. {said}", transient=False)
        if self._proxy and isinstance(cause := error.__cause__, _PROXY_FAILURES):
            if status := re.match(r"\d{3}", str(cause)):
                refusal = network.ProxyError.refused(status[0])
                return _Failure(f"The model cannot be reached. {refusal}", refusal.may_pass)
            return _Failure(f"The model cannot be reached. {network.ProxyError.unreachable()}")
        address = self._cloud.needs[0] if self._cloud else "ANTHROPIC_BASE_URL"
        return _Failure(f"The model cannot be reached. Check the network and {address}.")


def _client(
    settings: Settings, proxy: str | None = None
) -> anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex:
    options: dict[str, Any] = {
        "max_retries": 0,
        "timeout": httpx2.Timeout(settings.costa_model_timeout, connect=10),
        "open_telemetry": False,
        "http_client": anthropic.DefaultAsyncHttpxClient(
            proxy=proxy, verify=network.certificates(settings), trust_env=False
        ),
    }
    if settings.costa_provider == "bedrock":
        check_bedrock_models(settings)
        return anthropic.AsyncAnthropicBedrock(aws_region=settings.aws_region, **options)
    if settings.costa_provider == "vertex":
        region, project = settings.cloud_ml_region, settings.anthropic_vertex_project_id
        return anthropic.AsyncAnthropicVertex(region=region, project_id=project, **options)
    if workspace := settings.anthropic_workspace_id:
        if not re.fullmatch(r"[\w-]+", workspace, re.ASCII):
            raise WorkspaceError(f"ANTHROPIC_WORKSPACE_ID is not an id. {_WORKSPACE_ID_HINT}")
        options["default_headers"] = {"anthropic-workspace-id": workspace}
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


def _check_workspace(said: str, settings: Settings) -> None:
    if settings.anthropic_workspace_id and re.search(
        r"(?i)workspace.id|workspace .*not found", said
    ):
        raise WorkspaceError(f"Correct ANTHROPIC_WORKSPACE_ID ({said}). {_WORKSPACE_ID_HINT}")
    if "anthropic-workspace-id" in said:
        raise WorkspaceError(
            "The model's key belongs to no workspace, so set ANTHROPIC_WORKSPACE_ID. "
            + _WORKSPACE_ID_HINT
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
    if cloud and error.status_code == 400 and _OLD_ON_BEDROCK.search(said):
        remedy = "Opus 4.6 and earlier may be too old there. Choose a newer model."
        return _Failure(f"{cloud.title} refused {model} ({said}). {remedy}", transient=False)
    if error.status_code == 407:
        return _Failure(str(network.ProxyError.refused(407)), transient=False)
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
