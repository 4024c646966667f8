// Times a fresh page.
import { pageOnDisk } from "../browser.js";

/**
 * Gives the time to a script's first report, and that from a person's first click to its verdict.
 * @param {import("playwright-core").Browser} browser
 */
export async function startTimes(browser) {
  /** @param {() => Promise<number>} measure */
  async function onNewPage(measure) {
    const page = await browser.newPage();
    await page.waitForTimeout(1000); // the page before is still closing
    await page.goto(pageOnDisk, { waitUntil: "domcontentloaded" });
    const time = await page.evaluate(measure);
    await page.close();
    return time;
  }
  return [await onNewPage(firstReport), await onNewPage(firstExample)];
}

async function firstReport() {
  const { toolreplay } = /** @type {any} */ (globalThis);
  await toolreplay.parse('data: {"choices":[{"index":0,"delta":{"content":"a"}}]}\n\n');
  await toolreplay.report();
  return performance.now();
}

async function firstExample() {
  await /** @type {any} */ (globalThis).toolreplay.ready;
  await new Promise((resume) => setTimeout(resume, 1000));
  const verdict = /** @type {HTMLElement} */ (document.getElementById("verdict"));
  const drawn = new Promise((resolve) => new MutationObserver(resolve).observe(verdict, { childList: true }));
  const start = performance.now();
  /** @type {HTMLElement} */ (document.querySelector("#featured button")).click();
  await drawn;
  return performance.now() - start;
}
