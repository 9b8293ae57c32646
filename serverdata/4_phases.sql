-- Which phases a player has where. Wrenhaven Quay (9002) has no rows: it inherits Wrenhaven's.

INSERT INTO `phase_area` (`AreaId`, `PhaseId`, `Comment`) VALUES
(9000, 169, 'Larkspur Isle: the ordinary world, always'),
(9001, 170, 'Wrenhaven: market day, until the sails are reported'),
(9001, 171, 'Wrenhaven: the raid, until the quay is held'),
(9001, 172, 'Wrenhaven: rebuilding, until the beacon is lit'),
(9000, 173, 'Larkspur Isle: lantern night, once the beacon is lit'),
(9003, 176, 'Millfield: crows, until they are scared off'),
(9020, 169, 'The Drowned Barrow: the ordinary world, always'),
(9024, 175, 'Ember Shrine: the ember and its guard, until it is taken');

-- Source type 26 gates a phase (SourceGroup) in an area (SourceEntry).
-- Condition type 8 is "quest rewarded" and 28 is "quest complete".
INSERT INTO `conditions` (`SourceTypeOrReferenceId`, `SourceGroup`, `SourceEntry`, `ElseGroup`, `ConditionTypeOrReference`, `ConditionValue1`, `NegativeCondition`, `Comment`) VALUES
(26, 170, 9001, 0, 8, 9001, 1, 'Market day: Sails on the Horizon not rewarded'),
(26, 171, 9001, 0, 8, 9001, 0, 'The raid: Sails on the Horizon rewarded'),
(26, 171, 9001, 0, 8, 9002, 1, 'The raid: and Hold the Quay not rewarded'),
(26, 172, 9001, 0, 8, 9002, 0, 'Rebuilding: Hold the Quay rewarded'),
(26, 172, 9001, 0, 8, 9004, 1, 'Rebuilding: and Light the Beacon not rewarded'),
(26, 173, 9000, 0, 8, 9004, 0, 'Lantern night: Light the Beacon rewarded'),
(26, 175, 9024, 0, 8, 9003, 1, 'The ember: The Ember Below not rewarded'),
-- A FAULT, ON PURPOSE: these two rows belong in one ElseGroup. Apart, they read "not complete OR
-- not rewarded", which always holds, so the crows never leave.
(26, 176, 9003, 0, 28, 9012, 1, 'Crows: Crows in the Wheat not complete'),
(26, 176, 9003, 1, 8, 9012, 1, 'Crows: Crows in the Wheat not rewarded');

-- A FAULT, ON PURPOSE: Castaway Finn is in phase 177, and no row grants it on Gull Sands (9007).
-- Nobody can turn in Return to Sender.

-- Stonesight is an aura of phase 174. It is cast among the Whispering Stones while What the Stones
-- Remember is taken (8) or complete (2).
INSERT INTO `spell_area` (`spell`, `area`, `quest_start`, `quest_start_status`) VALUES
(9001, 9004, 9011, 10);

-- With the ember the tide goes out, and bares a road to the lighthouse.
INSERT INTO `terrain_swap_defaults` (`MapId`, `TerrainSwapMap`, `Comment`) VALUES
(900, 901, 'Larkspur Isle at low tide');

INSERT INTO `conditions` (`SourceTypeOrReferenceId`, `SourceGroup`, `SourceEntry`, `ElseGroup`, `ConditionTypeOrReference`, `ConditionValue1`, `NegativeCondition`, `Comment`) VALUES
(25, 0, 901, 0, 8, 9003, 0, 'Low tide: The Ember Below rewarded');
