// Problems, Diff and scenario files.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, temporaryFile } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { verdict } from "./support/worlds.js";

const open = useViewer("none");

/** Opens the Problems tab, once lint has answered. */
async function problems(viewer) {
  const tab = await viewer.tab("Problems");
  await tab.getByRole("status", { name: "Findings" }).waitFor();
  return tab;
}

const problem = (tab, code) => tab.locator(".problems > li", { hasText: code });
const summary = (viewer) => viewer.page.getByRole("status", { name: "Summary" }).textContent();

test("one click on a finding sets up the state in which it shows", async (t) => {
  const viewer = await open(t);
  const tab = await problems(viewer);
  assert.match(await tab.textContent(), /1 error and 2 warnings/);
  await viewer.press("Show me", problem(tab, "quest-ender-hidden"));
  assert.match(await viewer.panel("Inspector").textContent(), /Castaway Finn/);
  assert.equal(await verdict(viewer), "Hidden");
  assert.match(await viewer.panel("Player").textContent(), /Gull Sands/);
});

test("suggested SQL is tried through the diff, changes the map, and comes off", async (t) => {
  const viewer = await open(t);
  const crows = problem(await problems(viewer), "condition-always-true");
  await viewer.press("Show me", crows);
  const faulty = await viewer.counts();
  await crows.locator(".severity").click();
  assert.match(await crows.locator("pre").textContent(), /^UPDATE `conditions` SET `ElseGroup` = 0/);
  await viewer.load(() => crows.getByRole("button", { name: "Try it" }).click());

  assert.equal(await summary(viewer), "The patch changes 2 rows, mends 1 finding and adds 0");
  assert.match(await viewer.panel("Changes").textContent(), /In Millfield \(9003\), once Crows in the Wheat \(9012\) is complete/);
  assert.ok((await viewer.counts()).visible < faulty.visible);
  assert.match(await (await problems(viewer)).textContent(), /0 errors/);

  const tab = await viewer.tab("Diff");
  await viewer.load(() => tab.getByRole("button", { name: "Take off" }).click());
  assert.deepEqual(await viewer.counts(), faulty);
});

test("a dropped fix is judged, and dropping it again replaces it", async (t) => {
  const viewer = await open(t);
  const before = await viewer.counts();
  await viewer.tab("Diff");
  const fix = temporaryFile(t, "fix.sql", "DELETE FROM creature WHERE id = 9001;\nUPDATE creature SET Phase = 1;");
  await viewer.drop(fix);
  assert.match(await viewer.panel("Changes").textContent(), /fix\.sql:2 fails: .*vanish.*Maren Holt/);
  assert.ok((await viewer.counts()).visible < before.visible);

  writeFileSync(fix, "UPDATE creature SET PhaseId = 1 WHERE guid = 0;");
  await viewer.drop(fix);
  assert.match(await viewer.panel("Changes").textContent(), /fix\.sql:1 matches no row/);
  assert.equal(await viewer.page.getByRole("button", { name: "Take off" }).count(), 1);
  assert.deepEqual(await viewer.counts(), before);
});

test("a list of a diff opens in full", async (t) => {
  const viewer = await open(t);
  const tab = await viewer.tab("Diff");
  const rows = Array.from({ length: 40 }, (_, at) => `(${800000 + at}, 9001, 900, ${300 + at / 10}, 268, 10)`);
  const columns = "guid, id, map, position_x, position_y, position_z";
  await tab.getByRole("textbox", { name: "SQL" }).fill(`INSERT INTO creature (${columns}) VALUES ${rows};`);
  await viewer.load(() => viewer.page.keyboard.press("Control+Enter"));
  const step = viewer.panel("Changes").locator(".step-change").first();
  assert.doesNotMatch(await step.textContent(), /800039/);
  await step.getByText(/spawns appear/).click({ position: { x: 4, y: 4 } });
  await step.getByRole("button", { name: "Show more" }).click();
  await step.getByText(/800039/).waitFor();
});

test("a session is saved as a scenario, which passes until pasted SQL breaks it", async (t) => {
  const viewer = await open(t);
  await viewer.run("quest 9001 rewarded");
  const raided = await viewer.counts();
  await viewer.press("Share");
  const download = viewer.page.waitForEvent("download");
  await viewer.press("Save the scenario");
  const text = readFileSync(await (await download).path(), "utf8");
  assert.match(text, /^version = 1\n[^]*quest 9001 rewarded/);

  const scenario = temporaryFile(t, "raid.toml", text);
  const outcome = () => viewer.page.getByRole("dialog").textContent();
  await viewer.run("quest 9001 none");
  await viewer.drop(scenario);
  assert.match(await outcome(), /Passed/);
  await viewer.key("Escape");
  assert.deepEqual(await viewer.counts(), raided);

  const tab = await viewer.tab("Diff");
  await tab.getByRole("textbox", { name: "SQL" }).fill("DELETE FROM phase_area WHERE PhaseId = 171;");
  await viewer.load(() => viewer.page.keyboard.press("Control+Enter"));
  await viewer.drop(scenario);
  assert.match(await outcome(), /Failed.*expected phases \[169, 171\], but found \[169\]/);
});

test("a scenario that is dropped with its sources runs on them", async (t) => {
  const viewer = await open(t);
  const folder = join(ROOT, "tests/scenarios/04-phase-switches-on-completion");
  await viewer.drop(...["../common.sql", "../wrath.sql", "world.sql", "fault.toml"].map((name) => join(folder, name)));
  const outcome = await viewer.page.getByRole("dialog").textContent();
  assert.match(outcome, /Passed.*azerothcore/);
  assert.doesNotMatch(outcome, /without/);
});
