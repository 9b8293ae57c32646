-- The world on which the released program wrote the other files here. It must not change.
CREATE TABLE creature_template (entry int PRIMARY KEY, name text, npcflag int);
CREATE TABLE gameobject_template (entry int PRIMARY KEY, name text);
CREATE TABLE creature (guid int PRIMARY KEY, id int, map int, zoneId int, areaId int, PhaseId int,
  PhaseGroup int, position_x float, position_y float, position_z float);
CREATE TABLE gameobject (guid int PRIMARY KEY, id int, map int, zoneId int, areaId int, PhaseId int,
  position_x float, position_y float, position_z float);
CREATE TABLE quest_template (ID int PRIMARY KEY, LogTitle text, QuestSortID int);
CREATE TABLE quest_template_addon (ID int PRIMARY KEY, PrevQuestID int);
CREATE TABLE creature_queststarter (id int, quest int);
CREATE TABLE creature_questender (id int, quest int);
CREATE TABLE phase_area (AreaId int, PhaseId int, PRIMARY KEY (AreaId, PhaseId));
CREATE TABLE phase_x_phase_group (ID int PRIMARY KEY, PhaseID int, PhaseGroupID int);
CREATE TABLE conditions (SourceTypeOrReferenceId int, SourceGroup int, SourceEntry int, ElseGroup int,
  ConditionTypeOrReference int, ConditionValue1 int, ConditionValue2 int, NegativeCondition int);
CREATE TABLE terrain_swap_defaults (MapId int, TerrainSwapMap int);
CREATE TABLE terrain_worldmap (TerrainSwapMap int, WorldMapArea int);
CREATE TABLE spelleffect_dbc (Id int PRIMARY KEY, SpellID int, Effect int, EffectAura int,
  EffectBasePoints int, EffectMiscValue int, EffectMiscValueB int);
CREATE TABLE game_event (eventEntry int PRIMARY KEY, description text);
CREATE TABLE game_event_creature (eventEntry int, guid int);
CREATE TABLE game_tele (id int PRIMARY KEY, position_x float, position_y float, position_z float,
  orientation float, map int, name text);
CREATE TABLE areatrigger (entry int PRIMARY KEY, map int, x float, y float, z float, radius float);
CREATE TABLE areatrigger_teleport (ID int PRIMARY KEY, Name text, target_map int,
  target_position_x float, target_position_y float, target_position_z float);
CREATE TABLE access_requirement (mapId int PRIMARY KEY, quest_done_A int, quest_done_H int, item int);
CREATE TABLE characters (guid int PRIMARY KEY, name text, race int, class int, gender int, level int,
  map int, zone int, position_x float, position_y float, position_z float);

INSERT INTO creature_template VALUES (1, 'Baker', 2), (2, 'Guard', 2), (3, 'Ghost', 2), (4, 'Juggler', 0);
INSERT INTO gameobject_template VALUES (1, 'Crate');
INSERT INTO creature VALUES
  (1, 1, 0, 12, 12, 169, 0, 10, 0, 0), (2, 2, 0, 12, 12, 200, 0, 10, 5, 0), (3, 3, 0, 12, 12, 201, 0, 10, 10, 0),
  (4, 4, 0, 12, 12, 169, 0, 10, 15, 0), (5, 2, 0, 12, 12, 202, 0, 10, 20, 0), (6, 2, 0, 12, 12, 0, 40, 10, 25, 0);
INSERT INTO gameobject VALUES
  (1, 1, 0, 12, 12, 169, 5, 0, 0), (2, 1, 0, 12, 12, 200, 5, 5, 0), (3, 1, 0, 12, 12, 202, 5, 10, 0),
  (4, 1, 0, 12, 12, 201, 5, 15, 0);
INSERT INTO quest_template VALUES (7, 'Bread for the Watch', 12), (8, 'Night Shift', 12), (9, 'Last Words', 12);
INSERT INTO quest_template_addon VALUES (8, 7), (9, 8);
INSERT INTO creature_queststarter VALUES (1, 7), (2, 8), (2, 9);
INSERT INTO creature_questender VALUES (1, 7), (2, 8), (3, 9);

-- Phase 200 needs quest 7. Nothing grants 201. Phase 202 needs an item, which no table tells of.
INSERT INTO phase_area VALUES (12, 200), (12, 202);
INSERT INTO conditions VALUES
  (26, 200, 12, 0, 8, 7, 0, 0), (26, 202, 12, 0, 8, 8, 0, 0), (26, 202, 12, 0, 2, 6948, 1, 0), (25, 0, 638, 0, 8, 7, 0, 0);
INSERT INTO phase_x_phase_group VALUES (1, 200, 40);
INSERT INTO terrain_swap_defaults VALUES (0, 638);
INSERT INTO terrain_worldmap VALUES (638, 678);
INSERT INTO spelleffect_dbc VALUES (1, 500, 6, 261, 0, 0, 203);
INSERT INTO game_event VALUES (3, 'Fair');
INSERT INTO game_event_creature VALUES (3, 4);
UPDATE creature SET position_x = 11 WHERE guid = 2;

-- 1 and 2 lead into each other, 3 has no teleport, 4 needs a quest and 5 an item.
INSERT INTO areatrigger VALUES
  (1, 0, 100, 0, 0, 3), (2, 500, 10, 10, 0, 3), (3, 0, 0, -20, 0, 3), (4, 0, 0, -40, 0, 3), (5, 0, 0, -60, 0, 3);
INSERT INTO areatrigger_teleport VALUES
  (1, 'Mine', 500, 10, 10, 0), (2, 'Mine (Exit)', 0, 100, 0, 0), (4, 'Vault', 501, 5, 5, 0), (5, 'Tower', 502, 5, 5, 0);
INSERT INTO access_requirement VALUES (501, 9, 9, 0), (502, 0, 0, 6948);
INSERT INTO game_tele VALUES (1, 0, 0, 0, 0, 0, 'Square');
INSERT INTO characters VALUES (5, 'Ann', 1, 1, 1, 10, 0, 12, 0, 0, 0);
