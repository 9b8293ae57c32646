INSERT INTO phase_area VALUES (11, 187);
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1, NegativeCondition) VALUES
(26, 187, 11, 28, 1, 0);
