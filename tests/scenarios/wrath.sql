-- The phasing tables of a 3.3.5 server.
CREATE TABLE creature (
  guid int unsigned PRIMARY KEY, id1 int unsigned NOT NULL, map smallint unsigned NOT NULL DEFAULT 0,
  zoneId smallint unsigned NOT NULL DEFAULT 0, areaId smallint unsigned NOT NULL DEFAULT 0,
  phaseMask int unsigned NOT NULL DEFAULT 1,
  position_x float NOT NULL DEFAULT 0, position_y float NOT NULL DEFAULT 0, position_z float NOT NULL DEFAULT 0);
CREATE TABLE spell_area (
  spell int unsigned NOT NULL, area int unsigned NOT NULL, quest_start int unsigned NOT NULL DEFAULT 0,
  quest_start_status int NOT NULL DEFAULT 64, quest_end int unsigned NOT NULL DEFAULT 0,
  quest_end_status int NOT NULL DEFAULT 11, autocast tinyint unsigned NOT NULL DEFAULT 1,
  PRIMARY KEY (spell, area, quest_start));
CREATE TABLE spell_dbc (
  ID int unsigned PRIMARY KEY, Name_Lang_enUS varchar(100), Effect_1 int unsigned NOT NULL,
  EffectAura_1 int unsigned NOT NULL, EffectMiscValue_1 int NOT NULL);
