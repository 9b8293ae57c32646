// Packet captures on the page: dropping one, playing it, and trying the SQL that it leads to.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { temporaryFile } from "./support/files.js";
import { serve } from "./support/server.js";
import { useViewer } from "./support/viewer.js";
import { phases, verdict } from "./support/worlds.js";

const open = useViewer("none");

function summary(viewer) {
  return viewer.page.getByRole("status", { name: "Summary" }).textContent();
}

async function download(viewer, button) {
  const saving = viewer.page.waitForEvent("download");
  await viewer.press(button);
  return readFileSync(await (await saving).path(), "utf8");
}

async function demoCapture(viewer) {
  await viewer.tab("Capture");
  const text = await download(viewer, "Save it as a file");
  await viewer.tab("Events");
  return text;
}

test("a dropped capture plays like a storyline, lists its differences, and shows nothing private", async (t) => {
  const viewer = await open(t);
  const chat = "ServerToClient: SMSG_CHAT (0x2026) Length: 9 ConnIdx: 0 Time: 06/01/2012 13:00:00.000 Number: 999\nText: SECRET\n";
  const text = (await demoCapture(viewer)).replaceAll("Low: 7\n", "Low: 7 Name: SECRET\n") + chat;
  await viewer.drop(temporaryFile(t, "walk.txt", text));
  assert.match(await summary(viewer), /^4 differences/);
  assert.deepEqual(await viewer.sources(), ["Demo"]);
  await viewer.tab("Capture");

  const step = viewer.page.getByRole("status", { name: "Step" });
  await viewer.press("Next step");
  assert.match(await step.textContent(), /Logs in on Larkspur Isle/);
  while (!/Turns in Sails/.test(await step.textContent())) await viewer.press("Next step");
  assert.deepEqual((await phases(viewer)).map((text) => text.match(/\d+/)[0]), ["169", "171"]);
  assert.match(await viewer.page.getByRole("status", { name: "Objects" }).textContent(), /came .*Redsail Raider.*went .*Maren Holt/);

  const carpenter = viewer.panel("Differences").getByRole("listitem").filter({ hasText: "seen there and hidden here" });
  await viewer.press("Show me", carpenter);
  assert.equal(await verdict(viewer), "Hidden");
  await carpenter.getByText("packet").click();
  assert.match(await download(viewer, "Save as a scenario"), /visible = \[51\]/);
  const kept = await viewer.page.evaluate(() => document.body.innerHTML + JSON.stringify({ ...localStorage }) + location.href);
  assert.doesNotMatch(kept, /SECRET/);
});

test("the SQL that is inferred from the demo's capture leaves only the crab with no row", async (t) => {
  const viewer = await open(t);
  await viewer.tab("Capture");
  await viewer.load(() => viewer.page.getByRole("button", { name: "Try the demo's capture" }).click());
  await viewer.page.getByRole("checkbox", { name: "Infer phases" }).click();
  await viewer.idle();
  assert.match(await viewer.panel("Inferred").textContent(), /`PhaseId` = 171, `PhaseGroup` = 0 WHERE `guid` = 51/);
  await viewer.load(() => viewer.page.getByRole("button", { name: "Try it" }).click());
  await viewer.tab("Capture");
  assert.match(await summary(viewer), /^1 difference;/);
  assert.match(await viewer.panel("Differences").textContent(), /Shore Crab/);
});

test("a packed log with two players at once asks which, and a broken one changes nothing", async (t) => {
  const viewer = await open(t);
  const as = (packet, port, guid) => packet.replace("ConnIdx: 0", `EP: 192.0.2.1:${port}`).replaceAll("0x00000007", guid);
  const packets = (await demoCapture(viewer)).split("\n\n").flatMap((packet) => [as(packet, 1, "0x00000007"), as(packet, 2, "0x00000008")]);
  await viewer.drop(temporaryFile(t, "two_parsed.txt.gz", gzipSync(packets.join("\n\n"))));
  await viewer.page.getByRole("combobox", { name: "Player of the log" }).selectOption({ index: 2 });
  await viewer.idle();
  assert.match(await viewer.panel("Findings").textContent(), /4 differences.*imitates it wrongly/);

  await viewer.drop(temporaryFile(t, "World.pkt", "not one"));
  assert.match(await viewer.messages(), /World\.pkt: it is not a capture/);
  assert.match(await summary(viewer), /^4 differences/);
});

test("a page that a server hosts reads a capture itself, and sends nothing private", async (t) => {
  const text = (await demoCapture(await open(t))).replaceAll("Low: 7\n", "Low: 7 Name: SECRET\n");
  const prepare = () => {
    const send = WebSocket.prototype.send;
    window.sent = "";
    WebSocket.prototype.send = function (message) {
      window.sent += message;
      send.call(this, message);
    };
  };
  const viewer = await open(t, { address: (await serve(t, [])).url, prepare });
  await viewer.drop(temporaryFile(t, "walk_parsed.txt", text));
  assert.match(await summary(viewer), /^4 differences/);
  const sent = await viewer.page.evaluate(() => window.sent);
  assert.match(sent, /study_captures/);
  assert.doesNotMatch(sent, /SECRET/);
});
