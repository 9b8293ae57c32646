// How, the storyline, browsing, comparing and new rows, on the demo.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { temporaryFile } from "./support/files.js";
import { difference } from "./support/pixels.js";
import { useViewer } from "./support/viewer.js";
import { phases, position, SCHEMA, setQuest, verdict, VILLAGE } from "./support/worlds.js";

function step(viewer) {
  return viewer.page.getByRole("status", { name: "Step" });
}

/** The legend's counts: only A, only B and both. */
async function tally(viewer) {
  const rows = await viewer.panel("Comparison").locator(".tally").allTextContents();
  return rows.map(Number);
}

/** Runs in the page. Keeps each `how` from the worker, as if it took for ever, and notes what is cancelled. */
function stallHow() {
  Object.assign(window, { stalled: [], cancelled: [] });
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (order, ...rest) {
    if (order.Cancel !== undefined) window.cancelled.push(order.Cancel);
    if (order.Ask?.[1].startsWith('{"how"')) window.stalled.push(order.Ask[0]);
    else post.call(this, order, ...rest);
  };
}

describe("the panels", () => {
  const open = useViewer("none");

  test("Make visible plays the chain, copies it as GM commands, and is one step to undo", async (t) => {
    const viewer = await open(t);
    await viewer.find("lantern dancer");
    await viewer.press("Make visible");
    assert.equal(await verdict(viewer), "Visible");
    const steps = await viewer.panel("How").getByRole("listitem").allTextContents();
    assert.deepEqual(steps.slice(-4).map((text) => text.match(/\d+/)[0]), ["9001", "9002", "9003", "9004"]);

    await viewer.press("Copy GM commands");
    const commands = await viewer.clipboard();
    assert.match(commands, /\.quest add 9004\s+\.quest complete 9004\s+\.quest reward 9004$/);
    await viewer.key("Control+z");
    assert.equal(await verdict(viewer), "Hidden");
    assert.doesNotMatch(await viewer.panel("How").textContent(), /Applied/);
    await viewer.run(commands);
    assert.equal(await verdict(viewer), "Visible");
  });

  test("a search is cancelled by Stop, by a change of player and by another selection", async (t) => {
    const viewer = await open(t, { prepare: stallHow });
    const { page } = viewer;
    await viewer.find("lantern dancer");
    for (const outdate of [
      () => viewer.press("Stop searching"),
      () => setQuest(viewer, 9001, "rewarded"),
      () => viewer.panel("Player").getByRole("list", { name: "Phases" }).getByRole("link").first().click(),
    ]) {
      await page.getByRole("button", { name: "Make visible" }).click();
      await page.getByRole("button", { name: "Stop searching" }).waitFor();
      await outdate();
      await viewer.idle();
    }
    const { stalled, cancelled } = await page.evaluate(() => ({ stalled: window.stalled, cancelled: window.cancelled }));
    assert.equal(stalled.length, 3);
    assert.deepEqual(stalled.filter((id) => cancelled.includes(id)), stalled);
    assert.deepEqual(await phases(viewer), ["169", "171"]);
  });

  test("a spawn that play has left behind, or never reaches, gets the next best thing", async (t) => {
    const viewer = await open(t);
    await setQuest(viewer, 9001, "rewarded");
    await viewer.find("market trader", "creature 18");
    await viewer.press("Make visible");
    assert.match(await viewer.panel("How").textContent(), /but a new character can/);
    assert.equal(await verdict(viewer), "Hidden");

    await viewer.find("castaway finn", /creature \d/);
    await viewer.press("Make visible");
    assert.match(await viewer.panel("How").textContent(), /A script would have to add phase 177/);
    await viewer.page.getByRole("button", { name: "Try it" }).dblclick();
    await viewer.idle();
    assert.equal(await verdict(viewer), "Visible");
    await viewer.undo();
    assert.equal(await verdict(viewer), "Hidden");
  });

  test("the player is put just before a quest, beside its giver", async (t) => {
    const viewer = await open(t);
    await viewer.find("light the beacon");
    await viewer.press("Put me just before it");
    assert.equal(await verdict(viewer), "Visible");
    assert.doesNotMatch(await viewer.panel("Inspector").textContent(), /cannot take it/);
    assert.equal((await position(viewer)).map, 902);
  });

  test("the storyline has lanes, is scrubbed and played, and marks where players get stuck", async (t) => {
    const viewer = await open(t);
    await viewer.find("hold the quay");
    await viewer.press("Storyline", viewer.panel("Inspector"));
    const lane = (name) => viewer.page.getByRole("list", { name: "Lanes" }).getByRole("listitem").filter({ hasText: name });
    await lane("phase 171").getByRole("img", { name: "visible at steps 3 to 5" }).waitFor();
    await lane("Captain Sorrel").getByRole("img", { name: /^visible at steps 3 / }).waitFor();

    const slider = viewer.page.getByRole("slider", { name: "Story step" });
    const { width } = await slider.boundingBox();
    await slider.click({ position: { x: (width * 3.5) / 16, y: 50 } });
    await viewer.idle();
    assert.match(await step(viewer).textContent(), /^3 Turn in Sails on the Horizon/);
    assert.deepEqual(await phases(viewer), ["169", "171"]);
    await viewer.key("ArrowLeft");
    assert.deepEqual(await phases(viewer), ["169", "170"]);

    await viewer.press("Play");
    await step(viewer).getByText("Hold the Quay").waitFor();
    await viewer.press("Pause");

    await viewer.press("The player's zone");
    await viewer.press("1 blocked step");
    assert.match(await step(viewer).textContent(), /Castaway Finn.*the ender of Return to Sender.*is hidden/);
  });

  test("a quest leads to its phase, the phase to its members, and the graph to a map's teleports", async (t) => {
    const viewer = await open(t);
    const inspector = viewer.panel("Inspector");
    const section = (title) => inspector.locator("section", { has: viewer.page.getByRole("heading", { name: title }) });
    await viewer.find("hold the quay");
    await section("What it changes").getByRole("link", { name: "Phase 172" }).click();
    await section("Granted by").getByRole("link", { name: "Wrenhaven" }).waitFor();
    await section("Who is in it").getByText("Carpenter").waitFor();

    const graph = await viewer.tab("Teleports");
    assert.equal(await graph.locator("svg g").count(), 2);
    await graph.getByRole("link", { name: /Barrow/ }).click();
    await section("Teleports out").getByRole("link", { name: /Larkspur Isle \(900\)/ }).waitFor();
  });

  test("two players are compared, and then two rule sets", async (t) => {
    const viewer = await open(t);
    const tab = await viewer.tab("Compare");
    await viewer.press("Pin this player as B");
    assert.deepEqual((await tally(viewer)).slice(0, 2), [0, 0]);
    await setQuest(viewer, 9001, "rewarded");
    assert.match(await viewer.panel("Only A").textContent(), /Grimhild Redsail/);
    assert.match(await viewer.panel("Only B").textContent(), /Market Trader/);

    await tab.getByRole("combobox", { name: "Other rules" }).selectOption("B: this player under firelands");
    await viewer.idle();
    // Firelands spawns no game objects.
    assert.match(await viewer.panel("Only A").textContent(), /Redsail Longship/);
    assert.equal((await tally(viewer))[1], 0);
  });

  test("the player's quests are copied as rows that grant the phase when they are dropped", async (t) => {
    const viewer = await open(t);
    await viewer.drop(SCHEMA, temporaryFile(t, "village.sql", VILLAGE));
    await viewer.run("area 12", "quest 8 taken");
    await viewer.press("Copy as SQL");
    await viewer.press("Phase for these quests");
    await viewer.page.getByRole("spinbutton", { name: "Phase" }).fill("200");
    await viewer.idle();
    await viewer.press(/^Copy$/);
    assert.deepEqual(await phases(viewer), []);
    await viewer.drop(temporaryFile(t, "new.sql", await viewer.clipboard()));
    assert.deepEqual(await phases(viewer), ["200"]);
  });

  test("two copied spawns get two guids, and a character gets the player's quests", async (t) => {
    const viewer = await open(t);
    const guids = [];
    for (let copies = 0; copies < 2; copies++) {
      await viewer.press("Copy as SQL");
      await viewer.press(/^Copy$/);
      guids.push(Number((await viewer.clipboard()).match(/`guid` = (\d+)/)[1]));
    }
    assert.equal(guids[1], guids[0] + 1);

    await setQuest(viewer, 9001, "rewarded");
    await viewer.press("Copy as SQL");
    await viewer.press("Test character");
    await viewer.page.getByRole("textbox", { name: "Character" }).fill("tester");
    await viewer.idle();
    await viewer.press(/^Copy$/);
    assert.match(await viewer.clipboard(), /'Tester'.*`character_queststatus_rewarded` \(`guid`, `quest`\) VALUES \(@GUID, 9001\)/s);
  });
});

