// Each set of sources has its own player, and undo covers sources and fixes.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { temporaryFile, temporaryFolder } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { enterVillage, GUARDED, phases, position, SCHEMA, VILLAGE } from "./support/worlds.js";

const open = useViewer("none");
const ONE_GUARD_LESS = "DELETE FROM creature WHERE guid = 3;";
const visible = async (viewer) => (await viewer.counts()).visible;
const events = async (viewer) => (await viewer.tab("Events")).textContent();

test("addresses and demo links leave the player on the user's files alone", async (t) => {
  const viewer = await open(t);
  await viewer.run("quest 9001 rewarded");
  const demoLink = await viewer.shareLink();
  const village = await enterVillage(t, viewer);

  const other = await viewer.newTab("?map=902");
  assert.equal((await position(other)).map, 902);
  await other.goto(demoLink);
  await other.drop(SCHEMA, village);
  assert.deepEqual(await other.counts(), GUARDED);
  assert.doesNotMatch(await events(other), /9001/);

  await other.goto(new URL("?map=5000", demoLink).href);
  await other.drop(SCHEMA, village);
  assert.match(await other.notices(), /does not fit the open files.*map 5000/);
  assert.deepEqual(await other.counts(), GUARDED);
  await other.page.close();

  await viewer.load(() => viewer.page.evaluate((link) => (location.href = link), demoLink));
  assert.deepEqual(await phases(viewer), ["169", "171"]);
  await viewer.load(() => viewer.press("Reopen"));
  assert.deepEqual(await viewer.counts(), GUARDED);
});

test("files come back in their order, and another world gets another player", async (t) => {
  const viewer = await open(t);
  const village = await enterVillage(t, viewer);
  const fix = temporaryFile(t, "fix.sql", ONE_GUARD_LESS);
  await viewer.drop(fix);
  await viewer.reload();
  await viewer.drop(fix);
  await viewer.reload();
  assert.match(await viewer.notices(), /1_schema\.sql, village\.sql and fix\.sql/);
  await viewer.drop(fix);
  await viewer.load(() => viewer.press("Reopen"));
  assert.deepEqual(await viewer.sources(), ["1_schema.sql", "village.sql", "fix.sql"]);
  assert.deepEqual([await visible(viewer), await phases(viewer)], [1, ["200"]]);

  await viewer.closeAll();
  await viewer.drop(SCHEMA, temporaryFile(t, "town.sql", VILLAGE));
  assert.doesNotMatch(await events(viewer), /quest 7/);
  await viewer.closeAll();
  await viewer.drop(fix, village, SCHEMA);
  assert.deepEqual([await visible(viewer), await phases(viewer)], [1, ["200"]]);

  await viewer.load(() => viewer.tab("Sources").then(() => viewer.press("Remove fix.sql")));
  await viewer.closeAll();
  await viewer.undo();
  assert.deepEqual(await viewer.counts(), GUARDED);
  await viewer.undo();
  assert.equal(await visible(viewer), 1);
});

test("namesakes are both kept, and a folder opens and is read again wherever it lies", async (t) => {
  const viewer = await open(t);
  await enterVillage(t, viewer);
  const [first, second] = [2, 3].map((guid) => temporaryFile(t, "fix.sql", `DELETE FROM creature WHERE guid = ${guid};`));
  await viewer.drop(first);
  await viewer.drop(second);
  assert.equal(await visible(viewer), 0);
  writeFileSync(second, "DELETE FROM creature WHERE guid = 9;");
  await viewer.drop(second);
  assert.deepEqual([await visible(viewer), (await viewer.sources()).slice(2)], [1, ["fix.sql", "fix.sql (2)"]]);

  // Asked for a folder's handle there, Chromium blocks the page with a dialog.
  const guarded = process.env.APPDATA ?? join(homedir(), ".config");
  mkdirSync(guarded, { recursive: true });
  const folders = [temporaryFolder(t), temporaryFolder(t, guarded)].map((parent) => join(parent, "sql"));
  for (const [index, name] of ["a.sql", "b.sql"].entries()) {
    mkdirSync(folders[index]);
    writeFileSync(join(folders[index], name), "DELETE FROM creature WHERE guid = 9;");
    await viewer.drop(folders[index]);
  }
  writeFileSync(join(folders[1], "c.sql"), ONE_GUARD_LESS);
  await viewer.load(() => viewer.press("Read sql (2) again"));
  assert.equal(await visible(viewer), 0);
  const folder = viewer.panel("Files").locator(".source", { hasText: /^sql \(2\)/ });
  await folder.locator("summary").first().click();
  await folder.getByText("b.sql").waitFor();
  assert.doesNotMatch(await folder.textContent(), /a\.sql/);
});

