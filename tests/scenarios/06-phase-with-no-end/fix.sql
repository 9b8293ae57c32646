UPDATE spell_area SET quest_end = 2 WHERE spell = 500;
