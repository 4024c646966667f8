// Drives the real SDKs through a tool loop against a local mock, and diagnoses what went over the wire.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { command } from "./harness.js";
import { clientsAt, joiningBy, loops, streams, turns, wrongJoinings } from "./loops.js";

/** Runs a client against the mock, and gives the report on their exchanges. */
async function reportOn(client) {
  const entries = [];
  const server = createServer(async (request, response) => {
    const body = streams[request.url.split("?")[0]](turns[entries.length], entries.length);
    entries.push({
      request: { method: request.method, url: `http://localhost${request.url}`, postData: { text: await text(request) } },
      response: { status: 200, content: { mimeType: "text/event-stream", text: body } },
    });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const base = `http://127.0.0.1:${server.address().port}`;
  try {
    await client(clientsAt(base));
  } finally {
    server.close().closeAllConnections();
  }
  return JSON.parse(command(["--json"], JSON.stringify({ log: { entries } })));
}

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
