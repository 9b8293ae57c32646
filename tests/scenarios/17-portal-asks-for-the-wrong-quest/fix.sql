UPDATE access_requirement SET quest_done_A = 1 WHERE mapId = 500;
