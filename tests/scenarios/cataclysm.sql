-- The phasing tables of a 4.3.4 server.
CREATE TABLE creature (
  guid int unsigned PRIMARY KEY, id int unsigned NOT NULL, map smallint unsigned NOT NULL DEFAULT 0,
  zoneId smallint unsigned NOT NULL DEFAULT 0, areaId smallint unsigned NOT NULL DEFAULT 0,
  PhaseId int NOT NULL DEFAULT 169, PhaseGroup int NOT NULL DEFAULT 0,
  position_x float NOT NULL DEFAULT 0, position_y float NOT NULL DEFAULT 0, position_z float NOT NULL DEFAULT 0);
CREATE TABLE phase_area (AreaId int unsigned, PhaseId int unsigned, PRIMARY KEY (AreaId, PhaseId));
CREATE TABLE phase_x_phase_group (ID int unsigned PRIMARY KEY, PhaseID int unsigned, PhaseGroupID int unsigned);
CREATE TABLE spell_area (
  spell int unsigned NOT NULL, area int unsigned NOT NULL, quest_start int unsigned NOT NULL DEFAULT 0,
  quest_start_status int NOT NULL DEFAULT 64, quest_end int unsigned NOT NULL DEFAULT 0,
  quest_end_status int NOT NULL DEFAULT 11, flags tinyint unsigned NOT NULL DEFAULT 3,
  PRIMARY KEY (spell, area, quest_start));
CREATE TABLE spelleffect_dbc (
  Id int unsigned PRIMARY KEY, SpellID int unsigned NOT NULL, Effect int unsigned NOT NULL,
  EffectAura int unsigned NOT NULL, EffectBasePoints int NOT NULL,
  EffectMiscValue int NOT NULL, EffectMiscValueB int NOT NULL);
