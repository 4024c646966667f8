"""Reads a JSON list of response bodies, and prints what the official SDKs make of each."""

import json
import sys
import warnings
from typing import Any

import anthropic
import openai

import mock

URL = mock.start()
claude_client = anthropic.Anthropic(base_url=URL, api_key="none")
openai_client = openai.OpenAI(base_url=URL, api_key="none")


def described(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def claude_calls() -> list[dict[str, Any]]:
    with claude_client.messages.stream(model="replay", max_tokens=1, messages=[]) as stream:
        blocks: list[Any] = stream.get_final_message().content
    return [{"id": b.id, "name": b.name, "input": b.input} for b in blocks if b.type.endswith("tool_use")]


def chat_calls() -> list[dict[str, Any]]:
    with openai_client.chat.completions.stream(model="replay", messages=[]) as stream:
        message = stream.get_final_completion().choices[0].message
    calls = [{"id": c.id, "name": c.function.name, "text": c.function.arguments} for c in message.tool_calls or []]
    for call in calls:
        try:
            json.loads(call["text"])
        except ValueError as error:
            call["error"] = described(error)
    return calls


def result_of(case: dict[str, str]) -> dict[str, Any]:
    mock.Handler.replayed = case["body"].encode()
    try:
        return {"calls": claude_calls() if case["dialect"] == "anthropic" else chat_calls()}
    except Exception as error:
        return {"error": described(error)}


warnings.simplefilter("ignore")
versions = [f"anthropic {anthropic.__version__}", f"openai {openai.__version__}"]
json.dump({"versions": versions, "results": [result_of(case) for case in json.load(sys.stdin)]}, sys.stdout)
