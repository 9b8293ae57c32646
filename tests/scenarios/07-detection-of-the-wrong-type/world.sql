-- It looks like phasing and is not. The drifter's invisibility is of type 7, and the area casts
-- the detection of type 8.
INSERT INTO creature_template (entry, name) VALUES (100, 'Weary Drifter');
INSERT INTO quest_template VALUES (1, 'Down on His Luck');
INSERT INTO creature_queststarter VALUES (100, 1);
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 11, 169, 100, 100);
INSERT INTO creature_addon VALUES (1, '500');
INSERT INTO spelleffect_dbc VALUES
(1, 500, 6, 18, 100, 7, 0), (2, 501, 6, 19, 100, 7, 0), (3, 502, 6, 19, 100, 8, 0);
INSERT INTO spell_area (spell, area) VALUES (502, 11);
