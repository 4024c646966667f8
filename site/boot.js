"use strict";

// Starts the module twice, as the engine and as the views, and offers the
// engine to scripts as `toolreplay`.
(() => {
  const LONG_PASTE = 100_000; // as maxBoxText in wasm/page

  /** @type {PageHost} */
  const host = { progress() {}, scripted() {}, restarted() {}, replaced: [] };
  /** @type {EngineClient} */
  let engine;

  // Until the views listen, the latest paste or file waits here, with whatever it has replaced.
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("capture"));
  /** @param {string | File[]} arrival */
  function keep(arrival) {
    if (arrival.length === 0) return;
    host.replaced.push(host.early ?? box.value);
    host.early = arrival;
    box.value = typeof arrival === "string" && arrival.length <= LONG_PASTE ? arrival : "";
  }
  /** @param {Event} event @param {DataTransfer | null} data */
  function receive(event, data) {
    event.preventDefault();
    const text = data?.getData("text/plain") ?? "";
    const files = [...(data?.files ?? [])];
    keep(files.length > 0 && (text === "" || event.type === "drop") ? files : text); // as box.receive in wasm/page
  }
  const waiting = new AbortController();
  const { signal } = waiting;
  addEventListener("paste", (event) => receive(event, event.clipboardData), { signal });
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => receive(event, event.dataTransfer), { signal });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.files) keep([...target.files]);
  }, { signal });
  box.addEventListener("input", () => {
    if (host.early) host.replaced.push(host.early);
    host.early = undefined;
  }, { signal });

  /** @param {string} name */
  function loadScript(name) {
    return new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: name, onload: resolve });
      script.onerror = () => reject(new Error(`the file ${name} is missing; unpack the whole zip, or reload`));
      document.head.append(script);
    });
  }

  // A page opened from disk may not fetch, so the module comes as a script.
  async function compile() {
    await loadScript("module.js");
    const text = atob(toolreplayModule);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
    const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "content-type": "application/wasm" } }));
  }

  /** @param {string | Blob | Uint8Array} input */
  async function bytesOf(input) {
    const blob = new Blob([/** @type {BlobPart} */ (input)]);
    if (blob.size > MAX_BYTES) throw new Error("this is over the limit of 256 MiB");
    return readBlob(blob);
  }

  async function start() {
    if (typeof WebAssembly !== "object") throw new Error("this browser has no WebAssembly, or has it switched off");
    // A worker cannot start while this thread is busy, so it starts first.
    const spawned = Promise.all(["runtime.js", "worker.js", "engine.js"].map(loadScript))
      .then(() => (engine = new EngineClient(host)));
    const [module] = await Promise.all([compile(), spawned]);
    const started = engine.start(module);
    Object.assign(host, { bytesOf, call: engine.call.bind(engine), load: engine.load.bind(engine), stop: engine.stopForUser.bind(engine) });
    Object.assign(globalThis, { toolreplayHost: host });
    goRuntime();
    const go = new Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    waiting.abort();
    go.run(instance).then(() => showFailure("stopped", new Error("its views have failed; copy your text, and reload")));
    await started;
  }

  /** @param {string} what @param {Error} error */
  function showFailure(what, error) {
    for (const id of ["failure", "status"]) {
      Object.assign(document.getElementById(id) ?? {}, { hidden: false, textContent: `toolreplay ${what}: ${error.message}.` });
    }
    document.getElementById("starting")?.remove();
  }

  const ready = start();
  ready.catch((error) => showFailure("could not start", error));
  document.getElementById("offline")?.toggleAttribute("hidden", location.protocol === "file:");

  Object.assign(globalThis, {
    toolreplay: {
      ready,
      /** @param {string | Uint8Array} capture @param {{schema?: string}} options */
      async parse(capture, { schema = "" } = {}) {
        if (typeof capture !== "string" && !(capture instanceof Uint8Array)) throw new TypeError("parse takes a string or a Uint8Array");
        await ready;
        const loading = engine.load(capture, new TextEncoder().encode(schema));
        host.scripted(loading);
        await loading;
      },
      async report() {
        await ready;
        /** @type {{json: string, text: Uint8Array}} */
        const { json, text } = await engine.call("report");
        const report = JSON.parse(json);
        const raws = new TextDecoder("utf-8", { ignoreBOM: true }).decode(text);
        let at = 0;
        for (const call of report.messages.flatMap((/** @type {{calls: unknown[]}} */ message) => message.calls)) {
          if (call.raw !== "" || call.length === 0) continue;
          call.raw = raws.slice(at, (at += call.length));
          if ("input" in call) call.input = JSON.parse(call.raw);
        }
        return report;
      },
      /** @param {number} message @param {number} n */
      async step(message, n) {
        if (!Number.isInteger(message) || !Number.isInteger(n)) throw new TypeError("step takes two integers");
        await ready;
        return JSON.parse(await engine.call("step", message, n));
      },
    },
  });
})();
