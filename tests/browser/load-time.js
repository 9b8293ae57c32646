// Measures from dropping the named files to the first answer, and prints the result as JSON.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { measure, median } from "./support/measure.js";

const RUNS = 3;

const files = process.argv.slice(2);
const runs = [];
for (let run = 0; run < RUNS; run += 1) {
  // Without a GPU, since a software one would share the processors with the load.
  await measure("none", async (viewer) => {
    await viewer.page.evaluate(() => {
      const app = document.querySelector(".app");
      window.loaded = new Promise((resolve) => {
        const onDrop = ({ timeStamp }) => {
          const observer = new MutationObserver(() => resolve(performance.now() - timeStamp));
          observer.observe(app, { attributeFilter: ["data-loads"] });
        };
        addEventListener("drop", onDrop, { capture: true });
      });
    });
    await viewer.drop(...files);
    // Wasm memory never shrinks, so its size is its peak.
    const sizes = viewer.page.workers().map((worker) => worker.evaluate("wasm_bindgen.initSync().memory.buffer.byteLength"));
    runs.push({ ms: await viewer.page.evaluate(() => window.loaded), bytes: Math.max(...(await Promise.all(sizes))) });
    const sources = await (await viewer.tab("Sources")).textContent();
    for (const file of files) assert(sources.includes(basename(file)), `${file} was not loaded`);
  });
}
console.log(JSON.stringify({ seconds: median(runs.map((run) => run.ms)) / 1000, worker_bytes: median(runs.map((run) => run.bytes)) }));
