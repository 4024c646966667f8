// Runs the real, pinned SDKs, and fails where our account of them differs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { launch, root } from "../browser.js";
import { agree, agreeAll, streams } from "./clients.js";
import { command, longStream, testdata } from "./harness.js";

const options = (body) => ({ apiKey: "none", logLevel: "off", fetch: async () => new Response(body, { headers: { "content-type": "text/event-stream" } }) });

function attempt(read) {
  try {
    return { input: read() };
  } catch (error) {
    return { error: error.message };
  }
}

const parsed = (text) => ({ text, ...attempt(() => JSON.parse(text)) });

const sdks = {
  async "finalMessage()"(body) {
    const message = await new Anthropic(options(body)).messages.stream({ model: "m", max_tokens: 1, messages: [] }).finalMessage();
    return message.content.filter((block) => block.type.endsWith("tool_use")).map((block) => ({ id: block.id, name: block.name, ...attempt(() => block.input) }));
  },
  async "finalChatCompletion()"(body) {
    const { message } = (await new OpenAI(options(body)).chat.completions.stream({ model: "m", messages: [] }).finalChatCompletion()).choices[0];
    return (message.tool_calls ?? (message.function_call ? [{ function: message.function_call }] : [])).map(({ id, function: named, custom }) =>
      custom ? { id, name: custom.name, text: custom.input } : { id, name: named.name, ...parsed(named.arguments) });
  },
  async "finalResponse()"(body) {
    const { output } = await new OpenAI(options(body)).responses.stream({ model: "m", input: "" }).finalResponse();
    return output.filter(({ type }) => type.endsWith("_call")).map(({ call_id: id, name, ...item }) =>
      item.type === "function_call" ? { id, name, ...parsed(item.arguments) } : { id, name, text: item.input });
  },
  async "its chat model"(body) {
    const calls = [];
    for await (const part of (await createOpenAI(options(body)).chat("m").doStream({ prompt: [] })).stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "tool-call") calls.push({ id: part.toolCallId, name: part.toolName, ...(part.input.trim() ? parsed(part.input) : { text: part.input }) });
    }
    return calls;
  },
};

// Node words syntax errors otherwise than the browser, whose words are ours. So the browser is asked about each text.
const unparsed = new Map();
const parse = JSON.parse;
JSON.parse = (text, ...rest) => {
  try {
    return parse(text, ...rest);
  } catch (error) {
    unparsed.set(error.message, text);
    throw error;
  }
};
const browser = await launch();
const page = await browser.newPage();
after(() => browser.close());

async function inBrowsersWords(result) {
  if (!unparsed.has(result.error)) return result;
  const error = await page.evaluate((text) => Promise.resolve(text).then(JSON.parse).catch((thrown) => thrown.message), unparsed.get(result.error));
  return { ...result, error: error.replace(/ \(line \d+ column \d+\)$/, "").replaceAll("\n", "⟨LF⟩") }; // we give only the position
}

async function run(ours, body) {
  unparsed.clear();
  return sdks[ours.client.split(", ")[1]](body).then(
    async (calls) => ({ calls: await Promise.all(calls.map(inBrowsersWords)) }),
    (error) => inBrowsersWords({ error: error.message }),
  );
}

test("our account of the SDKs holds on every fixture", async () => {
  const pairs = [];
  for (const { where, body, outcomes, message } of streams()) {
    for (const ours of outcomes.filter(({ client }) => !client.startsWith("Python"))) pairs.push({ where, ours, theirs: await run(ours, body) });
    if (/^(healthy|produced)\//.test(where) && message.verdict === "ok") {
      const { calls } = await run(outcomes[0], body);
      assert.deepEqual(calls?.map((call) => (call.text === "" ? {} : call.input)), message.calls.map((call) => call.input), `${where}: the SDK reads it`);
    }
  }
  agreeAll(pairs);
});

test("our account of Anthropic's repair holds on cut and damaged inputs", async () => {
  const valid = '{"a": [1, -2.5e3, true, null, {"b": "c\\"d"}], "e": {"f": [], "g": false}, "h": 10}';
  const inputs = [];
  for (let at = 0; at <= valid.length; at++) {
    inputs.push(valid.slice(0, at), valid.slice(0, at) + valid.slice(at + 1), valid.slice(at));
    for (const stray of [" ", ",", '"', "}", "x", ".", ":"]) inputs.push(valid.slice(0, at) + stray);
  }
  const bodies = inputs.map((input) => longStream(0).replace('"{\\"text\\":\\""', () => JSON.stringify(input)).replace('"\\"}"}}\n\nevent: content_block_stop', '""}}\n\nevent: content_block_stop'));
  const { clients } = JSON.parse(command(["--json", "--clients"], bodies.join("")));
  for (const [i, body] of bodies.entries()) agree(inputs[i], clients[i][0], await run(clients[i][0], body));
});

test("the page and the engine name the versions that are pinned", () => {
  const { devDependencies } = JSON.parse(readFileSync(`${root}scripts/package.json`, "utf8"));
  for (const [name, path] of [["@anthropic-ai/sdk", "basics/two-fragments.sse"], ["openai", "basics/chat-complete.sse"], ["@ai-sdk/openai", "basics/chat-complete.sse"]]) {
    for (const text of [readFileSync(`${root}site/index.html`, "utf8"), String(command(["--clients", testdata + path]))]) {
      assert.ok(text.includes(`${name} ${devDependencies[name]}`), name);
    }
  }
});
