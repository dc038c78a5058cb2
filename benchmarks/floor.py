"""The smallest Bolt and anthropic bot: one streamed model call, and one post."""

import asyncio
import os

from anthropic import AsyncAnthropic
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

model = AsyncAnthropic()
slack = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"])
app = AsyncApp(client=slack)


@app.event("message")
async def answer(event: dict) -> None:
    asked = [{"role": "user", "content": event["text"]}]
    async with model.messages.stream(model="floor", max_tokens=100, messages=asked) as stream:
        text = await stream.get_final_text()
    await slack.chat_postMessage(
        channel=event["channel"], text=text, unfurl_links=False, unfurl_media=False
    )


async def main() -> None:
    await AsyncSocketModeHandler(app).start_async()


if __name__ == "__main__":
    asyncio.run(main())
