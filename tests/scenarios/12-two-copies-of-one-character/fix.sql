UPDATE conditions SET ConditionValue2 = 66 WHERE SourceTypeOrReferenceId = 26 AND SourceGroup = 170;
