UPDATE creature SET PhaseId = 200 WHERE guid = 3;
UPDATE creature SET PhaseId = 204 WHERE guid IN (2, 6);
UPDATE gameobject SET PhaseId = 204 WHERE guid = 2;
UPDATE gameobject SET PhaseId = 200 WHERE guid = 4;
UPDATE creature SET PhaseId = 1 WHERE guid = 99;
INSERT INTO phase_area VALUES (13, 200);
DELETE FROM areatrigger_teleport WHERE ID = 2;
DELETE FROM terrain_swap_defaults;
