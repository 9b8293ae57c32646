-- The raid starts with quest 1, and its row names no quest that ends it.
INSERT INTO creature_template (entry, name) VALUES (100, 'Innkeeper Wynn'), (101, 'Raider');
INSERT INTO quest_template VALUES (1, 'Riders in the Pass'), (2, 'Drive Them Out');
INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
INSERT INTO creature (guid, id1, zoneId, areaId, phaseMask, position_x, position_y) VALUES
(1, 100, 10, 11, 1, 100, 100),
(2, 101, 10, 11, 4, 120, 100);
INSERT INTO spell_dbc VALUES (500, 'The Raid', 6, 261, 4);
INSERT INTO spell_area (spell, area, quest_start) VALUES (500, 11, 1);
