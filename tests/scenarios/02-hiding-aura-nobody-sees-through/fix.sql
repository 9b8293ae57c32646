-- While the quest is taken (8) or complete (2).
INSERT INTO spell_area (spell, area, quest_start, quest_start_status) VALUES (501, 11, 1, 10), (501, 12, 1, 10);
