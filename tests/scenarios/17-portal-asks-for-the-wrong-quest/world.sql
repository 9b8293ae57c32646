-- The Alliance's column holds the Horde's attunement.
INSERT INTO quest_template VALUES (1, 'The Key to the Vault (Alliance)'), (2, 'The Key to the Vault (Horde)');
INSERT INTO areatrigger VALUES (1, 0, 100, 100, 0, 3), (2, 500, 0, 0, 0, 3);
INSERT INTO areatrigger_teleport VALUES (1, 'The Vault', 500, 20, 0, 0), (2, 'The Vault (Exit)', 0, 80, 100, 0);
INSERT INTO access_requirement VALUES (500, 2, 2);
