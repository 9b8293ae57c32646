-- The heir is needed in phase 171 and again in 172, and stands in 170.
INSERT INTO creature_template (entry, name) VALUES (100, 'Reeve Hallam'), (101, 'The Young Heir');
INSERT INTO quest_template VALUES (1, 'Sound the Alarm'), (2, 'Load the Wagons'), (3, 'The Long Road');
INSERT INTO quest_template_addon (ID, PrevQuestID) VALUES (2, 1), (3, 2);
INSERT INTO creature_queststarter VALUES (100, 1), (101, 2), (101, 3);
INSERT INTO creature_questender VALUES (100, 1), (101, 2), (101, 3);
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 11, 170, 100, 100),
(2, 101, 10, 11, 170, 120, 100);
INSERT INTO phase_area VALUES (11, 170), (11, 171), (11, 172);
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, NegativeCondition) VALUES
(26, 170, 11, 8, 1, 1),
(26, 171, 11, 8, 1, 0),
(26, 171, 11, 8, 2, 1),
(26, 172, 11, 8, 2, 0);
