// A whole `Data` folder, shaped like that of build 15595. crates/demo/examples/client.rs writes it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BACKENDS } from "./support/chromium.js";
import { ROOT } from "./support/files.js";
import { share } from "./support/pixels.js";
import { useViewer } from "./support/viewer.js";

const folder = mkdtempSync(join(tmpdir(), "phasescope-"));
const [data, dump] = [join(folder, "Data"), join(folder, "world.sql")];

before(() => {
  const generate = "run --quiet --example client --".split(" ");
  execFileSync("cargo", [...generate, folder], { cwd: ROOT, stdio: "inherit" });
});
after(() => rmSync(folder, { recursive: true }));

/** The golem's skin after the last update. A ghost of it is paler. */
const isMagenta = ([red, green, blue]) => red > 90 && blue > 90 && green < 30;
const isMoss = ([red, green, blue]) => green > red + 20 && green > blue + 20;

for (const backend of BACKENDS) {
  describe(`a client on ${backend}`, () => {
    const open = useViewer(backend);

    test("a spell_area spell grants its phase from the patched tables, and shows a model", async (t) => {
      const viewer = await open(t);
      await viewer.drop(data, dump);
      assert.match(await (await viewer.tab("Sources")).textContent(), /4\.3\.4 \(build 15595, enUS\)/);
      assert.deepEqual(await viewer.counts(), { visible: 0, hidden: 1, undetermined: 0 });
      const asleep = await viewer.picture();
      assert(share(asleep, isMoss) > 0.3);
      assert.equal(share(asleep, isMagenta), 0);

      await viewer.run("go 256 266", "quest 600 rewarded");
      assert.match(await viewer.panel("Player").textContent(), /The Green.*25\.0.*182.*Golem Sight/s);
      assert.deepEqual(await viewer.counts(), { visible: 1, hidden: 0, undetermined: 0 });
      const golem = share(await viewer.picture(), isMagenta);
      assert(golem > 0.002, `the golem's skin fills ${golem} of the picture`);
    });
  });
}

describe("a scan", () => {
  const open = useViewer("none");

  test("reads the patched client, but for the file that an update deletes", async (t) => {
    const viewer = await open(t);
    await viewer.drop(data, dump);
    const scan = (await viewer.tab("Sources")).getByRole("group", { name: "Scan" });
    await viewer.press("Scan the game files", scan);
    assert.match(await scan.textContent(), /15 files read, 0 failed, 2 skipped, 0 warnings/);
  });
});
