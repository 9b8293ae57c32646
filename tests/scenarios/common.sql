-- Tables that both generations of servers have, cut down to the columns that the scenarios use.
CREATE TABLE creature_template (
  entry int unsigned PRIMARY KEY, name varchar(100) NOT NULL DEFAULT '',
  npcflag int unsigned NOT NULL DEFAULT 0, flags_extra int unsigned NOT NULL DEFAULT 0,
  ScriptName varchar(64) NOT NULL DEFAULT '');
CREATE TABLE creature_addon (guid int unsigned PRIMARY KEY, auras text);
CREATE TABLE quest_template (ID int unsigned PRIMARY KEY, LogTitle text);
CREATE TABLE quest_template_addon (
  ID int unsigned PRIMARY KEY, PrevQuestID int NOT NULL DEFAULT 0,
  ExclusiveGroup int NOT NULL DEFAULT 0, SpecialFlags tinyint unsigned NOT NULL DEFAULT 0);
CREATE TABLE creature_queststarter (id int unsigned, quest int unsigned, PRIMARY KEY (id, quest));
CREATE TABLE creature_questender (id int unsigned, quest int unsigned, PRIMARY KEY (id, quest));
CREATE TABLE conditions (
  SourceTypeOrReferenceId int NOT NULL DEFAULT 0, SourceGroup int unsigned NOT NULL DEFAULT 0,
  SourceEntry int NOT NULL DEFAULT 0, ElseGroup int unsigned NOT NULL DEFAULT 0,
  ConditionTypeOrReference int NOT NULL DEFAULT 0, ConditionValue1 int unsigned NOT NULL DEFAULT 0,
  ConditionValue2 int unsigned NOT NULL DEFAULT 0, NegativeCondition tinyint unsigned NOT NULL DEFAULT 0,
  PRIMARY KEY (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ElseGroup,
    ConditionTypeOrReference, ConditionValue1, ConditionValue2));
CREATE TABLE areatrigger (
  entry int unsigned PRIMARY KEY, map int unsigned NOT NULL, x float NOT NULL, y float NOT NULL,
  z float NOT NULL, radius float NOT NULL DEFAULT 0);
CREATE TABLE areatrigger_teleport (
  ID int unsigned PRIMARY KEY, Name text, target_map int unsigned NOT NULL,
  target_position_x float NOT NULL, target_position_y float NOT NULL, target_position_z float NOT NULL);
CREATE TABLE access_requirement (
  mapId int unsigned PRIMARY KEY, quest_done_A int unsigned NOT NULL DEFAULT 0,
  quest_done_H int unsigned NOT NULL DEFAULT 0);
