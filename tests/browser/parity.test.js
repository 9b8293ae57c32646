// One seeded list of commands gives the same events in the page's wasm and in the native program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NEEDS_CORPUS } from "./support/files.js";
import { serve } from "./support/server.js";
import { useViewer } from "./support/viewer.js";
import { REAL_WORLD } from "./support/worlds.js";

const open = useViewer("none");

/** Runs in the page, and keeps hold of its engine's worker. */
function prepare() {
  globalThis.Worker = class extends Worker {
    constructor(address) {
      super(address);
      if (address.includes("name=engine")) globalThis.engine = this;
    }
  };
}

/** Runs in the page. The job's number is one that the page itself never reaches. */
function seeInWorker(script) {
  const job = 4e9;
  return new Promise((resolve) => {
    globalThis.engine.addEventListener("message", ({ data }) => {
      if (data.startsWith(`{"Answer":[${job},`)) resolve(data);
    });
    globalThis.engine.postMessage({ Ask: [job, JSON.stringify({ see: script })] });
  });
}

/** Moves around `places` (x, y, z and map) between changes of the player. */
function seededCommands({ places, quests, auras }) {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const near = (value, reach) => (value + (random() - 0.5) * reach).toFixed(3);
  const quest = () => [`quest ${pick(quests)} ${pick(["none", "taken", "complete", "failed", "rewarded", "rewarded"])}`];
  const walk = () => {
    const [x, y, z, map] = pick(places);
    const reach = pick([10, 60, 400]);
    return [`go ${near(x, reach)} ${near(y, reach)} ${z} ${map} ${near(3, 6)}`, `walk ${x} ${y}`];
  };
  const other = () => [pick([`aura ${pick(auras)} on`, `aura ${pick(auras)} off`, "gm on", "gm off", "gm off", "relog"])];
  return Array.from({ length: 150 }, () => pick([quest, quest, walk, other])()).flat();
}

async function compare(t, sources, world) {
  const [server, viewer] = [await serve(t, sources), await open(t, { prepare })];
  if (sources.length > 0) await viewer.drop(...sources);
  const commands = seededCommands(world);
  const kinds = new Set();
  for (const options of [
    { rules: "trinity", triggers: "trinity" },
    { rules: "firelands", triggers: "open-realm" },
    { rules: "azerothcore", triggers: "trinity" },
  ]) {
    const body = JSON.stringify({ ...options, commands });
    const native = await (await fetch(new URL("api/v1/see", server.url), { method: "POST", body })).json();
    const answer = await viewer.page.evaluate(seeInWorker, { version: 1, ...options, commands });
    assert.deepEqual(JSON.parse(answer).Answer[1].Ok?.json, native);
    native.events.forEach((event) => kinds.add(event.kind));
    t.diagnostic(`${options.rules}: ${commands.length} commands, ${native.events.length} events`);
  }
  for (const kind of ["phases", "create", "out_of_range", "area", "teleport"]) assert(kinds.has(kind), kind);
}

test("on the demo", async (t) => {
  const places = [
    [340, 268, 4, 900],
    [240, 268, 13, 900],
    [-8, 0, 0, 902],
  ];
  await compare(t, [], { places, quests: [9001, 9002, 9003, 9004, 9011, 9012], auras: [9001] });
});

test("on the real world", NEEDS_CORPUS, async (t) => {
  const places = [
    [-4900, -6600, 10, 0],
    [-1920, 2550, 2, 654],
    [-11208.5, 1685.3, 25.8, 0],
  ];
  await compare(t, REAL_WORLD, { places, quests: [28597, 28598, 14222, 14321, 14386], auras: [59073, 59074] });
});
