// From dropped files to pixels, on both back ends.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS } from "./support/chromium.js";
import { corpus, NEEDS_CORPUS } from "./support/files.js";
import { colourCount, difference } from "./support/pixels.js";
import { useViewer } from "./support/viewer.js";
import { phases, pickRules, position, REAL_WORLD, setQuest, verdict } from "./support/worlds.js";

for (const backend of BACKENDS) {
  describe(backend, () => {
    const open = useViewer(backend);

    test("the demo is drawn at once, and its hint changes a quest and fires a teleport", async (t) => {
      const viewer = await open(t);
      const market = await viewer.picture();
      assert.equal(await viewer.page.locator(".viewport").getAttribute("data-backend"), backend);
      assert(colourCount(market) > 50);

      const hint = viewer.panel("First steps");
      await viewer.press("Reward", hint);
      assert.deepEqual(await phases(viewer), ["169", "171"]);
      const raid = await viewer.picture();
      assert(difference(market, raid) > 0.002);

      await viewer.press("Walk into the portal", hint);
      assert.equal((await position(viewer)).map, 902);
      assert.match(await (await viewer.tab("Events")).textContent(), /teleported the player/);
      assert(difference(raid, await viewer.picture()) > 0.5);
    });

    test("Highbank fills when its quest is rewarded, and Gilneas empties", NEEDS_CORPUS, async (t) => {
      const viewer = await open(t, { address: "?map=0" });
      await viewer.drop(...REAL_WORLD);
      await viewer.run("go -4900 -6600");
      assert.equal((await position(viewer)).z, 9.4);
      assert.match(await viewer.panel("Player").textContent(), /Highbank/);
      assert.equal((await viewer.counts()).visible, 458);
      await viewer.find("250215", "creature 250215");
      assert.equal(await verdict(viewer), "Hidden");
      const before = await viewer.picture();
      assert(colourCount(before) > 20);

      await setQuest(viewer, 28598, "rewarded");
      assert.equal((await viewer.counts()).visible, 5680);
      assert.deepEqual(await phases(viewer), ["169", "361"]);
      assert.equal(await verdict(viewer), "Visible");
      assert(difference(before, await viewer.picture()) > 0.001);

      await viewer.run("map 654", "go -1920 2550");
      assert.equal((await viewer.counts()).visible, 162);
      await setQuest(viewer, 14222, "rewarded");
      assert.equal((await viewer.counts()).visible, 6);
    });

    test("trigger 78 leads into the Deadmines, which has a grid for terrain", NEEDS_CORPUS, async (t) => {
      const viewer = await open(t, { address: "?map=0" });
      await viewer.drop(...corpus("client/1.12.1-5875", "world/open-realm"));
      await viewer.run("go -11208 1665 25");
      const outside = await viewer.picture();

      await viewer.run("walk -11208 1700 25");
      assert.deepEqual(await position(viewer), { x: -16.4, y: -383.1, z: 61.8, facing: 1.86, map: 36 });
      assert.match(await viewer.page.getByRole("tabpanel").textContent(), /trigger 78.* -16\.40, -383\.07, 61\.78/);
      const inside = await viewer.picture();
      assert(colourCount(inside) > 3);
      assert(difference(outside, inside) > 0.01);
      assert.match(await viewer.page.locator(".no-terrain").textContent(), /terrain/i);
    });

    test("under trinity the coast of Gilneas sinks", NEEDS_CORPUS, async (t) => {
      const viewer = await open(t, { address: "?map=654" });
      await viewer.drop(...REAL_WORLD, ...corpus("world/assembled-434/gilneas_phase_spells.sql"));
      await pickRules(viewer, "trinity");
      await viewer.run("go -1920 2550\nquest 14222 rewarded\nquest 14321 rewarded");
      assert.equal((await viewer.counts()).visible, 259);
      const [shore, dry] = [await position(viewer), await viewer.picture()];

      await setQuest(viewer, 14386, "rewarded");
      assert.equal((await viewer.counts()).visible, 279);
      assert((await phases(viewer)).includes("terrain swap 655"));
      const sunk = shore.z - (await position(viewer)).z;
      assert(Math.abs(sunk - 16) < 2, `it sank by ${sunk} yards`);
      assert(difference(dry, await viewer.picture()) > 0.1);
    });
  });
}
