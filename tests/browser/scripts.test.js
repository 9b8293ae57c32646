// Summons, items, timed auras, facts and script code.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { temporaryFile } from "./support/files.js";
import { difference } from "./support/pixels.js";
import { useViewer } from "./support/viewer.js";
import { phases, SCHEMA, setQuest, verdict, VILLAGE } from "./support/worlds.js";

describe("the panels", () => {
  const open = useViewer("none");

  test("a summon gives a quest, whose item casts an aura, and both run out", async (t) => {
    const viewer = await open(t);
    const [player, inspector] = [viewer.panel("Player"), viewer.panel("Inspector")];
    await viewer.find("sister ilse");
    await viewer.press("Go to");
    const { visible } = await viewer.counts();
    await viewer.press("Call the one who raised these stones");
    assert.equal((await viewer.counts()).visible, visible + 1);

    await viewer.find("shade of wren", "summoned");
    assert.equal(await verdict(viewer), "Visible");
    await inspector.getByRole("link", { name: /7_scripts\.sql/ }).last().click();
    await viewer.page.getByRole("dialog").locator("[aria-current]").getByText("summon the Shade of Wren").waitFor();
    await viewer.key("Escape");
    await viewer.press("Talk");
    await (await viewer.tab("Events")).getByRole("link", { name: "By Borrowed Light" }).click();
    const lantern = player.getByRole("spinbutton", { name: "Wren's Lantern" });
    assert.equal(await lantern.inputValue(), "");
    await viewer.press("taken", inspector);
    assert.equal(await lantern.inputValue(), "1");

    await viewer.press("Use Wren's Lantern");
    assert.deepEqual(await phases(viewer), ["169", "174"]);
    await player.getByRole("spinbutton", { name: "Seconds to wait" }).fill("12");
    await viewer.press(/^Wait$/);
    await player.getByText("18 seconds left").waitFor();
    await viewer.reload();
    await viewer.press("Skip to next change: 18 seconds");
    assert.deepEqual(await phases(viewer), ["169"]);
    assert.equal((await viewer.counts()).visible, visible + 1);
    await viewer.press("Skip to next change");
    assert.equal((await viewer.counts()).visible, visible);
    await setQuest(viewer, 9014, "rewarded");
    assert(await player.getByRole("button", { name: "Use Wren's Lantern" }).isDisabled());
  });

  test("a fact is unknown until its control or the console sets it", async (t) => {
    const viewer = await open(t);
    const rows = `${VILLAGE.replace("8, 7)", "5, 72)")} UPDATE conditions SET ConditionValue2 = 128;`;
    await viewer.drop(SCHEMA, temporaryFile(t, "village.sql", rows));
    await viewer.run("area 12");
    assert.deepEqual(await viewer.counts(), { visible: 0, hidden: 0, undetermined: 3 });
    const rank = viewer.panel("Player").getByRole("combobox", { name: /72/ });
    assert.equal(await rank.inputValue(), "unknown");
    await rank.selectOption("exalted");
    await viewer.idle();
    assert.deepEqual(await viewer.counts(), { visible: 2, hidden: 1, undetermined: 0 });

    const input = viewer.page.getByRole("textbox", { name: "Command" });
    await input.fill("set rep");
    await viewer.page.getByText("set reputation ID VALUE").waitFor();
    await input.press("Tab");
    await input.pressSequentially("72 honored\n");
    await viewer.idle();
    assert.equal(await rank.inputValue(), "honored");
  });

  for (const [name, code] of [
    ["baker.cpp", "struct npc_baker : ScriptedAI {\n  void Reset() { me->SetVisible(false); }\n};\nvoid Add() { RegisterCreatureAI(npc_baker); }\n"],
    ["baker.lua", "local function OnSpawn(event, creature)\n  creature:SetVisible(false)\nend\nRegisterCreatureEvent(1, 5, OnSpawn)\n"],
  ]) {
    test(`a line of ${name} opens from the verdict that it leaves open`, async (t) => {
      const viewer = await open(t);
      const rows = `${VILLAGE} ALTER TABLE creature_template ADD ScriptName varchar(64) NOT NULL DEFAULT '';
        UPDATE creature_template SET ScriptName = 'npc_baker' WHERE entry = 1;`;
      await viewer.drop(SCHEMA, temporaryFile(t, "village.sql", rows), temporaryFile(t, name, code));
      await viewer.find("baker");
      assert.equal(await verdict(viewer), "Undetermined");
      await viewer.panel("Inspector").getByRole("link", { name: new RegExp(`${name} ?:2`) }).first().click();
      await viewer.page.getByRole("dialog").locator("[aria-current]").getByText("SetVisible(false)").waitFor();
    });
  }
});

describe("the map", () => {
  const open = useViewer("webgl2");

  test("it draws a summon for as long as it stays", async (t) => {
    const viewer = await open(t);
    await viewer.run("warp Whispering");
    await viewer.find("sister ilse");
    await viewer.press("Look at");
    const empty = await viewer.picture();
    await viewer.run("gossip 2 9001 0");
    assert(difference(empty, await viewer.picture()) > 0.0005);
    await viewer.run("wait 120");
    assert.equal(difference(empty, await viewer.picture()), 0);
  });
});
