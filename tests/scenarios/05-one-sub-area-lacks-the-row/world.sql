-- Five sub-areas of zone 10 have the siege's row. The hub, area 16, does not.
INSERT INTO creature_template (entry, name) VALUES (100, 'Siege Engineer'), (101, 'Quartermaster Ruda');
INSERT INTO quest_template VALUES (1, 'Break the Gate'), (2, 'Supplies for the Front');
INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1);
INSERT INTO creature_queststarter VALUES (101, 2);
INSERT INTO creature (guid, id1, zoneId, areaId, phaseMask, position_x, position_y) VALUES
(1, 100, 10, 11, 2, 100, 100),
(2, 100, 10, 12, 2, 200, 100),
(3, 100, 10, 13, 2, 300, 100),
(4, 100, 10, 14, 2, 400, 100),
(5, 100, 10, 15, 2, 500, 100),
(6, 101, 10, 16, 2, 600, 100);
INSERT INTO spell_dbc VALUES (500, 'The Siege', 6, 261, 2);
INSERT INTO spell_area (spell, area, quest_start) VALUES
(500, 11, 1), (500, 12, 1), (500, 13, 1), (500, 14, 1), (500, 15, 1);
