-- A story told by a script. Asked to, Sister Ilse calls up the village's founder for two minutes.
-- Wren's quest comes with her lantern, whose light shows the echoes (phase 174) for 30 seconds.

ALTER TABLE `creature_template`
  ADD `gossip_menu_id` int unsigned NOT NULL DEFAULT 0,
  ADD `AIName` varchar(64) NOT NULL DEFAULT '';

ALTER TABLE `quest_template` ADD `StartItem` int unsigned NOT NULL DEFAULT 0;

-- As in 3.3.5. Cataclysm keeps its items in a client table.
CREATE TABLE `item_template` (
  `entry` int unsigned NOT NULL DEFAULT 0,
  `name` varchar(255) NOT NULL DEFAULT '',
  `spellid_1` int unsigned NOT NULL DEFAULT 0,
  `spelltrigger_1` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`entry`)
);

CREATE TABLE `gossip_menu_option` (
  `MenuId` int unsigned NOT NULL DEFAULT 0,
  `OptionIndex` int unsigned NOT NULL DEFAULT 0,
  `OptionText` text,
  PRIMARY KEY (`MenuId`, `OptionIndex`)
);

CREATE TABLE `smart_scripts` (
  `entryorguid` int NOT NULL,
  `source_type` int unsigned NOT NULL DEFAULT 0,
  `id` int unsigned NOT NULL DEFAULT 0,
  `link` int unsigned NOT NULL DEFAULT 0,
  `event_type` int unsigned NOT NULL DEFAULT 0,
  `event_chance` tinyint unsigned NOT NULL DEFAULT 100,
  `event_param1` int unsigned NOT NULL DEFAULT 0,
  `event_param2` int unsigned NOT NULL DEFAULT 0,
  `action_type` int unsigned NOT NULL DEFAULT 0,
  `action_param1` int unsigned NOT NULL DEFAULT 0,
  `action_param2` int unsigned NOT NULL DEFAULT 0,
  `action_param3` int unsigned NOT NULL DEFAULT 0,
  `target_type` int unsigned NOT NULL DEFAULT 0,
  `target_x` float NOT NULL DEFAULT 0,
  `target_y` float NOT NULL DEFAULT 0,
  `target_z` float NOT NULL DEFAULT 0,
  `target_o` float NOT NULL DEFAULT 0,
  `comment` text,
  PRIMARY KEY (`entryorguid`, `source_type`, `id`, `link`)
);

INSERT INTO `creature_template` (`entry`, `modelid1`, `name`, `subname`, `npcflag`) VALUES
(9025, 9011, 'Shade of Wren', 'Founder of Wrenhaven', 2);

-- npcflag 1 is gossip.
UPDATE `creature_template` SET `npcflag` = 3, `gossip_menu_id` = 9001, `AIName` = 'SmartAI' WHERE `entry` = 9006;

INSERT INTO `gossip_menu_option` (`MenuId`, `OptionIndex`, `OptionText`) VALUES
(9001, 0, 'Call the one who raised these stones.');

-- Event 62 is a gossip option. Action 12 summons, for a time (3) in milliseconds, at a position (8).
INSERT INTO `smart_scripts` (`entryorguid`, `event_type`, `event_param1`, `event_param2`, `action_type`, `action_param1`, `action_param2`, `action_param3`, `target_type`, `target_x`, `target_y`, `target_z`, `target_o`, `comment`) VALUES
(9006, 62, 9001, 0, 12, 9025, 3, 120000, 8, 294.5, 171.5, 17, 0.6, 'Sister Ilse: on gossip, summon the Shade of Wren');

-- Using it (0) casts Lantern Light.
INSERT INTO `item_template` (`entry`, `name`, `spellid_1`, `spelltrigger_1`) VALUES
(9001, 'Wren''s Lantern', 9002, 0);

INSERT INTO `quest_template` (`ID`, `QuestSortID`, `StartItem`, `LogTitle`) VALUES
(9014, 9000, 9001, 'By Borrowed Light');

INSERT INTO `creature_queststarter` (`id`, `quest`) VALUES
(9025, 9014); -- Shade of Wren

INSERT INTO `creature_questender` (`id`, `quest`) VALUES
(9006, 9014); -- Sister Ilse
