// How captures arrive, and that no draft is lost.
import assert from "node:assert/strict";
import { fixture, longStream, testdata, usePage } from "./harness.js";

const { test } = usePage();
const [first, second] = [fixture("faults/input-resent.sse"), fixture("basics/output-limit.jsonl")];

test("the first screen is a large empty box, with examples that open in one click", async (ui, page) => {
  assert.equal(await ui.box.inputValue(), "");
  assert.ok((await ui.box.boundingBox()).height > 250);
  for (const [name, verdict] of [
    ["Healthy: one call in two fragments", "7 events"], ["Cut by the output limit", "cut by a limit"],
    ["A gateway sends the input twice", "sent again"], ["A session: the client breaks a call", "the client sent it back"],
  ]) {
    await ui.press(name);
    await ui.verdict(verdict);
    for (const panel of ["schema", "compare", "share", "export"]) await ui.inView(`#${panel}-button`);
    await ui.press("Clear");
  }
  assert.equal(await page.locator("#result").isVisible(), false);
}, { empty: true, viewport: { width: 1366, height: 768 } });

test("a second capture replaces the first wherever the caret is, and can be added instead", async (ui) => {
  for (const [start, end] of [[0, 0], [40, 40], [40, 45], [first.indexOf("\n") + 1, first.indexOf("\n") + 1], [0, first.length], [first.length, first.length]]) {
    await ui.box.fill(first);
    await ui.box.evaluate((box, range) => box.setSelectionRange(...range), [start, end]);
    await ui.paste(second);
    await ui.verdict("cut by a limit");
    assert.equal(await ui.box.inputValue(), second);
    await ui.press("Restore my earlier text");
    await ui.verdict("sent again");
    assert.equal(await ui.box.inputValue(), first);
  }
  await ui.box.focus();
  await ui.paste(second);
  await ui.press("Add this paste to it instead");
  await ui.verdict("2 messages");
  assert.equal(await ui.box.inputValue(), first + second);
  await ui.box.fill('{"a": 1}');
  await ui.paste('{"b": 2}');
  await ui.sees(".preview", '"b": 2');
});

test("a word or one event is pasted in place", async (ui) => {
  const text = fixture("basics/two-fragments.sse");
  const ping = 'event: ping\ndata: {"type":"ping"}\n\n';
  await ui.box.fill(text);
  await ui.box.evaluate((box) => box.setSelectionRange(box.value.indexOf("Paris"), box.value.indexOf("Paris") + 5));
  await ui.paste("Oslo");
  await ui.box.evaluate((box) => box.setSelectionRange(box.value.indexOf("event: message_stop"), box.value.indexOf("event: message_stop")));
  await ui.paste(ping);
  await ui.at(8, 8);
  assert.equal(await ui.box.inputValue(), text.replace("Paris", "Oslo").replace("event: message_stop", `${ping}event: message_stop`));
});

test("every draft can be had back, in turn", async (ui, page) => {
  await ui.box.click();
  await ui.paste(first);
  await ui.verdict("sent again");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
  await page.locator("h1").click();
  await ui.paste(second);
  await page.selectOption("#examples", { label: "Lost connection" });
  await ui.verdict("Incomplete");
  await page.selectOption("#examples", { label: "Cut by the output limit" });
  for (const draft of [second, first]) {
    await ui.press("Restore my earlier text");
    assert.equal(await ui.box.inputValue(), draft);
  }
});

test("dragged text replaces, and two files or a folder get a true message", async (ui, page) => {
  await ui.box.fill(first);
  await ui.drop("#capture", { text: second });
  await ui.verdict("cut by a limit");
  assert.equal(await ui.box.inputValue(), second);
  await ui.drop("h1", { files: { "a.sse": first, "b.jsonl": second } });
  await ui.verdict("sent again");
  await ui.sees("#capture-note", /File a\.sse.*Of the 2 files, only this one is read/);
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 60, y: 25, data: { items: [], files: [`${testdata}basics`], dragOperationsMask: 1 } });
  }
  await ui.sees("#status", "That is a folder");
  await ui.verdict("sent again");
});

test("a long paste's size is in bytes", async (ui) => {
  const text = longStream(1, "東".repeat(200_000));
  await ui.paste(text);
  await ui.sees("#capture-note", `${(Buffer.byteLength(text) / 1000).toFixed(1)} KB`);
});

const long = longStream(2000).replace('tool_use","stop', 'end_turn","stop');
for (const [name, pastes, verdict] of [
  ["short after long", [long, first], "sent again"], ["long after short", [first, long], "end_turn"], ["short after short", [second, first], "sent again"],
]) {
  test(`of two pastes before the module has started, the latest wins: ${name}`, async (ui, page, site) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/module.js", (route) => held.then(() => route.continue()));
    await page.goto(site.url, { waitUntil: "domcontentloaded" });
    await ui.box.focus();
    for (const text of pastes) await ui.paste(text);
    release();
    await ui.verdict(verdict);
    await ui.verdict(/Read as (?!.*messages)/);
    await ui.press("Restore my earlier text");
    assert.equal(await ui.box.inputValue(), pastes[0] === long ? "" : pastes[0]);
  }, { manual: true });
}

test("a one-line error is not glued into a stream, and undo does not mix two texts", async (ui, page) => {
  await ui.box.fill(first);
  await ui.box.evaluate((box) => box.setSelectionRange(40, 40));
  await ui.paste("SyntaxError: Unexpected end of JSON input");
  await ui.verdict("this error says");
  await ui.press("Add this paste to it instead");
  await ui.verdict("sent again");
  await ui.box.press("ControlOrMeta+A");
  await page.keyboard.press("Delete");
  await ui.paste(second);
  await page.keyboard.press("ControlOrMeta+Z");
  await ui.sees("#status", /use Restore|cut by a limit/);
  assert.equal(await ui.box.inputValue(), second);
});
