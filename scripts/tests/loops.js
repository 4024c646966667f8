// A model's side of a three-turn tool loop, and clients that go through it: the real SDKs, and wrong ones.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

export const turns = [
  [{ id: "call_tides_001", name: "get_tides", fragments: ['{"harb', 'our": "Caf\\u00e9 Gull", ', '"days": 3}'] },
    { id: "call_tides_002", name: "get_tides", fragments: ['{"harbour": ', '"Saltmere", "days": 1.50}'] }],
  [{ id: "call_berth_003", name: "list_berths", fragments: ["{", "}"] }],
  [],
];
const schema = { type: "object" };
const names = ["get_tides", "list_berths"];
const prompt = [{ role: "user", content: "Plan my crossing." }];
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

export const streams = {
  "/v1/messages": (calls, turn) => named([
    { type: "message_start", message: { id: `msg_${turn}`, type: "message", role: "assistant", model: "m", content: [], usage: { input_tokens: 1, output_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "", signature: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } },
    { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature: btoa(`signed ${turn}`) } },
    { type: "content_block_stop", index: 0 },
    ...calls.flatMap(({ id, name, fragments }, i) => [
      { type: "content_block_start", index: i + 1, content_block: { type: "tool_use", id, name, input: {} } },
      ...fragments.map((partial_json) => ({ type: "content_block_delta", index: i + 1, delta: { type: "input_json_delta", partial_json } })),
      { type: "content_block_stop", index: i + 1 },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ]),
  "/v1/chat/completions": (calls, turn) => [
    { delta: { role: "assistant", content: "Hm." } },
    ...calls.flatMap(({ id, name, fragments }, index) => fragments.map((piece, n) => ({
      delta: { tool_calls: [n === 0 ? { index, id, type: "function", function: { name, arguments: piece } } : { index, function: { arguments: piece } }] },
    }))),
    { delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" },
  ].map((choice) => `data: ${JSON.stringify({ id: `chat_${turn}`, model: "m", choices: [{ index: 0, ...choice }] })}\n\n`).join("") + "data: [DONE]\n\n",
  "/v1/responses"(calls, turn) {
    const items = calls.map(({ id, name, fragments }) => ({ type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: fragments.join("") }));
    const response = { id: `resp_${turn}`, object: "response", model: "m", output: [] };
    return named([
      { type: "response.created", response },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, arguments: "" } },
        ...calls[output_index].fragments.map((delta) => ({ type: "response.function_call_arguments.delta", output_index, item_id: item.id, delta })),
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response: { ...response, status: "completed", output: items } },
    ]);
  },
};

/** The real SDKs, pointed at a server. */
export const clientsAt = (base, options) => ({
  claude: new Anthropic({ apiKey: "none", baseURL: base, ...options }),
  openai: new OpenAI({ apiKey: "none", baseURL: `${base}/v1`, ...options }),
});

export const loops = {
  "Claude's tool runner": ({ claude }) => claude.beta.messages.toolRunner({
    model: "m", max_tokens: 9, stream: true, messages: prompt,
    tools: names.map((name) => ({ name, input_schema: schema, parse: (input) => input, run: () => "Done." })),
  }).runUntilDone(),
  "Chat's runTools": ({ openai }) => openai.chat.completions.runTools({
    model: "m", stream: true, messages: prompt,
    tools: names.map((name) => ({ type: "function", function: { name, description: "", parameters: schema, function: () => "Done." } })),
  }).finalChatCompletion(),
  async "the Responses stream helper"({ openai }) {
    const input = [...prompt];
    for (let turn = 0; turn < turns.length; turn++) {
      const { output } = await openai.responses.stream({ model: "m", input, tools: names.map((name) => ({ type: "function", name, parameters: schema })) }).finalResponse();
      input.push(...output, ...output.map(({ call_id }) => ({ type: "function_call_output", call_id, output: "Done." })));
    }
  },
};

/** The same loop over the SDK's raw chunks, with a joining of the caller's own. */
export const joiningBy = (join) => async ({ openai }) => {
  const messages = [...prompt];
  for (let turn = 0; turn < turns.length; turn++) {
    const calls = [];
    for await (const chunk of await openai.chat.completions.create({ model: "m", stream: true, messages })) {
      for (const delta of chunk.choices[0].delta.tool_calls ?? []) join(calls, delta);
    }
    messages.push({ role: "assistant", tool_calls: calls }, ...calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "Done." })));
  }
};

const open = ({ id, type, function: { name } }, start) => ({ id, type, function: { name, arguments: start } });
export const wrongJoinings = {
  "merged with": (calls, delta) => ((calls[0] ??= open(delta, "")).function.arguments += delta.function.arguments),
  "head lost": (calls, delta) => (delta.id ? calls.push(open(delta, "")) : (calls[delta.index].function.arguments += delta.function.arguments)),
  "fragment doubled": (calls, delta) => ((calls[delta.index] ??= open(delta, delta.function.arguments)).function.arguments += delta.function.arguments),
};

/** Runs a client against a mock that gives each turn's calls, and returns their exchanges as a HAR. */
export async function harOf(client, script = turns) {
  const entries = [];
  const server = createServer(async (request, response) => {
    const body = streams[request.url.split("?")[0]](script[entries.length], entries.length);
    entries.push({
      request: { method: request.method, url: `http://localhost${request.url}`, postData: { text: await text(request) } },
      response: { status: 200, content: { mimeType: "text/event-stream", text: body } },
    });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    await client(clientsAt(`http://127.0.0.1:${server.address().port}`));
  } finally {
    server.close().closeAllConnections();
  }
  return JSON.stringify({ log: { entries } }, null, 1);
}

/** A HAR of 100 turns of the real SDK's tool runner. Turns 30 and 71 break the tool's schema. */
export function longSession() {
  const call = (turn, n) => ({
    id: `toolu_turn_${turn}_${n}`, name: "get_tides",
    fragments: ['{"harbour": "', turn === 88 ? "\\u0391\\u03b8\\u03ae\\u03bd\\u03b1" : `Quay ${turn}`, '", "days": ', turn === 30 || turn === 71 ? '"3"' : "3", "}"],
  });
  const script = Array.from({ length: 100 }, (_, i) => (i === 99 ? [] : Array.from({ length: 1 + (i % 3) }, (__, n) => call(i + 1, n))));
  const input_schema = { type: "object", properties: { harbour: { type: "string" }, days: { type: "integer" } } };
  return harOf(({ claude }) => claude.beta.messages.toolRunner({
    model: "m", max_tokens: 9, stream: true, messages: prompt,
    tools: [{ name: "get_tides", input_schema, parse: (input) => input, run: ({ harbour }) => `High water in ${harbour} at 09:12.` }],
  }).runUntilDone(), script);
}
