// Drives the real SDKs through a tool loop against a local mock, and diagnoses what went over the wire.
import assert from "node:assert/strict";
import { test } from "node:test";
import { command } from "./harness.js";
import { harOf, joiningBy, loops, wrongJoinings } from "./loops.js";

const reportOn = async (client) => JSON.parse(command(["--json"], await harOf(client)));

for (const [name, loop] of Object.entries(loops)) {
  test(`three turns of ${name} give a quiet report`, async () => {
    const { findings, messages, requests } = await reportOn(loop);
    assert.deepEqual(findings, []);
    assert.deepEqual(messages.map(({ calls }) => calls.length), [2, 1, 0]);
    assert.deepEqual(requests.map(({ message, calls }) => [message, calls.length]), [[0, 0], [1, 0], [2, 0]]);
  });
}

for (const [how, join] of Object.entries(wrongJoinings)) {
  test(`a wrong accumulator in that loop is named: ${how}`, async () => {
    const { findings, messages } = await reportOn(joiningBy(join));
    assert.deepEqual([...new Set(findings.map(({ code }) => code))], ["echo-changed"]);
    assert.match(findings[0].text, new RegExp(how));
    assert.deepEqual([findings[0].request, findings[0].message, messages[0].verdict], [1, 0, "ok"]);
  });
}
