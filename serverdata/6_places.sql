-- Named places for `warp` and `.tele`, and the dungeon. Its portals are in areatrigger_teleport.csv.

INSERT INTO `game_tele` (`id`, `position_x`, `position_y`, `position_z`, `orientation`, `map`, `name`) VALUES
(1, 318, 268, 4, 3.14, 900, 'Wrenhaven'),
(2, 340, 268, 4, 3.14, 900, 'WrenhavenQuay'),
(3, 316, 347, 13.4, 2.3, 900, 'Millfield'),
(4, 302, 178, 15.71, 3.9, 900, 'WhisperingStones'),
(5, 411, 175, 10.78, 0.5, 900, 'BeaconRock'),
(6, 254, 268, 13, 3.14, 900, 'BarrowHill'),
(7, 104, 353, 1.09, 3.8, 900, 'GullSands'),
(8, 45, 28, -8, 1.57, 902, 'KeepersRest'),
(9, 77, 0, -4, 0, 902, 'EmberShrine');

INSERT INTO `instance_template` (`map`, `parent`) VALUES
(902, 900);
