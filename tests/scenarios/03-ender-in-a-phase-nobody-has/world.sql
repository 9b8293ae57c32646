-- The marshal waits in phase 187, which no row grants.
INSERT INTO creature_template (entry, name) VALUES (100, 'Sergeant Pike'), (101, 'Marshal Oake');
INSERT INTO quest_template VALUES (1, 'Retake the Square');
INSERT INTO creature_queststarter VALUES (100, 1);
INSERT INTO creature_questender VALUES (101, 1);
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 12, 169, 400, 100),
(2, 101, 10, 11, 187, 100, 100);
