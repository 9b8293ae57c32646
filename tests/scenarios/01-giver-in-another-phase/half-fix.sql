-- Right for the moment at which the fault was reported, and for no later one.
UPDATE creature SET PhaseId = 171 WHERE guid = 2;
