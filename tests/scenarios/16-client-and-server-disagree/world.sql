-- The server's own table has the portal 20 yards from where the client's AreaTrigger.dbc has it.
CREATE TABLE areatrigger (
  entry int unsigned PRIMARY KEY, map int unsigned, x float, y float, z float, radius float,
  length float, width float, height float, orientation float);
INSERT INTO areatrigger VALUES
(9001, 900, 240, 288, 16, 0, 4, 6, 8, 0),
(9002, 902, -8, 0, 1.5, 3, 0, 0, 0, 0);
