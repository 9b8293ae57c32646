-- Each teleport arrives in the middle of the other's trigger.
INSERT INTO areatrigger VALUES (1, 0, 100, 100, 0, 3), (2, 500, 10, 10, 0, 3);
INSERT INTO areatrigger_teleport VALUES (1, 'The Mine', 500, 10, 10, 0), (2, 'The Mine (Exit)', 0, 100, 100, 0);
