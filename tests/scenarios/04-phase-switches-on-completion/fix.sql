UPDATE spell_area SET quest_start_status = 64 WHERE spell = 500;
