"""Fixtures from the real Claude Code and Codex: what each prints, and saves, when its first response goes wrong."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import mock
from mock import Event

ROOT = Path(__file__).resolve().parents[2]
FOLDER, INSTALLED = ROOT / "replay" / "testdata" / "produced", ROOT / "build" / "agents"
CLAUDE_CODE, CODEX = "@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.4"

READ, ECHO = ['{"file_', 'path": "ti', 'des.txt"}'], ['{"cm', 'd": "echo ti', 'des"}']
CLAUDE_TEXT: list[Event] = [
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Hm."}},
    {"type": "content_block_stop", "index": 0},
]


def claude(fragments: list[str] | None, reason: str, without: tuple[str, ...] = ()) -> list[Event]:
    """A text, then a call unless fragments is None."""
    start, *call, delta, stop = mock.claude(fragments or [], False, "Read")
    call = [{**event, "index": 1} for event in call if fragments is not None]
    rest = [*call, {**delta, "delta": {"stop_reason": reason}}, stop]
    message = {**start["message"], "id": f"msg_{reason}"}
    return [{**start, "message": message}, *CLAUDE_TEXT, *(event for event in rest if event["type"] not in without)]


def codex(fragments: list[str], is_cut: bool) -> list[Event]:
    return mock.responses(fragments, is_cut, "exec_command")


@dataclass
class Case:
    """The first response, and the verdict and the finding that each output must get."""

    name: str
    events: list[Event]
    printed: str
    saved: str | None  # None where the session file holds no trace


CLAUDE_CASES = [
    Case("whole", claude(READ, "tool_use"), "ok", "ok"),
    Case("cut", claude(READ[:2], "max_tokens"), "broken input-unfinished", "broken truncated"),
    Case("cut-empty", claude([], "max_tokens"), "review input-refused", "broken truncated"),
    Case("cut-open", claude(READ[:2], "max_tokens", ("content_block_stop",)), *["review output-limit"] * 2),
    Case("refusal", claude(READ[:2], "refusal"), *["broken truncated"] * 2),
    Case("dropped", claude(READ[:2], "")[:-3], *["review stop-reason-unexplained"] * 2),
    Case("call-missing", claude(None, "tool_use"), *["broken stream-error"] * 2),
    Case("emptied", claude([], "tool_use"), *["review input-refused"] * 2),
]
CODEX_CASES = [
    Case("whole", codex(ECHO, False), "ok", "ok"),
    Case("cut", codex(ECHO[:2], True), "broken stream-error", "broken truncated"),
    Case("dropped", codex(ECHO[:2], False)[:-2], "review stop-reason-unexplained", None),
    Case("emptied", codex([""], False), "ok", "review input-refused"),
]


class Handler(mock.Handler):
    """Sends the first response once, and then says that it has finished."""

    first: list[Event] = []

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        finished = claude(None, "end_turn") if "/messages" in self.path else codex([], False)
        events, Handler.first = Handler.first or finished, []
        self.stream(mock.framed(events))


URL = mock.start(Handler)
CLAUDE_ARGUMENTS = ["claude", "-p", "Tides?", "--output-format", "stream-json", "--verbose", "--tools", "Read"]
CLAUDE_ENV = {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
CODEX_ARGUMENTS = [
    *("codex", "exec", "--json", "--skip-git-repo-check", "Tides?"),
    *("-c", "model_provider=mock", "-c", f'model_providers.mock={{name="mock",base_url="{URL}"}}'),
    *("-c", "analytics.enabled=false", "-c", "features.plugins=false"),
]


def without_prompts(line: Event) -> Event | None:
    """Leaves out the agent's own instructions and settings, and keeps the links between lines."""
    payload = line.get("payload", {})
    if line["type"] == "attachment":
        return {key: line[key] for key in ("parentUuid", "type", "uuid")}
    if line["type"] == "response_item":
        return None if payload.get("role") in ("developer", "user") else line
    is_kept = line["type"] in ("user", "assistant", "result", "error") or "." in line["type"]
    return line if is_kept or payload.get("type") == "task_complete" else None


def save(name: str, package: str, text: str, outcome: str) -> None:
    lines = filter(None, (without_prompts(json.loads(line)) for line in text.splitlines()))
    path = FOLDER / f"{name}.jsonl"
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    verdict, *findings = outcome.split()
    expected = {"printedBy": " ".join(package.rsplit("@", 1)), "verdict": verdict, "findings": findings}
    Path(f"{path}.expected.json").write_text(json.dumps(expected, indent=2) + "\n")


def run(package: str, arguments: list[str], env: dict[str, str], case: Case) -> None:
    Handler.first = case.events
    with tempfile.TemporaryDirectory() as home:
        Path(home, "tides.txt").write_text("High at noon.\n")
        env = {**env, "HOME": home, "PATH": f"{INSTALLED}/node_modules/.bin:{os.environ['PATH']}"}
        process = subprocess.run(arguments, cwd=home, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        name = f"{arguments[0]}-agent-{case.name}"
        save(f"{name}-printed", package, process.stdout.replace(home, "/project"), case.printed)
        if case.saved:
            [session] = [*Path(home).glob(".claude/projects/*/*.jsonl"), *Path(home).glob(".codex/sessions/**/*.jsonl")]
            save(f"{name}-saved", package, session.read_text().replace(home, "/project"), case.saved)


subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--prefix", INSTALLED, CLAUDE_CODE, CODEX], check=True)
for each in CLAUDE_CASES:
    run(CLAUDE_CODE, CLAUDE_ARGUMENTS, CLAUDE_ENV, each)
for each in CODEX_CASES:
    run(CODEX, CODEX_ARGUMENTS, {}, each)
