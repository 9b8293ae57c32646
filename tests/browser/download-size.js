// Adds up what is fetched before the demo is drawn, gzipped, and prints the result as JSON.
import { gzipSync } from "node:zlib";
import { measure } from "./support/measure.js";

await measure("webgl2", async (viewer) => {
  const [addresses, later] = [new Set(), new Set()];
  const context = viewer.page.context();
  // What the page fetches ahead never comes, so the picture cannot have needed it.
  const isAhead = (request) => request.url().includes("_rest_") && request.resourceType() === "fetch";
  await context.route("**/*_rest_*", (route) => isAhead(route.request()) || route.continue());
  context.on("request", (request) => (isAhead(request) ? later : addresses).add(request.url().split("?")[0]));
  await viewer.page.evaluate(() => localStorage.clear());
  await viewer.goto(viewer.page.url().split("#")[0]);
  await viewer.picture();
  const size = async (all) => {
    let bytes = 0;
    for (const address of [...all].filter((address) => address.startsWith("http"))) {
      bytes += gzipSync(await (await fetch(address)).arrayBuffer(), { level: 9 }).length;
    }
    return bytes;
  };
  const files = [...addresses];
  console.log(JSON.stringify({ gzipped_bytes: await size(files), whole_bytes: await size(new Set([...files, ...later])), files }));
});
