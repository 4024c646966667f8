"""Fixtures from LangChain and LangGraph."""

from collections.abc import Iterator
from typing import Any

from langchain_openai import ChatOpenAI
from langgraph.prebuilt import create_react_agent

import fixtures
import mock

URL = mock.start()


def get_tides(harbour: str, days: int) -> str:
    """Gives a harbour's tides."""
    return "High at noon."


def chat_model(model: str, uses_responses: bool = False) -> ChatOpenAI:
    return ChatOpenAI(model=model, base_url=URL, api_key="none", use_responses_api=uses_responses)


def graph(model: str) -> Iterator[Any]:
    agent = create_react_agent(chat_model(model), [get_tides])
    interrupts = ["tools"] if model == "cut" else None  # LangChain would repair the input, and run the tool
    return agent.stream({"messages": "Tides?"}, stream_mode="messages", interrupt_before=interrupts)


fixtures.save("langchain", "langchain-openai", lambda model: chat_model(model).stream("Tides?"))
fixtures.save("langchain-responses", "langchain-openai", lambda model: chat_model(model, True).stream("Tides?"))
fixtures.save("langgraph", "langgraph", graph)
