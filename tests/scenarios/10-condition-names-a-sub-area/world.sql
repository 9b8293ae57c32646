-- The phase_area row names zone 10, and its condition the sub-area 11.
INSERT INTO creature_template (entry, name) VALUES (100, 'Ferryman Tolle'), (101, 'Invader');
INSERT INTO quest_template VALUES (1, 'The Landing');
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 11, 169, 100, 100),
(2, 101, 10, 11, 170, 120, 100);
INSERT INTO phase_area VALUES (10, 170);
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, NegativeCondition) VALUES
(26, 170, 11, 9, 1, 0);
