"""Prints what a library yields in the ways that people do, and saves each print-out as a fixture."""

import io
import json
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rich.console import Console

import mock

FOLDER = Path(__file__).parents[2] / "replay" / "testdata" / "produced"


def with_rich(value: Any) -> str:
    out = io.StringIO()
    Console(file=out, width=120).print(value)
    return out.getvalue().rstrip("\n")


PRINTERS: dict[str, Callable[[Any], str]] = {"print": str, "rich": with_rich}


def save(name: str, package: str, run: Callable[[str], Iterable[Any]]) -> None:
    """Run takes a model's name. The expected result comes from what the mock sent."""
    FOLDER.mkdir(exist_ok=True)
    for model, printer in [("whole", "print"), ("whole", "rich"), ("cut", "print")]:
        is_cut = model == "cut"
        raw = "".join(mock.CUT_FRAGMENTS if is_cut else mock.FRAGMENTS)
        call = {"name": mock.NAME, "state": "truncated" if is_cut else "complete", "raw": raw}
        expected = {
            "printedBy": f"{package} {version(package)}",
            "verdict": "broken" if is_cut else "ok",
            "findings": ["truncated"] if is_cut else [],
            "calls": [call if is_cut else {**call, "input": json.loads(raw)}],
        }
        path = FOLDER / f"{name}-{model}-{printer}.txt"
        path.write_text("".join(PRINTERS[printer](value) + "\n" for value in run(model)))
        Path(f"{path}.expected.json").write_text(json.dumps(expected, indent=2, ensure_ascii=False) + "\n")
