UPDATE creature SET areaId = 11, position_x = 104 WHERE guid = 2;
