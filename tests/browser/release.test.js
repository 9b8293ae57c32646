// What the released page wrote, in tests/release, opens in this one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { phases, verdict } from "./support/worlds.js";

const open = useViewer("none");
const fixture = (name) => join(ROOT, "tests/release", name);
const text = (name) => readFileSync(fixture(name), "utf8");
const STORAGE = JSON.parse(text("storage.json"));

/** The player, camera and selection are on screen, and are stored again with nothing lost. */
async function assertRestored(viewer) {
  assert.deepEqual(await phases(viewer), ["200", "202", "203", "terrain swap 638"]);
  assert.equal(await verdict(viewer), "Visible");
  const stored = await viewer.page.evaluate(() => localStorage["phasescope.session"]);
  assert.deepEqual(JSON.parse(stored), JSON.parse(STORAGE.localStorage["phasescope.session"]));
}

/** Runs in the page. A file handle cannot be committed, so one is made and put where the release kept it. */
async function restoreStorage([{ localStorage: items, handles }, sql]) {
  localStorage.clear();
  Object.assign(localStorage, items);
  const file = await (await navigator.storage.getDirectory()).getFileHandle("world.sql", { create: true });
  await new Blob([sql]).stream().pipeTo(await file.createWritable());
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const opening = indexedDB.open(handles.database, handles.version);
  opening.onupgradeneeded = () => opening.result.createObjectStore(handles.store);
  const database = await done(opening);
  const transaction = database.transaction(handles.store, "readwrite");
  transaction.objectStore(handles.store).put([file], handles.key);
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}

test("a link of the release opens whole", async (t) => {
  const viewer = await open(t, { address: text("link.txt").trim() });
  await viewer.drop(fixture("world.sql"));
  await assertRestored(viewer);
});

/** A running viewer saves its own state, so the release's is written from an empty page of the same origin. */
async function openWithStorage(t, storage) {
  const viewer = await open(t);
  const home = new URL(".", viewer.page.url()).href;
  await viewer.page.route("**/empty", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await viewer.page.goto(`${home}empty`);
  await viewer.page.evaluate(restoreStorage, [storage, text("world.sql")]);
  await viewer.goto(home);
  return viewer;
}

test("a player that the release kept on the demo comes back, and outlasts one on files", async (t) => {
  const session = JSON.stringify({ version: 1, script: { version: 1, commands: ["quest 9001 rewarded"] } });
  const viewer = await openWithStorage(t, { ...STORAGE, localStorage: { "phasescope.session": session } });
  assert.deepEqual(await phases(viewer), ["169", "171"]);
  await viewer.drop(fixture("world.sql"));
  await viewer.reload();
  assert.deepEqual(await phases(viewer), ["169", "171"]);
});

test("the release's browser storage brings back the files, the player and the layout", async (t) => {
  const viewer = await openWithStorage(t, STORAGE);
  await viewer.load(() => viewer.press("Reopen"));
  await assertRestored(viewer);

  await viewer.page.getByRole("tab", { name: "Console", selected: true }).waitFor();
  await viewer.tab("Events");
  const layout = JSON.parse(await viewer.page.evaluate(() => localStorage["phasescope.layout"]));
  const released = { ...JSON.parse(STORAGE.localStorage["phasescope.layout"]), tab: "events" };
  assert.deepEqual(layout, { ...layout, ...released });
});
