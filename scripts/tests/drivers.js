// Firefox and WebKit behind one small interface: goto, click, type, upload, evaluate and close.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";

export async function firefox() {
  const executablePath = execSync("command -v firefox-esr", { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000, defaultViewport: { width: 1366, height: 768 } });
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url),
    click: (selector) => page.click(selector),
    type: (selector, text) => page.type(selector, text),
    upload: async (path) => (await page.$("#file")).uploadFile(path),
    evaluate: (body, ...args) => page.evaluate(body, ...args),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Tries until there is a truthy result, for a minute at most. */
export async function eventually(attempt, what) {
  for (const end = Date.now() + 60_000; Date.now() < end; await pause(50)) {
    if (await attempt()) return;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** WebKitGTK has no headless mode, so it gets a virtual display. */
export async function webkit() {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-driver.pid);
  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  let session;
  try {
    await eventually(() => send("GET", "/status").catch(() => false), "WebKit's driver");
    session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
  } catch (error) {
    stop();
    throw error;
  }
  async function actOn(selector, action, body) {
    const [id] = Object.values(await send("POST", `${session}/element`, { using: "css selector", value: selector }));
    return send("POST", `${session}/element/${id}/${action}`, body);
  }
  return {
    goto: (url) => send("POST", `${session}/url`, { url }),
    click: (selector) => actOn(selector, "click", {}),
    type: (selector, text) => actOn(selector, "value", { text }),
    upload: (path) => actOn("#file", "value", { text: path }),
    evaluate: (body, ...args) => send("POST", `${session}/execute/sync`, { script: `return (${body})(...arguments)`, args }),
    close: () => send("DELETE", session).finally(stop),
  };
}
