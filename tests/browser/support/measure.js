// What the measuring scripts share.
import { launchChromium } from "./chromium.js";
import { serveSite } from "./site.js";
import { Viewer } from "./viewer.js";

/** Gives `work` the demo in a new browser, and closes everything after it. */
export async function measure(backend, work, options) {
  const site = await serveSite();
  const browser = await launchChromium(backend);
  try {
    await work(await Viewer.open(browser, site.url, options));
  } finally {
    await browser.close();
    site.close();
  }
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}
