// What the replay shows, and keeps in view.
import assert from "node:assert/strict";
import { fixture, longStream, usePage } from "./harness.js";

const { test } = usePage();
const narrow = { viewport: { width: 375, height: 700 } };

test("a chunk with two calls and the finish reason lists all three, and counts as a fragment", async (ui, page) => {
  const call = (index, text) => ({ index, id: `call_${index}`, type: "function", function: { name: "f", arguments: text } });
  const chunk = (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`;
  await ui.paste(`${chunk({ delta: { role: "assistant" } })}${chunk({ delta: { tool_calls: [call(0, '{"a":1}'), call(1, '{"b":2}')] }, finish_reason: "tool_calls" })}data: [DONE]\n\n`);
  await ui.at(3, 3);
  await page.getByLabel("Kind of event").selectOption("fragments");
  await page.waitForFunction(() => document.querySelectorAll("#events .row").length === 1);
  assert.deepEqual(await page.locator("#events .what").allTextContents(), ['f #1{"a":1}', 'f #2{"b":2}', "tool_calls"]);
});

test("a line inside a pretty-printed event leads to that event", async (ui, page) => {
  await ui.paste(fixture("basics/two-fragments.jsonl").trim().split("\n").map((line) => JSON.stringify(JSON.parse(line), null, 2)).join("\n"));
  await ui.sees("#source .line", /^Line \d+\{$/);
  for (const [line, event] of [[".line[aria-current=true] + .line", 4], [".line:has(+ [aria-current=true])", 3]]) {
    await page.getByRole("option", { name: /^4/ }).click();
    await ui.at(4);
    await page.locator(line).click();
    await page.evaluate(() => toolreplay.step(0, 0)); // the engine has answered the click before this
    await ui.at(event);
  }
});

test("each new capture opens with its verdict and its current row in view", async (ui, page) => {
  for (const [before, fragments] of [[() => {}, 900], [() => ui.press("Clear"), 900], [() => ui.press("Export"), 900], [() => {}, 300]]) {
    await before();
    await page.evaluate(() => document.activeElement.blur());
    await page.mouse.wheel(0, 5000);
    await ui.paste(longStream(fragments));
    await ui.at(fragments + 7);
    await ui.inView("#verdict .answer");
    await ui.inView("#events [aria-selected=true]");
    await page.locator("#events").evaluate((list) => (list.scrollTop -= 2 * 26));
    await ui.sees("#events .row:last-child", new RegExp(`^${fragments + 5}`));
  }
}, { viewport: { width: 1400, height: 1000 } });

for (const [name, options] of [["wide", {}], ["narrow", narrow]]) {
  test(`a finding's link shows its character, with the text after it: ${name}`, async (ui, page) => {
    await ui.paste(longStream(400).replace(/((?:.*0123456789.*\n\n.*\n){200}.*01234)/, "$1\\n"));
    await ui.verdict("Broken");
    await ui.inView("#verdict .answer");
    await ui.press("End");
    await page.getByText("Raw text", { exact: true }).click();
    await page.locator(".finding .place button").click();
    await ui.inView(".offending");
    await ui.inView(".offending + .run");
    await ui.sees(".later", "0123456789");
  }, options);

  test(`Cancel stays in reach while a long call plays: ${name}`, async (ui, page) => {
    await ui.paste(longStream(900));
    await ui.at(907);
    await ui.press("Play");
    await ui.sees("#position-text", /Event [1-8]\d\d of/);
    if (name === "narrow") await page.locator("#calls").scrollIntoViewIfNeeded();
    await ui.inView("#cancel");
    await page.locator("#cancel").press("Enter");
    await ui.sees(".card[data-state=cancelled]", "Cancelled in this replay");
    assert.equal(await ui.focused(), "play");
  }, options);
}

test("Home and Space scroll a long text, and an unescaped string follows the replay", async (ui, page) => {
  await ui.paste(longStream(900, "a line of text\\n"));
  await ui.at(907);
  await page.locator(".text").press("Home");
  await page.waitForFunction(() => document.querySelector(".text").scrollTop === 0);
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.querySelector(".text").scrollTop > 0);
  await ui.at(907);
  assert.equal(await page.locator("#play").textContent(), "Play");
  await page.getByText("Fields, and when").click();
  await ui.press("Read unescaped");
  await page.locator("#position").fill("5");
  await ui.at(5);
  assert.equal(await page.locator(".reading").textContent(), "a line of text\n".repeat(2));
});
