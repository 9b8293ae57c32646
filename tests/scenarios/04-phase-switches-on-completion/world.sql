-- The camp burns once the quest is complete (2) or rewarded (64), and its ender with it.
INSERT INTO creature_template (entry, name) VALUES (100, 'Scout Brandt'), (101, 'Ash Wraith');
INSERT INTO quest_template VALUES (1, 'Light the Fuses'), (2, 'Put Out the Fires');
INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
INSERT INTO creature_queststarter VALUES (100, 1);
INSERT INTO creature_questender VALUES (100, 1);
INSERT INTO creature (guid, id1, zoneId, areaId, phaseMask, position_x, position_y) VALUES
(1, 100, 10, 11, 1, 100, 100),
(2, 101, 10, 11, 2, 120, 100);
INSERT INTO spell_dbc VALUES (500, 'Burning Camp', 6, 261, 2);
INSERT INTO spell_area (spell, area, quest_start, quest_start_status, quest_end) VALUES (500, 11, 1, 66, 2);
