-- The entrance's height has gained a minus sign and a digit.
UPDATE areatrigger_teleport SET target_position_z = -120 WHERE ID = 9001;
