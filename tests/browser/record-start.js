// Draws the demo on an instrumented site, and writes which functions of each program ran into the named folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { measure } from "./support/measure.js";

const READ = "(exports) => Array.from(new Uint8Array(exports.record.buffer))";

const records = { phasescope_web: [], worker: [] };
for (const backend of ["webgl2", "webgpu"]) {
  await measure(backend, async (viewer) => {
    await viewer.picture();
    // A second visit finds a stored player, and its timing takes other turns.
    for (const visit of [() => {}, () => viewer.reload().then(() => viewer.picture())]) {
      await visit();
      const { page } = viewer;
      records.phasescope_web.push(await page.evaluate(`import("./phasescope_web.js").then((glue) => glue.initSync()).then(${READ})`));
      for (const worker of page.workers()) records.worker.push(await worker.evaluate(`(${READ})(wasm_bindgen.initSync())`));
    }
  });
}
const [folder] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const [name, all] of Object.entries(records)) {
  writeFileSync(join(folder, name), Uint8Array.from(all[0], (_, at) => all.some((record) => record[at])));
}
