INSERT INTO areatrigger VALUES (2, 500, 0, 0, 0, 3);
INSERT INTO areatrigger_teleport VALUES (2, 'The Hidden Isle (Exit)', 0, 80, 100, 0);
