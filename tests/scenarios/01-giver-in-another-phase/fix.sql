INSERT INTO phase_x_phase_group VALUES (1, 171, 500), (2, 172, 500);
UPDATE creature SET PhaseId = 0, PhaseGroup = 500 WHERE guid = 2;
