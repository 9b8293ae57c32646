// Starts the installed Chromium with a software GPU, so that every machine draws the same picture.
import { chromium } from "playwright-core";
import which from "which";
import webdriver from "../webdriver.json" with { type: "json" };

const WEBGL2 = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

const FLAGS = {
  webgl2: WEBGL2,
  // Without the two Vulkan flags WebGPU reports success and the canvas stays blank.
  webgpu: [
    ...WEBGL2,
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
  ],
  none: ["--disable-gpu", "--disable-3d-apis"],
};

export const BACKENDS = ["webgl2", "webgpu"];

/** `backend` is "webgl2", "webgpu", or "none" for a machine with no GPU. */
export function launchChromium(backend) {
  const executablePath = process.env.CHROMIUM ?? which.sync("chromium", { nothrow: true });
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: [...webdriver["goog:chromeOptions"].args, ...FLAGS[backend]],
  });
}
