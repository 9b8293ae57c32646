// The page, driven as a user drives it.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { PNG } from "pngjs";
import { launchChromium } from "./chromium.js";
import { serveSite } from "./site.js";

/** Generous, since a software GPU on a busy machine is slow. No test measures time. */
const PATIENCE_MS = Number(process.env.PHASESCOPE_PATIENCE_MS ?? 120_000);

function recordMessages() {
  window.messages = new Set();
  const record = () => document.querySelectorAll(".toast").forEach((toast) => window.messages.add(toast.textContent));
  new MutationObserver(record).observe(document, { subtree: true, childList: true, characterData: true });
}

export class Viewer {
  /** Uncaught errors and console errors of the page. */
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") this.errors.push(message.text());
    });
  }

  /** Opens `url` in a new profile. `prepare` runs in the page before its own scripts. */
  static async open(browser, url, { prepare, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    await context.addInitScript(recordMessages);
    if (prepare) await context.addInitScript(prepare);
    const viewer = new Viewer(await context.newPage());
    await viewer.goto(url);
    return viewer;
  }

  async goto(url) {
    await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.idle();
  }

  /** Waits until the engine has answered everything that the page asked. */
  async idle() {
    const idle = this.page.locator('.app[aria-busy="false"]');
    // An answer can prompt another question, so look twice.
    do {
      await idle.waitFor();
      await this.page.waitForTimeout(50);
    } while ((await idle.count()) === 0);
  }

  async reload() {
    await this.page.reload();
    await this.idle();
  }

  /** Does something that changes the sources, and waits until they are loaded. */
  async load(action) {
    const loads = await this.page.locator(".app").getAttribute("data-loads");
    await action();
    await this.page.locator(`.app:not([data-loads="${loads}"])`).waitFor();
    await this.idle();
  }

  /** Drops real files and folders on the page, as from a file manager. */
  async drop(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    await this.load(async () => {
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await devtools.send("Input.dispatchDragEvent", { type, x: 640, y: 300, data });
      }
    });
  }

  /** Presses a key and waits for what follows. */
  async key(key) {
    await this.page.keyboard.press(key);
    await this.idle();
  }

  /** Every message that has appeared over the map since the page was opened. They fade by a timer. */
  messages() {
    return this.page.evaluate(() => [...window.messages].join("\n"));
  }

  /** The bars under the toolbar. */
  notices() {
    return this.page.locator(".notices").textContent();
  }

  /** Opens `address` in another tab of the same profile. */
  async newTab(address) {
    const other = new Viewer(await this.page.context().newPage());
    other.errors = this.errors;
    await other.goto(new URL(address, this.page.url()).href);
    return other;
  }

  /** The names in the Sources tab, in order. */
  async sources() {
    return (await this.tab("Sources")).locator(".source > .fold > summary .clip:first-child").allTextContents();
  }

  /** Presses the toolbar's button, which works wherever the focus is. */
  undo() {
    return this.load(() => this.page.getByRole("button", { name: "Undo (Ctrl+Z)" }).click());
  }

  async closeAll() {
    await this.page.getByRole("button", { name: "Open", exact: true }).click();
    await this.load(() => this.page.getByRole("button", { name: "Close all" }).click());
  }

  async shareLink() {
    await this.press("Share");
    await this.press("Copy link");
    return this.clipboard();
  }

  /** A panel by its accessible name, such as "Player" or "Inspector". */
  panel(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  /** Opens a tab of the bottom panel and returns its content. */
  async tab(name) {
    await this.page.getByRole("tab", { name }).click();
    await this.idle();
    return this.page.getByRole("tabpanel");
  }

  /** Clicks the button `name` and waits for what follows. */
  async press(name, within = this.page) {
    await within.getByRole("button", { name }).first().click();
    await this.idle();
  }

  /** Types commands into the console. */
  async run(...commands) {
    const input = (await this.tab("Console")).getByRole("textbox", { name: "Command" });
    for (const command of commands) {
      await input.fill(command);
      await input.press("Enter");
      await this.idle();
    }
  }

  /** Searches, and opens the first result whose text matches `result`. */
  async find(text, result = text) {
    await this.page.getByRole("combobox", { name: "Search" }).fill(text);
    await this.idle();
    await this.page.getByRole("option").filter({ hasText: result }).first().click();
    await this.idle();
  }

  /** How many creatures of this map are visible, hidden and undetermined. */
  async counts() {
    const text = await this.page.getByRole("status", { name: "Creatures" }).textContent();
    const count = (word) => Number(text.match(`([\\d,]+) ${word}`)?.[1].replaceAll(",", "") ?? 0);
    return { visible: count("visible"), hidden: count("hidden"), undetermined: count("undetermined") };
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The map's pixels, without what the page lays over them, once they have stopped changing. */
  async picture() {
    const canvas = this.page.locator(".stage canvas").first();
    const style = ".stage * { visibility: hidden } .stage canvas:first-of-type { visibility: visible }";
    const deadline = Date.now() + PATIENCE_MS;
    let previous = Buffer.alloc(0);
    while (Date.now() < deadline) {
      await this.page.locator('.stage [aria-busy="true"]').first().waitFor({ state: "detached" });
      const current = await canvas.screenshot({ style });
      if (current.equals(previous)) return PNG.sync.read(current);
      previous = current;
      await this.page.waitForTimeout(250);
    }
    assert.fail("the picture never settled");
  }
}

/**
 * Gives the tests of a file or suite one browser and one server.
 * Returns `open(t, { address, ...options })`; errors left in `viewer.errors` fail the test.
 */
export function useViewer(backend = "webgl2") {
  let browser, site;
  before(async () => {
    site = await serveSite();
    browser = await launchChromium(backend);
  });
  after(async () => {
    await browser?.close();
    site?.close();
  });
  return async (t, { address = "", ...options } = {}) => {
    const viewer = await Viewer.open(browser, new URL(address, site.url).href, options);
    t.after(async () => {
      await viewer.page.context().close();
      assert.deepEqual(viewer.errors, []);
    });
    return viewer;
  };
}
