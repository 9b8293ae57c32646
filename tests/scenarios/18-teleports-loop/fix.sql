UPDATE areatrigger_teleport SET target_position_x = target_position_x + 8;
