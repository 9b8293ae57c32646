-- Phase 170 is area 11's. The trainer stands twelve yards on, in area 12.
INSERT INTO creature_template (entry, name) VALUES (100, 'Camp Guard'), (101, 'Swordmaster Ives');
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 11, 170, 100, 100),
(2, 101, 10, 12, 170, 112, 100);
INSERT INTO phase_area VALUES (11, 170);
