UPDATE conditions SET SourceEntry = 10 WHERE SourceTypeOrReferenceId = 26 AND SourceGroup = 170;
