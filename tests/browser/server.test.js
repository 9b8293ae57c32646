// The page as `phasescope serve` hosts it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { describe, test } from "node:test";
import { temporaryFile } from "./support/files.js";
import { colourCount, difference } from "./support/pixels.js";
import { NEEDS_MARIADB, PROGRAM, serve, startMariaDb } from "./support/server.js";
import { useViewer } from "./support/viewer.js";
import { GUARDED, phases, position, SCHEMA, setQuest, verdict, VILLAGE } from "./support/worlds.js";

function save(path, text) {
  writeFileSync(`${path}.tmp`, text);
  renameSync(`${path}.tmp`, path);
}

function untilVisible(viewer, count) {
  const counts = viewer.page.getByRole("status", { name: "Creatures" });
  return counts.filter({ hasText: new RegExp(`^${count} visible`) }).waitFor();
}

describe("without a GPU", () => {
  const open = useViewer("none");

  test("an UPDATE makes a creature vanish, and the page outlives the database", NEEDS_MARIADB, async (t) => {
    const database = await startMariaDb(t);
    database.query(`${readFileSync(SCHEMA)} ${VILLAGE}
      CREATE USER reader@localhost IDENTIFIED BY 'hush-hush'; GRANT SELECT ON world.* TO reader@localhost;`);
    const source = `mysql://reader@localhost/world?socket=${database.socket}`;
    const server = await serve(t, [source], { PHASESCOPE_DB_PASSWORD: "hush-hush" });
    const viewer = await open(t, { address: server.url });
    await viewer.page.evaluate(() => (globalThis.wasNotReloaded = true));
    await viewer.run("area 12", "quest 7 rewarded");
    await viewer.find("creature 2", "Guard");
    assert.equal(await verdict(viewer), "Visible");

    database.query("UPDATE creature SET PhaseId = 201 WHERE guid = 2");
    await untilVisible(viewer, 1);
    await viewer.idle();
    assert.equal(await verdict(viewer), "Hidden");
    const reloaded = viewer.page.getByRole("status", { name: "Reloaded" });
    await reloaded.getByText("creature: 1 changed").click();
    await reloaded.getByText("guid = 2: PhaseId 200 → 201").waitFor();

    await database.stop();
    await viewer.page.getByRole("alert").filter({ hasText: "cannot read mysql://localhost/world" }).waitFor();
    await viewer.run("phase 201 on");
    assert.equal(await verdict(viewer), "Visible");
    await viewer.tab("Sources");
    assert(await viewer.page.evaluate(() => globalThis.wasNotReloaded));
    assert.doesNotMatch((await viewer.page.content()) + server.log(), /hush-hush/);
  });

  test("a saved file updates the page, and a broken one keeps the last good world", async (t) => {
    const file = temporaryFile(t, "village.sql", VILLAGE);
    const viewer = await open(t, { address: (await serve(t, [SCHEMA, file])).url });
    await viewer.run("go 7 8 9", "area 12", "quest 7 rewarded");
    const before = await position(viewer);

    save(file, `${VILLAGE}DELETE FROM creature WHERE gid = 3;`);
    const alert = viewer.page.getByRole("alert").filter({ hasText: /village\.sql:8.*gid/ });
    await alert.waitFor();
    assert.equal((await viewer.counts()).visible, 2);

    save(file, `${VILLAGE}DELETE FROM creature WHERE guid = 3;`);
    await untilVisible(viewer, 1);
    await alert.waitFor({ state: "detached" });
    assert.deepEqual(await position(viewer), before);
  });

  test("a command that is given while the server is away runs once it is back", async (t) => {
    const sources = [SCHEMA, temporaryFile(t, "village.sql", VILLAGE)];
    const server = await serve(t, sources);
    const viewer = await open(t, { address: server.url });
    await viewer.run("area 12");

    await server.stop();
    await viewer.page.getByRole("alert").filter({ hasText: "The server does not answer" }).waitFor();
    const rewarded = setQuest(viewer, 7, "rewarded");
    await viewer.page.locator('.app[aria-busy="true"]').waitFor();
    await serve(t, [...sources, "--listen", new URL(server.url).host]);
    await rewarded;
    await untilVisible(viewer, 2);
    const log = await (await viewer.tab("Events")).textContent();
    assert.equal(log.match(/quest 7 rewarded/g).length, 1);
    viewer.errors = viewer.errors.filter((error) => !error.includes("WebSocket connection"));
  });

  test("two pages behind a token see each other until their phases part", async (t) => {
    const server = await serve(t, [SCHEMA, temporaryFile(t, "village.sql", VILLAGE), "--token", "correct-horse"]);
    const address = `${server.url}?token=correct-horse`;
    const [ann, bob] = [await open(t, { address }), await open(t, { address })];
    assert.equal(ann.page.url(), server.url);
    await ann.panel("Other players").getByText("Player 2").waitFor();
    await bob.run("area 12", "quest 7 rewarded");
    await ann.panel("Other players").waitFor({ state: "detached" });
    await ann.run("area 12", "quest 7 rewarded");
    await bob.panel("Other players").getByText("Player 1").waitFor();
  });

  test("a fix that one page tries leaves the server's world and other pages alone", async (t) => {
    const server = await serve(t, [SCHEMA, temporaryFile(t, "village.sql", VILLAGE)]);
    const [ann, bob] = [await open(t, { address: server.url }), await open(t, { address: server.url })];
    await ann.run("area 12", "quest 7 rewarded");
    await ann.tab("Diff");
    await ann.drop(temporaryFile(t, "fix.sql", "DELETE FROM creature WHERE guid = 3;"));
    await untilVisible(ann, 1);
    assert.match(await ann.panel("Changes").textContent(), /vanish.*Guard/);
    await bob.run("area 12", "quest 7 rewarded");
    assert.equal((await bob.counts()).visible, 2);
    await ann.press("Take off");
    await untilVisible(ann, 2);
  });

  test("dropped files stay in the browser, and closing them returns to the server's world", async (t) => {
    const server = await serve(t, [SCHEMA, temporaryFile(t, "village.sql", VILLAGE)]);
    const viewer = await open(t, { address: server.url });
    await viewer.run("area 12\nquest 7 rewarded");
    const rows = [1, 2, 3, 4].map((guid) => `(${guid}, 1, 0, 0, 0, 0, 0)`);
    const own = `INSERT INTO creature (guid, id, map, PhaseId, position_x, position_y, position_z) VALUES ${rows};`;
    await viewer.drop(temporaryFile(t, "own.sql", own));
    await untilVisible(viewer, 4);
    const status = await (await fetch(new URL("api/v1/status", server.url))).json();
    assert.deepEqual([status.tables.creature, status.players], [3, 0]);
    await viewer.load(() => viewer.press("Back to the server's"));
    assert.deepEqual([await viewer.counts(), await viewer.notices()], [GUARDED, ""]);
  });

  test("an address keeps the server's rules and the user's player, and a scenario runs from anywhere", async (t) => {
    const village = temporaryFile(t, "village/world.sql", `${readFileSync(SCHEMA)} ${VILLAGE}`);
    const flags = ["--rules", "firelands", "--as-shipped", "--triggers", "open-realm"];
    const server = await serve(t, [relative(".", dirname(village)), ...flags]);
    const viewer = await open(t, { address: server.url });
    await viewer.run("area 12\nquest 7 rewarded");
    const other = await viewer.newTab("?map=0");
    assert.equal(await other.page.getByRole("button", { name: "Rules:" }).textContent(), "Rules: firelands, as shipped, open-realm");
    await other.page.close();
    await viewer.reload();
    assert.deepEqual(await phases(viewer), ["200"]);

    await viewer.press("Share");
    const download = viewer.page.waitForEvent("download");
    await viewer.press("Save the scenario");
    const scenario = temporaryFile(t, "a/b/c/d/e/f/scenario.toml", readFileSync(await (await download).path()));
    assert.match(execFileSync(PROGRAM, ["run", scenario], { cwd: dirname(scenario), stdio: "pipe" }).toString(), /1 passed/);
  });

  test("a frozen server is reported, until it goes on", { skip: process.platform === "win32" && "it has no SIGSTOP" }, async (t) => {
    const server = await serve(t, [SCHEMA, temporaryFile(t, "village.sql", VILLAGE)]);
    const viewer = await open(t, { address: server.url });
    const alert = viewer.page.getByRole("alert").filter({ hasText: "The server does not answer" });
    server.signal("SIGSTOP");
    await alert.waitFor().finally(() => server.signal("SIGCONT"));
    await alert.waitFor({ state: "detached" });
  });
});

