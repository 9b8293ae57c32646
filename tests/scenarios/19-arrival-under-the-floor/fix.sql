UPDATE areatrigger_teleport SET target_position_z = 0.5 WHERE ID = 9001;
