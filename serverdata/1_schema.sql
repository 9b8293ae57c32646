-- The world database of Larkspur Isle. Tables and columns are those of TrinityCore 4.3.4; the wide
-- tables keep only the columns that the island uses.

CREATE TABLE `creature_template` (
  `entry` int unsigned NOT NULL DEFAULT 0,
  `modelid1` int unsigned NOT NULL DEFAULT 0,
  `name` varchar(100) NOT NULL DEFAULT '',
  `subname` varchar(100) DEFAULT NULL,
  `npcflag` int unsigned NOT NULL DEFAULT 0,
  `scale` float NOT NULL DEFAULT 1,
  `unit_flags` int unsigned NOT NULL DEFAULT 0,
  `flags_extra` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`entry`)
);

CREATE TABLE `gameobject_template` (
  `entry` int unsigned NOT NULL DEFAULT 0,
  `type` tinyint unsigned NOT NULL DEFAULT 0,
  `displayId` int unsigned NOT NULL DEFAULT 0,
  `name` varchar(100) NOT NULL DEFAULT '',
  `size` float NOT NULL DEFAULT 1,
  PRIMARY KEY (`entry`)
);

CREATE TABLE `creature` (
  `guid` int unsigned NOT NULL AUTO_INCREMENT,
  `id` int unsigned NOT NULL DEFAULT 0,
  `map` smallint unsigned NOT NULL DEFAULT 0,
  `zoneId` smallint unsigned NOT NULL DEFAULT 0,
  `areaId` smallint unsigned NOT NULL DEFAULT 0,
  `spawnMask` tinyint unsigned NOT NULL DEFAULT 1,
  `phaseUseFlags` tinyint unsigned NOT NULL DEFAULT 0,
  `PhaseId` int DEFAULT 0,
  `PhaseGroup` int DEFAULT 0,
  `terrainSwapMap` int NOT NULL DEFAULT -1,
  `modelid` int unsigned NOT NULL DEFAULT 0,
  `position_x` float NOT NULL DEFAULT 0,
  `position_y` float NOT NULL DEFAULT 0,
  `position_z` float NOT NULL DEFAULT 0,
  `orientation` float NOT NULL DEFAULT 0,
  `spawntimesecs` int unsigned NOT NULL DEFAULT 120,
  PRIMARY KEY (`guid`)
);

CREATE TABLE `gameobject` (
  `guid` int unsigned NOT NULL AUTO_INCREMENT,
  `id` int unsigned NOT NULL DEFAULT 0,
  `map` smallint unsigned NOT NULL DEFAULT 0,
  `zoneId` smallint unsigned NOT NULL DEFAULT 0,
  `areaId` smallint unsigned NOT NULL DEFAULT 0,
  `spawnMask` tinyint unsigned NOT NULL DEFAULT 1,
  `phaseUseFlags` tinyint unsigned NOT NULL DEFAULT 0,
  `PhaseId` int DEFAULT 0,
  `PhaseGroup` int DEFAULT 0,
  `terrainSwapMap` int NOT NULL DEFAULT -1,
  `position_x` float NOT NULL DEFAULT 0,
  `position_y` float NOT NULL DEFAULT 0,
  `position_z` float NOT NULL DEFAULT 0,
  `orientation` float NOT NULL DEFAULT 0,
  `spawntimesecs` int NOT NULL DEFAULT 120,
  PRIMARY KEY (`guid`)
);

CREATE TABLE `quest_template` (
  `ID` int unsigned NOT NULL DEFAULT 0,
  `QuestLevel` smallint NOT NULL DEFAULT 1,
  `MinLevel` smallint NOT NULL DEFAULT 0,
  `QuestSortID` smallint NOT NULL DEFAULT 0,
  `RewardNextQuest` int unsigned NOT NULL DEFAULT 0,
  `LogTitle` text,
  PRIMARY KEY (`ID`)
);

CREATE TABLE `quest_template_addon` (
  `ID` int unsigned NOT NULL DEFAULT 0,
  `PrevQuestID` int NOT NULL DEFAULT 0,
  `NextQuestID` int unsigned NOT NULL DEFAULT 0,
  `ExclusiveGroup` int NOT NULL DEFAULT 0,
  PRIMARY KEY (`ID`)
);