test("typed SQL outlasts Try it and a reload, and a fix is undone", async (t) => {
  const viewer = await open(t);
  const before = await viewer.counts();
  const field = viewer.page.getByRole("textbox", { name: "SQL" });
  const typed = "DELETE FROM creature WHERE id = 9001;";
  await viewer.tab("Diff");
  await field.fill(typed);
  await viewer.load(() => viewer.press("Apply"));
  const crows = (await viewer.tab("Problems")).locator(".problems > li", { hasText: "condition-always-true" });
  await crows.locator(".severity").click();
  await viewer.load(() => viewer.press("Try it"));
  const fixes = viewer.page.getByRole("button", { name: "Take off" });
  assert.deepEqual([await field.inputValue(), await fixes.count()], [typed, 2]);

  await viewer.undo();
  assert.ok((await visible(viewer)) < before.visible);
  await viewer.undo();
  assert.deepEqual([await viewer.counts(), await fixes.count()], [before, 0]);
  await viewer.reload();
  assert.equal(await field.inputValue(), typed);
});

test("a story is one step to undo, pauses at a change, and follows the race", async (t) => {
  const viewer = await open(t);
  await viewer.run("phase 177 on");
  const own = await phases(viewer);
  await viewer.find("hold the quay");
  await viewer.press("Storyline", viewer.panel("Inspector"));
  for (let step = 0; step < 4; step++) await viewer.press("Next step");
  await viewer.undo();
  assert.deepEqual(await phases(viewer), own);

  await viewer.press("Next step");
  await viewer.reload();
  assert.deepEqual(await phases(viewer), own);
  await viewer.press("Play");
  await viewer.press("Relog");
  assert.equal(await viewer.page.getByRole("button", { name: "Pause" }).count(), 0);

  const humans = "INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1) VALUES (25, 0, 901, 16, 1);";
  await viewer.tab("Diff");
  await viewer.drop(temporaryFile(t, "humans.sql", humans));
  await viewer.tab("Storyline");
  await viewer.panel("Player").getByLabel("Race").selectOption("Orc");
  await viewer.idle();
  await viewer.press("Next step");
  assert.match(await viewer.panel("Player").textContent(), /TeamHorde/);
});

test("a scenario that was saved with a fix on passes when it is dropped with its files", async (t) => {
  const viewer = await open(t);
  const saveWithFix = async (sql) => {
    await viewer.tab("Diff");
    const fix = temporaryFile(t, "fix.sql", sql);
    await viewer.drop(fix);
    await viewer.press("Share");
    assert.match(await viewer.page.getByRole("dialog").textContent(), /link lacks the fix that is on \(fix\.sql\)/);
    const download = viewer.page.waitForEvent("download");
    await viewer.press("Save the scenario");
    const scenario = join(dirname(fix), "scenario.toml");
    writeFileSync(scenario, readFileSync(await (await download).path()));
    return [fix, scenario];
  };
  const passes = async (...files) => {
    await viewer.drop(...files);
    assert.match(await viewer.page.getByRole("dialog").textContent(), /Passed(?!.*without)/);
    await viewer.key("Escape");
  };
  const ofDemo = await saveWithFix("DELETE FROM creature WHERE id = 9001;");
  await viewer.tab("Events");
  const village = await enterVillage(t, viewer);
  const ofVillage = await saveWithFix(ONE_GUARD_LESS);
  await passes(...ofDemo);
  await viewer.page.evaluate(() => localStorage.clear());
  await passes(...ofVillage, village, SCHEMA);
});