describe("on WebGL2", () => {
  const open = useViewer("webgl2");

  test("the demo is drawn from the server's files as it is from the page's own", async (t) => {
    const small = { viewport: { width: 900, height: 560 } };
    const served = await open(t, { address: (await serve(t, [])).url, ...small });
    const picture = await served.picture();
    assert(colourCount(picture) > 50);
    assert(difference(picture, await (await open(t, small)).picture()) < 0.002);
  });

  test("a saved file leaves the camera where it was", async (t) => {
    const file = temporaryFile(t, "village.sql", VILLAGE);
    const viewer = await open(t, { address: (await serve(t, [SCHEMA, file])).url });
    await viewer.run("area 12", "quest 7 rewarded");
    const first = await viewer.picture();
    await viewer.page.locator(".stage canvas").first().hover();
    await viewer.page.mouse.wheel(0, 600);
    const moved = await viewer.picture();
    assert(difference(first, moved) > 0);

    save(file, `${VILLAGE}DELETE FROM creature WHERE guid = 3;`);
    await untilVisible(viewer, 1);
    save(file, VILLAGE);
    await untilVisible(viewer, 2);
    // The notice takes some of the map's height.
    await viewer.page.getByRole("status", { name: "Reloaded" }).getByRole("button").last().click();
    assert.equal(difference(moved, await viewer.picture()), 0);
  });
});
