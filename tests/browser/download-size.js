// Adds up what is fetched before the demo is drawn, gzipped, and prints the result as JSON.
import { gzipSync } from "node:zlib";
import { measure } from "./support/measure.js";

await measure("webgl2", async (viewer) => {
  const addresses = new Set();
  viewer.page.context().on("request", (request) => addresses.add(request.url().split("?")[0]));
  await viewer.goto(viewer.page.url());
  await viewer.picture();
  let bytes = 0;
  for (const address of [...addresses].filter((address) => address.startsWith("http"))) {
    bytes += gzipSync(await (await fetch(address)).arrayBuffer(), { level: 9 }).length;
  }
  console.log(JSON.stringify({ gzipped_bytes: bytes, files: [...addresses] }));
});
