// Watches and disturbs the page's use of WebGL2 and WebGPU from outside.

/** Runs in the page before its own scripts. It fills `window.graphics`. */
export function watchGraphics() {
  const graphics = { frames: [], lose: null };
  window.graphics = graphics;
  const after = (prototype, name, act) => {
    const original = prototype?.[name];
    if (!original) return;
    prototype[name] = function (...args) {
      const result = original.apply(this, args);
      act.call(this, result);
      return result;
    };
  };

  // All the calls of one task are one frame.
  let frame = null;
  function count() {
    if (!frame) {
      frame = { calls: 0, at: performance.now() };
      graphics.frames.push(frame);
      queueMicrotask(() => (frame = null));
    }
    frame.calls += 1;
  }
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
    after(window.WebGL2RenderingContext?.prototype, name, count);
  }
  for (const name of ["draw", "drawIndexed"]) {
    after(window.GPURenderPassEncoder?.prototype, name, count);
  }

  after(HTMLCanvasElement.prototype, "getContext", (context) => {
    const extension = context?.getExtension?.("WEBGL_lose_context");
    if (extension) graphics.lose = () => extension.loseContext();
  });
  after(window.GPUAdapter?.prototype, "requestDevice", async (device) => {
    const opened = await device;
    graphics.lose = () => opened.destroy();
  });
}

/** The draw calls of each frame so far. */
export function frames(viewer) {
  return viewer.page.evaluate(() => window.graphics.frames.map((frame) => frame.calls));
}

/** The canvas, and the place on it that is these shares of its width and height. */
export async function onCanvas(viewer, across = 0.5, down = 0.5) {
  const canvas = viewer.page.getByRole("application", { name: "Map" });
  const { width, height } = await canvas.boundingBox();
  return { canvas, position: { x: width * across, y: height * down } };
}

/** The server coordinates that the page shows for the ground in the middle of the canvas. */
export async function groundInTheMiddle(viewer) {
  const { canvas, position } = await onCanvas(viewer);
  await canvas.hover({ position: { x: 1, y: 1 }, force: true });
  await canvas.hover({ position });
  const text = await viewer.page.getByLabel("Under the cursor").textContent();
  return text.split(" ").map(Number);
}
