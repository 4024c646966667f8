// Runs the real Python SDKs, and fails where our account of them differs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { root } from "../browser.js";
import { agreeAll, streams } from "./clients.js";

test("our account of the Python SDKs holds on every fixture", () => {
  const cases = [...streams()].flatMap(({ outcomes, ...stream }) =>
    outcomes.filter((ours) => ours.client.startsWith("Python")).map((ours) => ({ ...stream, ours })));
  const input = JSON.stringify(cases.map(({ body, message }) => ({ body, dialect: message.dialect })));
  const { versions, results } = JSON.parse(execFileSync(`${root}scripts/producers/python`, ["sdks", "consume.py"], { input, maxBuffer: 1 << 28 }));
  for (const { ours } of cases) assert.ok(versions.some((version) => ours.client.includes(version)), ours.client);
  agreeAll(cases.map((each, i) => ({ ...each, theirs: results[i] })));
  cases.forEach(({ where, message, isWholeFile }, i) => {
    if (/^(produced\/|printed\/python|pastes\/.*python)/.test(where) && message.verdict === "ok" && !isWholeFile) assert.equal(results[i].error, undefined, `${where}: the SDK reads the export`);
  });
});
