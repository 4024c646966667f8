"""Fixtures from the official Python SDKs and the OpenAI Agents SDK."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any

import agents
import anthropic
import openai

import fixtures
import mock

URL = mock.start()
PROMPT: Any = [{"role": "user", "content": "Tides?"}]
claude_client = anthropic.Anthropic(base_url=URL, api_key="none")
openai_client = openai.OpenAI(base_url=URL, api_key="none")


def claude_helper(model: str) -> Iterator[Any]:
    with claude_client.messages.stream(model=model, max_tokens=9, messages=PROMPT) as stream:
        yield from stream


def chat_helper(model: str) -> Iterator[Any]:
    with openai_client.chat.completions.stream(model=model, messages=PROMPT) as stream:
        yield from stream


def responses_helper(model: str) -> Iterator[Any]:
    with openai_client.responses.stream(model=model, input=PROMPT) as stream:
        yield from stream


@agents.function_tool
def get_tides(harbour: str, days: int) -> str:
    return "High at noon."


async def agent_events(model: str) -> list[Any]:
    client = openai.AsyncOpenAI(base_url=URL, api_key="none")
    agent = agents.Agent(name="pilot", model=agents.OpenAIResponsesModel(model, client), tools=[get_tides])
    events = []
    with contextlib.suppress(agents.AgentsException):  # a cut response ends the run
        async for event in agents.Runner.run_streamed(agent, "Tides?").stream_events():
            if event.type == "raw_response_event":  # the others print the whole agent, with its memory addresses
                events.append(event)
    return events


agents.set_tracing_disabled(True)
fixtures.save("claude-helper", "anthropic", claude_helper)
fixtures.save("chat-helper", "openai", chat_helper)
fixtures.save("responses-helper", "openai", responses_helper)
fixtures.save("agents", "openai-agents", lambda model: asyncio.run(agent_events(model)))
