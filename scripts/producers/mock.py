"""A model on loopback that makes one call, whole or cut, and answers once it has a result."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Event = dict[str, Any]

FRAGMENTS = ['{"harb', 'our": "Caf', "é \\\"Gull's\\\" {pier}\", ", '"days"', ": 3}"]
CUT_FRAGMENTS = FRAGMENTS[:2]
NAME, CALL_ID = "get_tides", "call_tides_1"


def chat(fragments: list[str], is_cut: bool) -> list[Event]:
    opening = {"index": 0, "id": CALL_ID, "type": "function", "function": {"name": NAME, "arguments": ""}}
    calls = [opening] + [{"index": 0, "function": {"arguments": text}} for text in fragments]
    deltas: list[Event] = [{"role": "assistant", "content": "Hm."}]
    deltas += [{"tool_calls": [call]} for call in calls if fragments]
    reason = "length" if is_cut else "tool_calls" if fragments else "stop"
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas] + [{"delta": {}, "finish_reason": reason}]
    envelope = {"id": f"chatcmpl-{len(fragments)}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return [{**envelope, "choices": [{"index": 0, **choice}]} for choice in choices]


def claude(fragments: list[str], is_cut: bool, name: str = NAME) -> list[Event]:
    usage = {"input_tokens": 1, "output_tokens": 9}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    block = {"type": "tool_use", "id": CALL_ID, "name": name, "input": {}}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": text}}
            for text in fragments
        ),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "max_tokens" if is_cut else "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(fragments: list[str], is_cut: bool, name: str = NAME) -> list[Event]:
    status = "incomplete" if is_cut else "completed"
    item = {"type": "function_call", "id": "fc_1", "call_id": CALL_ID, "name": name}
    done = {**item, "arguments": "".join(fragments), "status": status}
    response = {"id": f"resp_{len(fragments)}", "object": "response", "created_at": 1, "model": "m", "output": []}
    ending = {"status": status, "incomplete_details": {"reason": "max_output_tokens"} if is_cut else None}
    call_events = [
        {"type": "response.output_item.added", "output_index": 0, "item": {**item, "arguments": ""}},
        *(
            {"type": "response.function_call_arguments.delta", "output_index": 0, "item_id": "fc_1", "delta": text}
            for text in fragments
        ),
        {"type": "response.output_item.done", "output_index": 0, "item": done},
    ]
    events = [
        {"type": "response.created", "response": response},
        *(call_events if fragments else []),
        {"type": f"response.{status}", "response": {**response, **ending, "output": [done] if fragments else []}},
    ]
    return [{**event, "sequence_number": number} for number, event in enumerate(events)]


def framed(events: list[Event]) -> bytes:
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    return "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events)).encode()


class Handler(BaseHTTPRequestHandler):
    """The model named "cut" runs into its output limit. The one named "replay" sends given bytes."""

    replayed = b""

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["content-length"]))
        model = json.loads(request)["model"]
        is_cut = model == "cut"
        fragments = [] if CALL_ID.encode() in request else CUT_FRAGMENTS if is_cut else FRAGMENTS
        writer = {"completions": chat, "messages": claude, "responses": responses}[self.path.split("/")[-1]]
        self.stream(self.replayed if model == "replay" else framed(writer(fragments, is_cut and bool(fragments))))

    def stream(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the terminal quiet."""


def start(handler: type[Handler] = Handler) -> str:
    """Returns the mock's URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
