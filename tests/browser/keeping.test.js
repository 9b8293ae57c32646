// The player outlives reloads, links and whatever goes wrong.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { temporaryFile } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { enterVillage, GUARDED, phases, SCHEMA, verdict, VILLAGE } from "./support/worlds.js";

const open = useViewer("none");

/** A viewer whose player sees the village's guards. */
async function inVillage(t, { sql = VILLAGE, ...options } = {}) {
  const viewer = await open(t, options);
  return { viewer, village: await enterVillage(t, viewer, sql) };
}

function engineOf(viewer) {
  return viewer.page.workers().find((worker) => worker.url().includes("name=engine"));
}

test("a reload keeps the demo's player and selection", async (t) => {
  const viewer = await open(t);
  await viewer.run("quest 9001 rewarded");
  await viewer.find("Grimhild Redsail");
  await viewer.reload();
  assert.deepEqual(await phases(viewer), ["169", "171"]);
  assert.equal(await verdict(viewer), "Visible");
});

test("after a reload the player waits for their files, whatever is done with the demo", async (t) => {
  const { viewer, village } = await inVillage(t);
  await viewer.reload();
  await viewer.run("quest 9001 rewarded");
  await viewer.reload();
  assert.match(await viewer.notices(), /1_schema\.sql and village\.sql/);

  await viewer.drop(SCHEMA);
  await viewer.drop(village);
  assert.deepEqual(await viewer.counts(), GUARDED);
  assert.equal(await viewer.notices(), "");
});

test("after a reload the files are reopened with one click, and so is a folder that was picked for it", async (t) => {
  const { viewer } = await inVillage(t);
  // No test can work the browser's own picker.
  await viewer.page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("fixes", { create: true });
    const file = await folder.getFileHandle("fix.sql", { create: true });
    await new Blob(["DELETE FROM creature WHERE guid = 3;"]).stream().pipeTo(await file.createWritable());
    window.showDirectoryPicker = async () => folder;
  });
  await viewer.press(/^Open$/);
  await viewer.load(() => viewer.press("kept for Reopen"));
  await viewer.reload();
  await viewer.load(() => viewer.press(/^Reopen/));
  assert.deepEqual([await viewer.counts(), await viewer.notices()], [{ ...GUARDED, visible: 1 }, ""]);
});

test("a link carries the player and the selection, and says which files it needs", async (t) => {
  const { viewer, village } = await inVillage(t);
  await viewer.find("Baker");
  const other = await open(t, { address: await viewer.shareLink() });
  assert.match(await other.notices(), /link needs 1_schema\.sql and village\.sql/);
  await other.drop(SCHEMA, village);
  assert.deepEqual(await other.counts(), GUARDED);
  await other.panel("Inspector").getByRole("heading", { name: "Baker" }).waitFor();
});

test("a link that was cut short is named as that, over the demo", async (t) => {
  const viewer = await open(t);
  await viewer.goto((await viewer.shareLink()).slice(0, -10));
  assert.match(await viewer.messages(), /link cannot be opened: it is damaged or cut short/);
  assert.deepEqual(await phases(viewer), ["169", "170"]);
});

test("a crashed engine is restarted with the same files and player", async (t) => {
  const { viewer } = await inVillage(t);
  await engineOf(viewer).evaluate(() => void setTimeout(() => reportError(new Error("out of memory")), 100));
  await viewer.page.getByRole("alert").filter({ hasText: "out of memory" }).waitFor();
  viewer.errors.length = 0;
  await viewer.run("quest 7 none");
  assert.deepEqual(await viewer.counts(), GUARDED);

  await viewer.load(() => viewer.press("Restart"));
  assert.deepEqual(await viewer.counts(), GUARDED);
  await viewer.run("quest 7 none");
  assert.equal((await viewer.counts()).visible, 1);
});

test("a file that is saved while open stays as it was, until it is dropped again", async (t) => {
  const { viewer, village } = await inVillage(t);
  writeFileSync(village, `${VILLAGE}DELETE FROM creature WHERE guid = 3;`);
  await viewer.tab("Sources");
  await viewer.load(() => viewer.press("Move village.sql up"));
  await viewer.load(() => viewer.press("Move village.sql down"));
  assert.deepEqual(await viewer.counts(), GUARDED);

  await viewer.drop(village);
  assert.deepEqual(await viewer.counts(), { ...GUARDED, visible: 1 });
  assert.deepEqual(await phases(viewer), ["200"]);
});

test("a large file that is saved while open is asked for again, and the world stays", async (t) => {
  const sql = `${"-- The page keeps no copy of a file of this size.\n".repeat(50_000)}${VILLAGE}`;
  const { viewer, village } = await inVillage(t, { sql });
  writeFileSync(village, `${sql}DELETE FROM creature WHERE guid = 3;`);
  await viewer.load(() => viewer.tab("Sources").then(() => viewer.press("Move village.sql up")));
  assert.match(await viewer.notices(), /village\.sql.*drop it again/);
  assert.deepEqual(await viewer.counts(), GUARDED);

  await viewer.drop(village);
  assert.deepEqual(await viewer.counts(), { ...GUARDED, visible: 1 });
});

test("full storage is reported, and a link still keeps the player", async (t) => {
  const viewer = await open(t);
  await viewer.page.evaluate(() => {
    let filler = "";
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        // That much no longer fits, so half is tried next.
      }
    }
  });
  await viewer.run("quest 9001 rewarded");
  await viewer.page.getByRole("alert").filter({ hasText: "storage is full" }).waitFor();
  await viewer.goto(await viewer.shareLink());
  assert.deepEqual(await phases(viewer), ["169", "171"]);
});

test("a load shows its progress, and cancelling it keeps the world", async (t) => {
  const { viewer } = await inVillage(t);
  // With this clock and these channels a job takes one step, and then waits for ever.
  await engineOf(viewer).evaluate(() => {
    let now = 0;
    Date.now = () => (now += 1000);
    MessagePort.prototype.postMessage = () => {};
  });
  const loading = viewer.drop(temporaryFile(t, "wipe.sql", "DELETE FROM creature;\n".repeat(100_000)));
  await viewer.page.locator(".loading", { hasNotText: /Listing|Opening the files/ }).getByRole("progressbar").waitFor();
  await viewer.page.getByRole("button", { name: "Cancel" }).click();
  await loading;
  await viewer.run("relog");
  assert.deepEqual(await viewer.counts(), GUARDED);
});

test("names that hold markup stay text", async (t) => {
  const name = `<img src=x onerror="document.title=1">&amp;`;
  const { viewer } = await inVillage(t, { sql: VILLAGE.replace("Guard", name) });
  await viewer.drop(temporaryFile(t, "<i>fix.sql", "UPDATE creature SET `<u>` = 1;"));
  await viewer.find("onerror");
  assert.equal(await viewer.panel("Inspector").getByRole("heading", { level: 2 }).textContent(), name);
  await (await viewer.tab("Sources")).getByText("<i>fix.sql").click();
  await viewer.panel("Files").getByText("<u>").waitFor();
  await viewer.panel("Inspector").getByTitle(/^creature:/).first().click();
  await viewer.page.getByRole("dialog").getByText(name).first().waitFor();
  assert.equal(await viewer.page.locator('img[src="x"], i, u').count(), 0);
});
