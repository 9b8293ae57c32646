// A broken source is named, and displaces nothing unless the user insists.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { NEEDS_CORPUS, temporaryFile } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { enterVillage, GUARDED, phases, REAL_WORLD, VILLAGE } from "./support/worlds.js";

const open = useViewer("none");

/** Drops a file, which has to be refused by name and to change nothing. */
async function assertRefused(t, viewer, name, content) {
  const [counts, sources] = [await viewer.counts(), await viewer.sources()];
  await viewer.drop(temporaryFile(t, name, content));
  const notice = await viewer.page.getByRole("alert", { name: "Not loaded" }).textContent();
  assert(notice.includes(name), notice);
  assert.deepEqual([await viewer.counts(), await viewer.sources()], [counts, sources], name);
}

test("the demo and a good world stay, until the user insists, and undo brings them back", async (t) => {
  const viewer = await open(t);
  await viewer.run("quest 9001 rewarded");
  await assertRefused(t, viewer, "holiday.png", PNG.sync.write(new PNG({ width: 2, height: 2 })));
  await viewer.load(() => viewer.press("Load anyway"));
  assert.match(await viewer.notices(), /not whole.*holiday\.png/);
  await viewer.undo();
  assert.deepEqual([await phases(viewer), await viewer.notices()], [["169", "171"], ""]);

  await enterVillage(t, viewer);
  const cut = gzipSync(VILLAGE).subarray(0, 60);
  await assertRefused(t, viewer, "update.sql.gz", cut);
  await viewer.drop(temporaryFile(t, "fix.sql", "DELETE FROM creature WHERE guid = 3;"), temporaryFile(t, "cut.sql.gz", cut));
  assert.deepEqual(await viewer.counts(), GUARDED);
  await viewer.load(() => viewer.press("Load the rest"));
  assert.deepEqual([await viewer.counts(), await viewer.notices()], [{ ...GUARDED, visible: 1 }, ""]);
});

test("cut copies of real tables, tiles and dumps leave the real world as it is", NEEDS_CORPUS, async (t) => {
  const viewer = await open(t);
  await viewer.drop(...REAL_WORLD);
  await viewer.run("map 0\ngo -4900 -6600");
  assert.equal((await viewer.counts()).visible, 458);

  const read = (folder, name) => {
    const path = readdirSync(folder, { recursive: true }).find((path) => path.endsWith(name));
    return readFileSync(join(folder, path));
  };
  const [tables, tiles, dump] = [REAL_WORLD[0], REAL_WORLD[1], readFileSync(REAL_WORLD[2])];
  const name = "world_434_mariadb_dump.sql";
  await assertRefused(t, viewer, "AreaTable.dbc", read(tables, "AreaTable.dbc").subarray(0, 5000));
  await assertRefused(t, viewer, "0004144.map", read(tiles, "0004144.map").subarray(0, 5000));
  await assertRefused(t, viewer, "0004144.map", "");
  await assertRefused(t, viewer, name, "");
  await assertRefused(t, viewer, name, dump.subarray(0, 300_000));
  await assertRefused(t, viewer, name, dump.subarray(0, dump.indexOf("INSERT INTO `conditions`")));
});
