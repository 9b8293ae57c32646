// The panels. None of this needs a GPU, which also shows that the page works without one.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { corpus, NEEDS_CORPUS, temporaryFile, temporaryFolder } from "./support/files.js";
import { useViewer } from "./support/viewer.js";
import { phases, pickRules, position, REAL_WORLD, SCHEMA, setQuest, verdict, VILLAGE } from "./support/worlds.js";

const open = useViewer("none");

test("two clicks lead from an NPC's name to the SQL line that hides it", async (t) => {
  const viewer = await open(t);
  await viewer.page.keyboard.press("/");
  await viewer.page.keyboard.type("grimhild");
  await viewer.page.getByRole("option", { name: "Grimhild Redsail" }).first().click();
  await viewer.idle();
  assert.equal(await verdict(viewer), "Hidden");

  const failing = viewer.panel("Why").locator(".node", { has: viewer.page.getByRole("img", { name: "Fails" }) });
  await failing.getByTitle(/^conditions:/).first().click();
  const line = await viewer.page.getByRole("dialog").locator("[aria-current]").textContent();
  assert.match(line, /\(26, 171, 9001, 0, 8, 9001, 0,/);
});

test("a folder of scripts is one entry of the sources", async (t) => {
  const viewer = await open(t);
  const folder = join(temporaryFolder(t), "lua_scripts");
  mkdirSync(folder);
  for (const name of ["a.lua", "b.lua"]) writeFileSync(join(folder, name), "player:SetPhaseMask(2)");
  await viewer.drop(folder);
  assert.match(await (await viewer.tab("Sources")).textContent(), /script code · 2 files/);
  assert.doesNotMatch(await viewer.messages(), /holds no/);
});

test("a quest change is counted, logged with its packet, undone and redone", async (t) => {
  const viewer = await open(t);
  const before = await viewer.counts();
  await setQuest(viewer, 9001, "rewarded");
  const after = await viewer.counts();
  const change = await viewer.page.locator(".counts .change").textContent();
  const [appeared, vanished] = change.match(/\d+/g).map(Number);
  assert(appeared > 0 && vanished > 0);
  assert.equal(after.visible, before.visible + appeared - vanished);

  const entry = (await viewer.tab("Events")).getByRole("listitem").first();
  assert.match(await entry.textContent(), /quest 9001 rewarded/);
  await entry.getByText("SMSG_PHASE_SHIFT_CHANGE").click();
  await entry.getByRole("row", { name: /phase ab ?00 171/ }).waitFor();

  await viewer.key("Control+z");
  assert.deepEqual(await viewer.counts(), before);
  await viewer.key("Control+y");
  assert.deepEqual(await viewer.counts(), after);
});

test("an opened packet stays with its entry as more arrive", async (t) => {
  const viewer = await open(t);
  const opened = viewer.page.getByRole("tabpanel").getByRole("listitem").filter({ has: viewer.page.getByRole("table") });
  const openPacket = async () => {
    const entry = viewer.page.getByRole("tabpanel").getByRole("listitem").filter({ hasText: "quest 9001 rewarded" });
    await entry.getByText("SMSG_PHASE_SHIFT_CHANGE").click();
    await opened.waitFor();
  };
  // More than the Events tab shows at first.
  await viewer.run("gm on\ngm off\n".repeat(35), "quest 9001 rewarded");
  await openPacket();
  await viewer.run("quest 9001 none");
  assert.match((await opened.allTextContents()).join("|"), /^quest 9001 rewarded[^|]*$/);

  await viewer.tab("Events");
  await openPacket();
  await viewer.press("Relog");
  assert.match((await opened.allTextContents()).join("|"), /^quest 9001 rewarded[^|]*$/);
});

test("what an NPC offers is shown whichever tab is open", async (t) => {
  const viewer = await open(t);
  await viewer.tab("Sources");
  await viewer.find("maren holt", /creature \d.*visible/);
  await viewer.press("Talk", viewer.panel("Inspector"));
  assert.match(await viewer.messages(), /Maren Holt.* offers /);
});

test("the console takes GM spellings, names a mistake and recalls commands", async (t) => {
  const viewer = await open(t);
  await viewer.key("`");
  await viewer.page.locator("#command:focus").waitFor();
  await viewer.run(".quest reward 9001", "quest 9002 finished");
  assert.deepEqual(await phases(viewer), ["169", "171"]);
  assert.match(await viewer.page.getByRole("tabpanel").textContent(), /finished is not a quest state/);
  await viewer.key("ArrowUp");
  assert.equal(await viewer.page.getByRole("textbox", { name: "Command" }).inputValue(), "quest 9002 finished");
});

test("the map picker, pasted coordinates, the GM tag and the pickers of ids", async (t) => {
  const viewer = await open(t);
  await viewer.key("m");
  await viewer.page.keyboard.type("barrow");
  await viewer.key("Enter");
  assert.equal((await position(viewer)).map, 902);

  await viewer.find(".go xyz 330 268 4 900", "Go there");
  assert.deepEqual(await position(viewer), { x: 330, y: 268, z: 4, facing: 0, map: 900 });

  const player = viewer.panel("Player");
  await player.getByRole("combobox", { name: "Take another quest" }).fill("stones remember");
  await viewer.key("Enter");
  await player.getByRole("group", { name: "Quest 9011" }).getByRole("button", { name: "taken", pressed: true }).waitFor();

  const { hidden } = await viewer.counts();
  await player.getByLabel("GM tag").click();
  await viewer.idle();
  assert((await viewer.counts()).hidden < hidden);
});

test("panels keep their sizes and layers their ticks, the map keeps its room, and ? lists the keys", async (t) => {
  const viewer = await open(t);
  const { page } = viewer;
  const splitter = page.getByRole("separator", { name: "Width of the player panel" });
  const triggers = page.getByLabel("Triggers", { exact: true });
  await splitter.press("ArrowRight");
  await page.getByRole("button", { name: "Layers" }).dispatchEvent("click");
  await triggers.dispatchEvent("click");
  await viewer.key("[");
  await viewer.reload();
  assert(!(await viewer.panel("Player").isVisible()));
  await viewer.key("[");
  await page.getByRole("button", { name: "Layers" }).dispatchEvent("click");
  assert.deepEqual([await splitter.getAttribute("aria-valuenow"), await triggers.isChecked()], ["300", false]);

  for (const width of [960, 700]) {
    await page.setViewportSize({ width, height: 720 });
    const parts = [page.getByRole("main"), viewer.panel("First steps"), page.getByRole("group", { name: "Camera" })];
    const [map, hint, buttons] = await Promise.all(parts.map((part) => part.boundingBox()));
    assert(map.width >= 400 && hint.y >= buttons.y + buttons.height, `at ${width} px`);
  }
  await viewer.key("?");
  assert.match(await viewer.page.getByRole("dialog", { name: "Keys" }).textContent(), /W A S D/);
});

test("sources are picked, listed with their rows, reordered and removed", async (t) => {
  const viewer = await open(t);
  const village = temporaryFile(t, "village.sql", VILLAGE);
  const fix = temporaryFile(t, "fix.sql", "UPDATE creature SET PhaseId = 0;\nUPDATE creature SET Nonsense = 1;");
  await viewer.load(() => viewer.page.locator("#pick-files").setInputFiles([SCHEMA, village, fix]));
  assert.match(await viewer.messages(), /fix\.sql:2: .*Nonsense/i);
  await viewer.run("area 12");
  assert.deepEqual(await viewer.counts(), { visible: 3, hidden: 0, undetermined: 0 });

  const sources = await viewer.tab("Sources");
  await sources.getByRole("row", { name: "creature 3" }).waitFor();
  await sources.getByText("fix.sql").click();
  await sources.getByText(/line 2: .*Nonsense/i).waitFor();
  assert.match(await viewer.panel("Missing").textContent(), /AreaTable/);

  await viewer.load(() => viewer.press("Move fix.sql up"));
  assert.deepEqual(await viewer.counts(), { visible: 1, hidden: 2, undetermined: 0 });
  await viewer.load(() => viewer.press("Remove village.sql"));
  assert.deepEqual(await viewer.counts(), { visible: 0, hidden: 0, undetermined: 0 });
});

test("the scan names the client and its damaged file", NEEDS_CORPUS, async (t) => {
  const viewer = await open(t);
  await viewer.drop(...corpus("client/4.3.0-15050"), temporaryFile(t, "Broken.blp", "BLP2 and no more"));
  await viewer.load(() => viewer.press("Load anyway"));
  const sources = await viewer.tab("Sources");
  assert.match(await sources.textContent(), /client 4\.3\.0a \(build 15050/);
  await viewer.press("Scan the game files");
  assert.match(await sources.getByRole("group", { name: "Scan" }).textContent(), /1 failed.*Broken\.blp/i);
});

test("the address names a map and a warp, and waits for their files", NEEDS_CORPUS, async (t) => {
  const viewer = await open(t, { address: "?map=0&warp=deadmines" });
  assert.match(await viewer.notices(), /once you open your files/);
  await viewer.drop(...corpus("client/1.12.1-5875", "world/open-realm"));
  assert.equal((await position(viewer)).map, 36);
  assert.equal(await viewer.notices(), "");

  const places = { "map 33": 33, "map 36": 36, 'warp "scarlet monastery graveyard"': 189, "map 1\nwarp crossroads": 1, "map 0\nwarp stormwind": 0 };
  for (const [command, map] of Object.entries(places)) {
    await viewer.run(command);
    assert.equal((await position(viewer)).map, map, command);
  }
  assert.doesNotMatch(await viewer.page.getByRole("tabpanel").innerHTML(), /class="lines bad"/);
});

test("rules switch live, and an undetermined verdict names the file that would settle it", NEEDS_CORPUS, async (t) => {
  const viewer = await open(t, { address: "?map=654" });
  await viewer.drop(...REAL_WORLD);
  await viewer.run("go -1920 2550\nquest 14222 rewarded\nquest 14321 rewarded");
  assert.equal((await viewer.counts()).undetermined, 0);

  await pickRules(viewer, "trinity");
  assert((await viewer.counts()).undetermined > 4000);
  assert.match(await viewer.panel("Player").textContent(), /SpellEffect\.dbc/);
  await viewer.drop(...corpus("world/assembled-434/gilneas_phase_spells.sql"));
  assert.equal((await viewer.counts()).visible, 259);
});

test("as shipped, firelands is stale until a relog, and the trigger convention can be changed", async (t) => {
  const viewer = await open(t);
  await pickRules(viewer, "firelands");
  await pickRules(viewer, "As shipped");
  await pickRules(viewer, "open-realm");
  await viewer.page.getByRole("button", { name: "Rules: firelands, as shipped, open-realm" }).waitFor();
  await viewer.run("quest 9001 rewarded", "quest 9001 none");
  assert.match(await viewer.panel("Player").textContent(), /until relog/i);
  assert.deepEqual(await phases(viewer), ["169", "171"]);
  await viewer.press("Relog");
  assert.deepEqual(await phases(viewer), ["169", "170"]);
});

test("a trait is offered once a condition reads it, and a saved character can be played", async (t) => {
  const viewer = await open(t);
  const player = viewer.panel("Player");
  await viewer.drop(SCHEMA, temporaryFile(t, "village.sql", VILLAGE));
  await pickRules(viewer, "trinity");
  await viewer.run("area 12");
  assert.equal(await player.getByLabel("Class").count(), 0);

  const druids = `
    INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ElseGroup, ConditionTypeOrReference, ConditionValue1)
      VALUES (26, 200, 12, 1, 15, 1024);
    CREATE TABLE characters (guid int, name varchar(12), race int, class int, gender int, level int,
      map int, position_x float, position_y float, position_z float, orientation float);
    INSERT INTO characters VALUES (5, 'Maple', 4, 11, 1, 30, 0, 10, 5, 0, 1);`;
  await viewer.drop(temporaryFile(t, "druids.sql", druids));
  await player.getByLabel("Class").selectOption("Druid");
  await viewer.idle();
  await viewer.press("Relog");
  assert.deepEqual(await phases(viewer), ["200"]);
  await player.getByLabel("Class").selectOption("Mage");

  await player.getByRole("combobox", { name: "Saved character" }).fill("map");
  await viewer.key("Enter");
  assert.deepEqual(await position(viewer), { x: 10, y: 5, z: 0, facing: 1, map: 0 });
  assert.equal(await player.getByLabel("Class").inputValue(), "Druid");
});

test("a search that stops at its limit says so", async (t) => {
  const viewer = await open(t);
  const quests = Array.from({ length: 70 }, (_, at) => `(${20000 + at}, 'Errand ${at}')`);
  const sql = `INSERT INTO quest_template (ID, LogTitle) VALUES ${quests.join(", ")};`;
  await viewer.drop(temporaryFile(t, "errands.sql", sql));
  for (const [text, notes] of [["errand", 1], ["errand 69", 0]]) {
    await viewer.page.getByRole("combobox", { name: "Search" }).fill(text);
    await viewer.idle();
    await viewer.page.getByRole("option", { name: "Errand" }).first().waitFor();
    assert.equal(await viewer.page.getByText("More may match").count(), notes);
  }
});
