// Steering the map, what drawing it costs, and recovery, on both back ends.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BACKENDS } from "./support/chromium.js";
import { NEEDS_CORPUS, corpus } from "./support/files.js";
import { frames, groundInTheMiddle, onCanvas, watchGraphics } from "./support/graphics.js";
import { colourCount, difference, share } from "./support/pixels.js";
import { useViewer } from "./support/viewer.js";
import { position } from "./support/worlds.js";

const WATCHED = { prepare: watchGraphics };

/** Pictures by name, for the second back end to compare with the first's. */
const firstPictures = new Map();

function assertAlikeOnBothBackends(name, picture) {
  const first = firstPictures.get(name) ?? picture;
  firstPictures.set(name, first);
  const differing = difference(first, picture);
  assert(differing < 0.02, `${name} differs between the back ends in ${differing} of its pixels`);
}

const isGrass = ([red, green, blue]) => green > red + 20 && green > blue + 20;

for (const backend of BACKENDS) {
  describe(`the viewport on ${backend}`, () => {
    const open = useViewer(backend);

    test("a click selects a spawn, and holding W walks through the portal", async (t) => {
      const viewer = await open(t);
      const village = await viewer.picture();
      assert(share(village, isGrass) > 0.1);
      assertAlikeOnBothBackends("the village", village);

      const label = viewer.page.locator(".viewport .names span").first();
      const [name, box] = [await label.textContent(), await label.boundingBox()];
      await viewer.page.mouse.click(box.x + box.width / 2, box.y + box.height + 7);
      await viewer.panel("Inspector").getByText(name).first().waitFor();
      await viewer.page.locator(".viewport .names .selected").filter({ hasText: name }).waitFor();

      await viewer.run("go 252 268");
      await (await onCanvas(viewer)).canvas.focus();
      await viewer.page.keyboard.down("w");
      await viewer.page.getByRole("group", { name: "Position" }).filter({ hasText: "map 902" }).waitFor();
      const dungeon = await viewer.picture();
      await viewer.page.keyboard.up("w");
      assert.deepEqual(await position(viewer), { x: 1, y: 0, z: 0, facing: 0, map: 902 });
      assert(colourCount(dungeon) > 50 && share(dungeon, isGrass) < 0.02);
      assertAlikeOnBothBackends("the dungeon", dungeon);
    });

    test("map 761 takes at most 500 draw calls, and none while nothing changes", NEEDS_CORPUS, async (t) => {
      const viewer = await open(t, WATCHED);
      await viewer.drop(...corpus("client/gilneas-bg-3.3.5a-port"));
      await viewer.press("Above");
      await viewer.run("map 761", "go 1066 1066");
      const { canvas, position: middle } = await onCanvas(viewer);
      await canvas.press("f");
      await canvas.hover({ position: middle });
      for (let turn = 0; turn < 2; turn += 1) await viewer.page.mouse.wheel(0, 400);
      const picture = await viewer.picture();
      const sea = share(picture, ([red, , blue]) => blue > red + 40);
      assert(colourCount(picture) > 80 && sea > 0.1 && sea < 0.6, `${sea} is sea`);
      assertAlikeOnBothBackends("map 761", picture);

      const drawn = await frames(viewer);
      assert(drawn.at(-1) > 50 && Math.max(...drawn) <= 500, `${drawn}`);
      const [x, y] = await groundInTheMiddle(viewer);
      assert(Math.hypot(x - 1066, y - 1066) < 10, `${x} ${y}`);
      await viewer.tab("Sources");
      await viewer.page.waitForTimeout(1500);
      assert.equal((await frames(viewer)).length, drawn.length);
    });

    test("a lost device is replaced, with the player and camera kept", async (t) => {
      const viewer = await open(t, WATCHED);
      await viewer.press("Above");
      await viewer.run("quest 9001 rewarded", "go 300 268");
      const [before, counts] = [await viewer.picture(), await viewer.counts()];

      const notice = viewer.page.getByText("the map was restarted");
      await viewer.page.evaluate(() => window.graphics.lose());
      await notice.waitFor();
      assert.equal(difference(before, await viewer.picture()), 0);
      await notice.waitFor({ state: "detached" });

      // A second loss, as soon as there is a new device to lose, is left to the user.
      await viewer.page.evaluate(async () => {
        const first = window.graphics.lose;
        first();
        while (window.graphics.lose === first) await new Promise((done) => setTimeout(done, 10));
        window.graphics.lose();
      });
      await viewer.page.locator(".viewport").getByRole("alert").waitFor();
      await viewer.press("Restart the map");
      assert(difference(before, await viewer.picture()) < 0.02);
      assert.deepEqual(await viewer.counts(), counts);
    });
  });
}

describe("the viewport", () => {
  const open = useViewer();

  test("moves the player to a double click, and comes back after its worker has crashed", async (t) => {
    const viewer = await open(t);
    await viewer.press("Above");
    await viewer.picture();
    const start = await position(viewer);
    // The picture is 260 yards high, with north up.
    const { canvas, position: south } = await onCanvas(viewer, 0.5, 0.55);
    await canvas.dblclick({ position: south });
    await viewer.idle();
    const { x, y } = await position(viewer);
    assert(Math.hypot(x - start.x + 13, y - start.y) < 1.5, `${x} ${y}`);

    const before = await viewer.picture();
    const worker = viewer.page.workers().find((worker) => worker.url().includes("name=mesh"));
    await worker.evaluate(() => reportError(new Error("out of memory")));
    await viewer.page.getByRole("alert").filter({ hasText: "out of memory" }).waitFor();
    await viewer.press("Restart the map");
    assert.equal(difference(before, await viewer.picture()), 0);
  });
});
