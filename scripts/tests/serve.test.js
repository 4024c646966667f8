// toolreplay serve, with real clients.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { listening } from "../listening.js";
import { allFixtures, command, testdata } from "./harness.js";
import { clientsAt, joiningBy, streams, turns, wrongJoinings } from "./loops.js";

const folder = mkdtempSync(`${tmpdir()}/toolreplay-`);
after(() => rmSync(folder, { recursive: true }));

function saved(name, content) {
  writeFileSync(`${folder}/${name}`, content);
  return `${folder}/${name}`;
}

async function serving(t, ...args) {
  const server = await listening(["serve", ...args]);
  t.after(() => server.stop("SIGKILL"));
  return { ...server, next: (path = "/v1/messages") => fetch(server.base + path, { method: "POST", body: "{}" }) };
}

const chat = turns.map((calls, turn) => streams["/v1/chat/completions"](calls, turn));
const session = saved("session.sse", chat.join(""));

test("every faulty SSE file goes out byte for byte", async (t) => {
  const paths = allFixtures().filter((path) => /^faults\/.*\.sse$/.test(path));
  for (const path of paths) {
    const server = await serving(t, testdata + path);
    const parts = [];
    for (let response; (response = await server.next()).ok;) parts.push(Buffer.from(await response.arrayBuffer()));
    assert.ok(parts.length === 1 && parts[0].equals(readFileSync(testdata + path)), path);
    await server.stop("SIGKILL");
  }
  console.log(`${paths.length} files`);
  assert.ok(paths.length >= 69);
});

test("successive requests get successive responses, and then the provider's kind of error", async (t) => {
  const server = await serving(t, session);
  assert.equal((await server.next("/v1/messages/count_tokens")).status, 404);
  for (const body of chat) assert.equal(await (await server.next()).text(), body);
  const { claude, openai } = clientsAt(server.base);
  await assert.rejects(claude.messages.create({ model: "m", max_tokens: 1, messages: [] }), { status: 400, type: "invalid_request_error", message: /no response left/ });
  await assert.rejects(openai.chat.completions.create({ model: "m", messages: [] }), { status: 400, type: "invalid_request_error", message: /no response left/ });
});

test("a log and printed objects are served as clean frames, which the real SDK reads", async (t) => {
  for (const path of ["produced/chat-helper-whole-rich.txt", "pastes/chat-logged-raw-and-parsed.log"]) {
    const { openai } = clientsAt((await serving(t, testdata + path)).base);
    const { choices } = await openai.chat.completions.stream({ model: "m", messages: [] }).finalChatCompletion();
    assert.deepEqual(choices[0].message.tool_calls.map((call) => call.function.arguments), JSON.parse(command(["--json", testdata + path])).messages[0].calls.map((call) => call.raw));
  }
  await assert.rejects(listening(["serve", `${testdata}produced/langchain-whole-print.txt`]), /not what a server sent/);
});

/** The sizes of the HTTP chunks in an answer. */
async function chunkSizes(base) {
  const socket = connect(new URL(base).port, "127.0.0.1");
  await once(socket, "connect");
  socket.write("POST /v1/messages HTTP/1.1\r\nhost: 127.0.0.1:1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
  return [...(await text(socket)).matchAll(/\r\n([\da-f]+)\r\n/g)].map((match) => parseInt(match[1], 16)).slice(0, -1);
}

test("it keeps a recording's reads and times, or cuts reads of a given size", async (t) => {
  const reads = [[10, 5], [200, 6], [chat[1].length - 210, 305]];
  const entry = { request: { method: "POST", url: "http://localhost/v1/chat/completions" }, response: { status: 200, content: { mimeType: "text/event-stream", text: chat[1] }, _reads: reads } };
  const har = saved("reads.har", JSON.stringify({ log: { entries: [entry] } }));
  const timed = await serving(t, "--timing", "-o", `${folder}/timed.har`, har);
  assert.deepEqual(await chunkSizes(timed.base), reads.map(([size]) => size));
  await timed.stop();
  assert.ok(JSON.parse(readFileSync(`${folder}/timed.har`)).log.entries[0].response._reads[2][1] >= 300);
  const sizes = await chunkSizes((await serving(t, "--read-size", "7", har)).base);
  assert.deepEqual([Math.max(...sizes), sizes.reduce((a, b) => a + b)], [7, chat[1].length]);
  await assert.rejects(listening(["serve", "--timing", session]), /has none/);
});

for (const [how, join] of Object.entries(wrongJoinings)) {
  test(`it exits with 1 for a client that breaks a call: ${how}`, async (t) => {
    const server = await serving(t, session);
    await joiningBy(join)(clientsAt(server.base));
    const { status, said } = await server.stop();
    assert.match(said, new RegExp(`did not keep every call intact.*${how}`));
    assert.equal(status, 1);
  });
}

test("it does not clear a client that sends nothing back", async () => {
  const script = 'fetch(process.env.URL, { method: "POST" }).then((response) => response.text())';
  const { status, said } = await (await listening(["serve", session, "--env", "URL", "--", "node", "-e", script])).ended();
  assert.match(said, /no request took the last 2 responses[^]*sent no call back, so nothing shows/);
  assert.equal(status, 0);
});

test("a response that died before its first event is served in its turn", async (t) => {
  const entry = (body) => ({
    request: { method: "POST", url: "https://example.test/v1/chat/completions", postData: { text: '{"model":"m","messages":[]}' } },
    response: { status: 200, content: { mimeType: "text/event-stream", text: body } },
  });
  const server = await serving(t, saved("died.har", JSON.stringify({ log: { entries: [entry(": waiting\n\n"), entry(chat[0])] } })));
  for (const body of [": waiting\n\n", chat[0]]) assert.equal(await (await server.next("/v1/chat/completions")).text(), body);
});
