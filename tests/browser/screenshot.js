// Saves a picture of the page with given files, for looking at a change.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "./support/chromium.js";
import { serveSite } from "./support/site.js";
import { Viewer } from "./support/viewer.js";

const USAGE = `node screenshot.js --out FILE.png [SOURCE…] [--do COMMAND]… [--find TEXT] [--tab NAME]
  [--press BUTTON]… [--address '?map=36'] [--backend webgl2|webgpu|none] [--size 1440x900] [--dark]`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    do: { type: "string", multiple: true },
    find: { type: "string" },
    tab: { type: "string" },
    press: { type: "string", multiple: true, default: [] },
    address: { type: "string", default: "" },
    backend: { type: "string", default: "webgl2" },
    size: { type: "string", default: "1440x900" },
    dark: { type: "boolean" },
  },
});
if (!values.out) {
  console.error(USAGE);
  process.exit(2);
}

const [width, height] = values.size.split("x").map(Number);
const site = await serveSite();
const browser = await launchChromium(values.backend);
try {
  const viewer = await Viewer.open(browser, site.url + values.address, {
    viewport: { width, height },
    colorScheme: values.dark ? "dark" : "light",
  });
  viewer.page.on("console", (message) => console.error(message.text()));
  if (positionals.length > 0) await viewer.drop(...positionals.map((path) => resolve(path)));
  if (values.do) await viewer.run(...values.do);
  if (values.find) await viewer.find(values.find);
  if (values.tab) await viewer.tab(values.tab);
  for (const button of values.press) await viewer.press(button);
  if (values.backend !== "none") await viewer.picture();
  await viewer.page.screenshot({ path: values.out });
  viewer.errors.forEach((error) => console.error(error));
} finally {
  await browser.close();
  site.close();
}
