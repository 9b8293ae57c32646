//! From script text to the index.

use phasescope_code::{Linker, Place, Scan};
use phasescope_core::unstable::{CodeCall, CodeId, CodeIndex};
use phasescope_core::{MapId, QuestId, SpawnKind, SpellId, TemplateId};

const BOSS: &str = r#"#include "crypt.h"
enum Spells { SPELL_VEIL = 70001, SPELL_NEXT, SPELL_WARD = 70020, SPELL_UNUSED = 70030 };
enum Misc { SAY_HELLO = 70040, CLOAK = 70050, MASK_DREAM = 1 << 4 };
uint32 const Stages[2] = { 70060, 70061 };
struct CryptAI : public ScriptedAI
{
    void JustDied(Unit*) override { me->SetVisible(true); }
};
class boss_keeper : public CreatureScript
{
public:
    boss_keeper() : CreatureScript("boss_keeper") { }
    struct KeeperAI : public CryptAI
    {
        KeeperAI(Creature* creature) : CryptAI(creature), _stage{0} { creature->SetVisible(false); }
        void Reset() override
        {
            _spell = SPELL_VEIL; // DoCastSelf(SPELL_UNUSED);
            me->SetPhaseMask(MASK_DREAM | 1, true);
            if (me->HasAura(SPELL_WARD) || id == SPELL_WARD) me->Say("{ SPELL_UNUSED");
            switch (id) { case SPELL_WARD: me->RemoveAurasDueToSpell(SPELL_WARD); }
            me->SummonCreature(NPC_GHOST, 1200.5f, 1300, 40, 0, TIMED, 70070);
            events.ScheduleEvent(1, 70070); _timer = 70070; Talk(SAY_HELLO);
            me->RemoveAppliedAuras([&](Aura* aura) { DoCast(me, SPELL_VEIL, true); });
            me->CastSpell(me, Stages[_stage]); DoCastAOE(SPELL_NEXT + _stage);
            Wear(CLOAK); player->GroupEventHappens(900, me);
        }
        bool CanBeSeen(Player const* who) override { who->SetPhaseMask(mask, true); }
    };
};
struct npc_ghost : public ScriptedAI { void Reset() override; };
void npc_ghost::Reset() { if (GameObject* go = Find()) go->SetPhaseMask(2, true); }
void AddSC_crypt()
{
    new boss_keeper();
    RegisterCryptCreatureAI(npc_ghost);
    RegisterSpellScriptWithArgs(spell_shroud, "spell_shroud_heroic", 70080);
    new npc_guard<2>("npc_guard_two");
}
"#;

const CRYPT: [(&str, &str); 5] = [
    ("Crypt/boss_keeper.cpp", BOSS),
    (
        "Crypt/crypt.h",
        "#define CryptName \"instance_crypt\"\nenum { NPC_GHOST = 500, SPELL_VEIL = 9 };",
    ),
    (
        "Crypt/instance_crypt.cpp",
        "#include \"crypt.h\"\nclass crypt : InstanceMapScript { crypt() : InstanceMapScript(CryptName, 650) {} };",
    ),
    ("Tower/tower.h", "enum { NPC_GHOST = 600 };"),
    (
        "Crypt/zone_moor.cpp",
        "void Wake() { PhasingHandler::AddPhase(unit->ToPlayer(), 170, true); }",
    ),
];

fn index(files: &[(&str, &str)]) -> CodeIndex {
    let mut linker = Linker::default();
    for (path, text) in files {
        linker.add(Scan::new(path, Place::Script, text));
    }
    std::iter::repeat_with(|| linker.step())
        .flatten()
        .next()
        .unwrap()
        .into()
}

fn lines(index: &CodeIndex, id: CodeId) -> Vec<u32> {
    index
        .naming(id)
        .map(|site| site.origin.inserted.line)
        .collect()
}

fn spell(id: u32) -> CodeId {
    CodeId::Spell(SpellId(id))
}

fn told<'a>(calls: impl Iterator<Item = &'a CodeCall>) -> Vec<String> {
    let tell = |call: &CodeCall| {
        format!(
            "{} {:?} {:?} {:?}",
            call.function, call.kind, call.on, call.value
        )
    };
    calls.map(tell).collect()
}