CREATE TABLE `creature_queststarter` (
  `id` int unsigned NOT NULL DEFAULT 0,
  `quest` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`, `quest`)
);

CREATE TABLE `creature_questender` (
  `id` int unsigned NOT NULL DEFAULT 0,
  `quest` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`, `quest`)
);

CREATE TABLE `gameobject_queststarter` (
  `id` int unsigned NOT NULL DEFAULT 0,
  `quest` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`, `quest`)
);

CREATE TABLE `gameobject_questender` (
  `id` int unsigned NOT NULL DEFAULT 0,
  `quest` int unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`, `quest`)
);

CREATE TABLE `phase_area` (
  `AreaId` int unsigned NOT NULL,
  `PhaseId` int unsigned NOT NULL,
  `Comment` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`AreaId`, `PhaseId`)
);

CREATE TABLE `conditions` (
  `SourceTypeOrReferenceId` int NOT NULL DEFAULT 0,
  `SourceGroup` int unsigned NOT NULL DEFAULT 0,
  `SourceEntry` int NOT NULL DEFAULT 0,
  `SourceId` int NOT NULL DEFAULT 0,
  `ElseGroup` int unsigned NOT NULL DEFAULT 0,
  `ConditionTypeOrReference` int NOT NULL DEFAULT 0,
  `ConditionTarget` tinyint unsigned NOT NULL DEFAULT 0,
  `ConditionValue1` int unsigned NOT NULL DEFAULT 0,
  `ConditionValue2` int unsigned NOT NULL DEFAULT 0,
  `ConditionValue3` int unsigned NOT NULL DEFAULT 0,
  `NegativeCondition` tinyint unsigned NOT NULL DEFAULT 0,
  `ErrorType` int unsigned NOT NULL DEFAULT 0,
  `ErrorTextId` int unsigned NOT NULL DEFAULT 0,
  `ScriptName` varchar(64) NOT NULL DEFAULT '',
  `Comment` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`SourceTypeOrReferenceId`, `SourceGroup`, `SourceEntry`, `SourceId`, `ElseGroup`,
    `ConditionTypeOrReference`, `ConditionTarget`, `ConditionValue1`, `ConditionValue2`, `ConditionValue3`)
);

-- The server adds no spells to the client's.
CREATE TABLE `spell_dbc` (`Id` int unsigned NOT NULL, PRIMARY KEY (`Id`));

CREATE TABLE `spell_area` (
  `spell` int unsigned NOT NULL DEFAULT 0,
  `area` int unsigned NOT NULL DEFAULT 0,
  `quest_start` int unsigned NOT NULL DEFAULT 0,
  `quest_end` int unsigned NOT NULL DEFAULT 0,
  `aura_spell` int NOT NULL DEFAULT 0,
  `racemask` int unsigned NOT NULL DEFAULT 0,
  `gender` tinyint unsigned NOT NULL DEFAULT 2,
  `flags` tinyint unsigned NOT NULL DEFAULT 3,
  `quest_start_status` int NOT NULL DEFAULT 64,
  `quest_end_status` int NOT NULL DEFAULT 11,
  PRIMARY KEY (`spell`, `area`, `quest_start`, `aura_spell`, `racemask`, `gender`)
);

CREATE TABLE `terrain_swap_defaults` (
  `MapId` int unsigned NOT NULL,
  `TerrainSwapMap` int unsigned NOT NULL,
  `Comment` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`MapId`, `TerrainSwapMap`)
);

CREATE TABLE `instance_template` (
  `map` smallint unsigned NOT NULL,
  `parent` smallint unsigned NOT NULL,
  `script` varchar(128) NOT NULL DEFAULT '',
  `allowMount` tinyint unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (`map`)
);

CREATE TABLE `game_tele` (
  `id` int unsigned NOT NULL AUTO_INCREMENT,
  `position_x` float NOT NULL DEFAULT 0,
  `position_y` float NOT NULL DEFAULT 0,
  `position_z` float NOT NULL DEFAULT 0,
  `orientation` float NOT NULL DEFAULT 0,
  `map` smallint unsigned NOT NULL DEFAULT 0,
  `name` varchar(100) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`)
);
