// Measures until the map is drawn, from dropping the named files or from opening an address, and prints the result as JSON.
import { measure, median } from "./support/measure.js";

const RUNS = 3;

const sources = process.argv.slice(2);
const seconds = [];
for (let run = 0; run < RUNS; run += 1) {
  await measure("webgl2", async (viewer) => {
    await viewer.picture();
    const start = performance.now();
    await (sources[0].startsWith("http://") ? viewer.goto(sources[0]) : viewer.drop(...sources));
    await viewer.page.locator('.stage [aria-busy="true"]').first().waitFor({ state: "detached" });
    seconds.push((performance.now() - start) / 1000);
    const { visible } = await viewer.counts();
    if (visible === 0) throw new Error("no creature is visible");
  });
}
console.log(JSON.stringify({ seconds: median(seconds) }));
