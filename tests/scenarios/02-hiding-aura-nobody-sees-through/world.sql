-- The informant carries an invisibility of type 7. Spell 501 detects it, and nothing casts that.
INSERT INTO creature_template (entry, name) VALUES (100, 'Constable Yarrow'), (101, 'Nervous Informant');
INSERT INTO quest_template VALUES (1, 'A Word in Private');
INSERT INTO creature_queststarter VALUES (100, 1);
INSERT INTO creature_questender VALUES (101, 1);
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 12, 169, 400, 100),
(2, 101, 10, 11, 169, 100, 100);
INSERT INTO creature_addon VALUES (2, '500');
INSERT INTO spelleffect_dbc VALUES (1, 500, 6, 18, 100, 7, 0), (2, 501, 6, 19, 100, 7, 0);
