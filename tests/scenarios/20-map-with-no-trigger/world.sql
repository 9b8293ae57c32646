-- A teleport leads to map 500, which has no trigger of its own.
INSERT INTO areatrigger VALUES (1, 0, 100, 100, 0, 3);
INSERT INTO areatrigger_teleport VALUES (1, 'The Hidden Isle', 500, 20, 0, 0);