describe("the map", () => {
  const open = useViewer("webgl2");

  test("it shows the ground's phases and a comparison, and a right click writes a spawn", async (t) => {
    const viewer = await open(t);
    const plain = await viewer.picture();
    await viewer.page.getByLabel("Colour the ground").check();
    await viewer.panel("Phases on the ground").getByText("169, 170").waitFor();
    assert(difference(plain, await viewer.picture()) > 0.05);
    await viewer.press("Stop colouring the ground");

    await setQuest(viewer, 9001, "rewarded");
    const raid = await viewer.picture();
    await viewer.tab("Compare");
    await viewer.press("Pin this player as B");
    await setQuest(viewer, 9001, "none");
    const both = await viewer.picture();
    assert(difference(plain, both) > 0.002 && difference(raid, both) > 0.002);

    await viewer.page.locator(".stage canvas").first().click({ button: "right", position: { x: 420, y: 260 } });
    // A slow frame can come between the click and the dialog, while the page is not yet busy.
    await viewer.page.getByRole("dialog").getByRole("button", { name: "Copy", exact: true, disabled: false }).waitFor();
    const sql = await viewer.page.getByRole("textbox", { name: "Text to copy" }).inputValue();
    assert.match(sql, /^DELETE FROM `creature` .*\nINSERT INTO `creature` .* VALUES \(\d+, 0, 900, 9000, /);
  });
});
