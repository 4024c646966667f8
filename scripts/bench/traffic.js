// Times record beside a direct connection, and a batch of files.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { root } from "../browser.js";
import { listening, mock } from "../listening.js";

const scratch = `${root}build/bench-traffic`;
const sse = { "content-type": "text/event-stream" };

/** @param {number[]} values @param {number} share */
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** @param {import("node:http").RequestListener} listener @param {(direct: string, recorded: string, pid: number) => Promise<void>} use */
async function withRecorder(listener, use) {
  mkdirSync(scratch, { recursive: true });
  const upstream = await mock(listener);
  const recorder = await listening(["record", "--upstream", upstream.base, "--force", "-o", `${scratch}/run.har`]);
  await use(upstream.base, recorder.base, Number(recorder.pid));
  await recorder.stop();
  upstream.close();
  rmSync(scratch, { recursive: true });
}

/** From an event's write to its read, in ms: the median and the 99th percentile, direct and through record. */
export async function eventDelays() {
  const events = 2000;
  /** @type {import("node:http").ServerResponse} */
  let open;
  /** @type {number[][]} */
  const delays = [];
  await withRecorder((_, response) => (open = response.writeHead(200, sse)).flushHeaders(), async (direct, recorded) => {
    for (const base of [direct, recorded]) {
      const [response] = await once(request(base, { method: "POST" }).end(), "response");
      const times = [];
      for (let i = 0; i < events; i++) {
        const start = performance.now();
        open.write('data: {"type":"ping"}\n\n');
        await once(response, "data");
        times.push(performance.now() - start);
      }
      open.end();
      delays.push([quantile(times, 0.5), quantile(times, 0.99)]);
    }
  });
  return delays;
}

/** The recorder's resident memory, in bytes, after 100, 500 and 1,000 exchanges. @param {Buffer} body */
export async function recorderMemory(body) {
  /** @type {number[]} */
  const sizes = [];
  await withRecorder((_, response) => response.writeHead(200, sse).end(body), async (_, recorded, pid) => {
    for (let n = 1; n <= 1000; n++) {
      await (await fetch(`${recorded}/v1/chat/completions`, { method: "POST", body: '{"model":"m","messages":[]}' })).arrayBuffer();
      if ([100, 500, 1000].includes(n)) sizes.push(1024 * Number(spawnSync("ps", ["-o", "rss=", "-p", String(pid)]).stdout));
    }
  });
  return sizes;
}

/** The time for 1,000 copies of a file, in ms: as a batch, and with a process for each. @param {string} file */
export function batchTimes(file) {
  const paths = Array.from({ length: 1000 }, (_, i) => `${scratch}/${i}.sse`);
  mkdirSync(scratch, { recursive: true });
  for (const path of paths) writeFileSync(path, readFileSync(file));
  const times = [[scratch], paths].map((operands) => {
    const start = performance.now();
    for (const operand of operands) {
      if (spawnSync(`${root}build/toolreplay`, [operand], { stdio: "ignore" }).status !== 0) throw new Error(`${operand} failed`);
    }
    return performance.now() - start;
  });
  rmSync(scratch, { recursive: true });
  return times;
}