#[test]
fn casts_come_before_other_mentions() {
    let index = index(&CRYPT);
    assert_eq!(lines(&index, spell(70001)), [24, 18]);
    assert_eq!(lines(&index, spell(70061)), [25, 4]);
    assert_eq!(lines(&index, spell(70002)), [25]);
    assert_eq!(lines(&index, spell(70004)), [25]);
    assert_eq!(lines(&index, CodeId::Quest(QuestId(900))), [26]);
    let site = index.naming(spell(70001)).next().unwrap();
    assert_eq!(
        (&*site.class, &*site.scripts[0]),
        ("boss_keeper", "boss_keeper")
    );
    assert_eq!(
        index.naming(spell(70080)).next().unwrap().class,
        "spell_shroud"
    );
}

#[test]
fn what_cannot_give_is_left_out_and_what_is_unclear_is_kept() {
    let index = index(&CRYPT);
    for id in [70020, 70030, 70040, 70070, 1300, 500, 9] {
        assert_eq!(lines(&index, spell(id)), [0; 0], "{id}");
    }
    assert_eq!(lines(&index, CodeId::Creature(70001)), [0; 0]);
    assert_eq!(lines(&index, spell(70050)), [26]);
    assert_eq!(lines(&index, CodeId::GameObject(70050)), [26]);
}

#[test]
fn a_name_means_the_definition_that_is_included() {
    let index = index(&CRYPT);
    assert_eq!(lines(&index, CodeId::Creature(500)), [22]);
    assert_eq!(lines(&index, CodeId::Creature(600)), [0; 0]);
}

#[test]
fn every_form_of_registration_is_found() {
    let index = index(&CRYPT);
    let line = |name| index.script(name).map(|site| site.origin.inserted.line);
    let names = [
        "boss_keeper",
        "npc_ghost",
        "spell_shroud_heroic",
        "npc_guard_two",
        "instance_crypt",
    ];
    assert_eq!(names.map(line), [12, 36, 37, 38, 2].map(Some));
    assert_eq!(line("spell_shroud"), None);
}

#[test]
fn a_script_has_the_calls_of_its_nested_and_base_classes() {
    let index = index(&CRYPT);
    assert_eq!(
        told(index.calls("boss_keeper")),
        [
            "JustDied Visibility Owner Some(1)",
            "constructor Visibility Owner Some(0)",
            "Reset Phase Owner Some(17)",
            "CanBeSeen CanBeSeen Owner None",
            "CanBeSeen Phase Player None",
        ]
    );
    assert_eq!(
        told(index.calls("npc_ghost")),
        ["Reset Phase Other Some(2)"]
    );
}

#[test]
fn only_an_instances_own_files_are_bound_to_its_map() {
    let index = index(&CRYPT);
    assert_eq!(index.script("npc_ghost").unwrap().maps, [MapId(650)]);
    let free = index.phase_calls().last().unwrap();
    assert_eq!(told([free].into_iter()), ["Wake Phase Player Some(170)"]);
    assert_eq!((&*free.site.class, free.site.maps.len()), ("Wake", 0));
}

#[test]
fn disabled_code_is_passed_over_and_macros_are_followed() {
    let text = "#if 0\r\nvoid a() { DoCast(100);\r\n#else\r\n#define SPELL_BOLT \\\r\n RAID_MODE(200, 300)\r\n\
        #endif\r\n/* é\r\n DoCast(100); */ void b() { f(R\"x(\")x\", '\"'); DoCast(SPELL_BOLT); }";
    let index = index(&[("a.cpp", text)]);
    assert_eq!(lines(&index, spell(100)), [0; 0]);
    assert_eq!(lines(&index, spell(300)), [8, 5]);
}

#[test]
fn the_times_of_a_show_and_an_instances_lists_name_nothing() {
    let rows = "{ 70500, GO_ROCKET },".repeat(200);
    let text = format!(
        "enum {{ GO_ROCKET = 700, NPC_KEEPER = 800 }};\nShow const show = {{ {rows} }};\n\
         ObjectData const data[] = {{ {{ NPC_KEEPER, 1 }} }};"
    );
    let index = index(&[("a.cpp", &text)]);
    assert_eq!(lines(&index, CodeId::GameObject(700)), [2]);
    assert_eq!(lines(&index, spell(70500)), [0; 0]);
    assert_eq!(lines(&index, CodeId::Creature(800)), [0; 0]);
}

