INSERT INTO spell_area (spell, area, quest_start) VALUES (500, 16, 1);
