// Measures the main thread while map 761 loads, and prints the result as JSON.
import { launchChromium } from "./support/chromium.js";
import { corpus } from "./support/files.js";
import { onCanvas, watchGraphics } from "./support/graphics.js";
import { serveSite } from "./support/site.js";
import { Viewer } from "./support/viewer.js";

/** Each task of the page's main thread in a trace, and whether it ran an animation frame. */
function mainThreadTasks({ traceEvents }) {
  const frames = traceEvents.filter((event) => event.name === "FireAnimationFrame");
  const isOnMain = ({ pid, tid }) => pid === frames[0].pid && tid === frames[0].tid;
  return traceEvents
    .filter((event) => event.name === "RunTask" && event.dur && isOnMain(event))
    .map(({ ts, dur, tdur = 0 }) => ({
      ms: dur / 1000,
      cpuMs: tdur / 1000,
      isDrawing: frames.some((frame) => frame.ts >= ts && frame.ts < ts + dur),
    }));
}

const [backend = "webgl2"] = process.argv.slice(2);
const site = await serveSite();
const browser = await launchChromium(backend);
try {
  const viewer = await Viewer.open(browser, site.url, { prepare: watchGraphics });
  await viewer.press("Above");
  await viewer.picture();
  await browser.startTracing(viewer.page, { categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"] });
  await viewer.drop(...corpus("client/gilneas-bg-3.3.5a-port"));
  await viewer.run("map 761", "go 1066 1066");
  const { canvas } = await onCanvas(viewer);
  for (let notch = 0; notch < 12; notch += 1) await canvas.press("-");
  await viewer.page.locator('.viewport[aria-busy="false"]').waitFor();
  const tasks = mainThreadTasks(JSON.parse(await browser.stopTracing()));
  const longest = (key, isDrawing) => Math.max(...tasks.filter((task) => task.isDrawing === isDrawing).map((task) => task[key]));
  const calls = await viewer.page.evaluate(() => window.graphics.frames.map((frame) => frame.calls));
  const result = {
    backend,
    longest_task_ms: longest("ms", false),
    longest_task_cpu_ms: longest("cpuMs", false),
    longest_frame_cpu_ms: longest("cpuMs", true),
    most_draw_calls: Math.max(...calls),
  };
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
  site.close();
}
