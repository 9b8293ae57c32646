-- Two entries of one name. The later copy comes when the quest is complete, and the earlier one
-- leaves only when it is rewarded.
INSERT INTO creature_template (entry, name) VALUES (100, 'Lady Corvane'), (101, 'Lady Corvane');
INSERT INTO quest_template VALUES (1, 'The Parley');
INSERT INTO creature_queststarter VALUES (100, 1);
INSERT INTO creature_questender VALUES (101, 1);
INSERT INTO creature (guid, id, zoneId, areaId, PhaseId, position_x, position_y) VALUES
(1, 100, 10, 11, 170, 100, 100),
(2, 101, 10, 11, 171, 106, 100);
INSERT INTO phase_area VALUES (11, 170), (11, 171);
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, ConditionValue2, NegativeCondition) VALUES
(26, 170, 11, 47, 1, 64, 1),
(26, 171, 11, 47, 1, 66, 0);