const LUA: &str = r#"local NPC = 800
local Config = { spell = 70100 } --[[ player:AddAura(70200, player)
]] local Keeper = {}
local function Fade(id, delay, repeats, creature)
    creature:SetPhaseMask(4)
end
function Keeper.OnSpawn(event, creature)
    if not creature:HasAura(70300) then creature:RegisterEvent(Fade, 70400, 1) end
    creature:SpawnCreature(801, 1, 2, 3)
end
RegisterCreatureEvent(NPC, 5, Keeper.OnSpawn)
RegisterGameObjectGossipEvent(NPC, 1, function(event, player, object)
    player:AddAura(Config.spell, player); player:AddPhase(170)
end)
for _, entry in ipairs({ 810, 811 }) do RegisterCreatureEvent(entry, 5, Fade) end
"#;

#[test]
fn lua_handlers_are_bound_by_entry() {
    let index = index(&[("keeper.lua", LUA)]);
    let calls = |kind, entry| told(index.calls_of_entry(TemplateId { kind, entry }));
    for entry in [800, 811] {
        assert_eq!(
            calls(SpawnKind::Creature, entry),
            ["Fade Phase Owner Some(4)"]
        );
    }
    assert_eq!(calls(SpawnKind::Creature, 801), [""; 0]);
    assert_eq!(
        calls(SpawnKind::GameObject, 800),
        ["function at line 12 Phase Player Some(170)"]
    );
    assert_eq!(lines(&index, spell(70100)), [13, 2]);
    assert_eq!(lines(&index, CodeId::Creature(801)), [9]);
    for id in [
        spell(70200),
        spell(70300),
        spell(70400),
        CodeId::Creature(800),
    ] {
        assert_eq!(lines(&index, id), [0; 0], "{id:?}");
    }
}

#[test]
fn only_places_of_scripts_count() {
    for (path, place) in [
        ("src/server/scripts/Northrend/a.cpp", Some(Place::Script)),
        ("src/server/game/Battlefield/a.cpp", Some(Place::Script)),
        ("src/server/game/Tools/a.cpp", Some(Place::Engine)),
        ("src/server/scripts/Commands/a.cpp", Some(Place::Engine)),
        ("src/server/shared/a.h", Some(Place::Definitions)),
        ("modules/mod-a/src/a.cpp", Some(Place::Script)),
        ("build/bin/lua_scripts/a.lua", Some(Place::Script)),
        ("scripts/lua/a.lua", Some(Place::Script)),
        ("modules/mod-a/deps/a.cpp", None),
        ("build/src/server/scripts/a.cpp", None),
        ("src/test/server/game/a.cpp", None),
        ("src/tools/a.cpp", None),
        ("deps/boost/a.h", None),
        ("Interface/AddOns/a/modules/a.lua", None),
    ] {
        assert_eq!(
            Place::of("/build/core", &format!("/build/core/{path}")),
            place,
            "{path}"
        );
    }
}

#[test]
fn odd_text_spoils_no_other_file() {
    let mut texts = Vec::new();
    for text in [BOSS, LUA] {
        for at in 0..text.len() {
            texts.push(text[..at].to_owned());
            texts.push(text[at..].to_owned());
            texts.push(format!("{}é{}", &text[..at], &text[at + 1..]));
        }
    }
    let pieces = "( { [ ] enum{ #define\n #define(\n R\"é( \"\\é function( a= a:: ~ struct\ta:b{ --[= 0x \
        enum{A=B+B,B=A*A};f(){DoCast(A);} f(){SetPhaseMask(1/0);SetPhaseMask(1<<99);}";
    for piece in pieces.split(' ') {
        texts.extend([piece.to_owned(), piece.repeat(3000)]);
    }
    for text in &texts {
        let sound = ("c.cpp", "void f() { DoCastSelf(123456); }");
        let index = index(&[("a.cpp", text), ("b.lua", text), sound]);
        assert_eq!(lines(&index, spell(123456)), [1]);
    }
}
