CREATE TABLE `t` (
  `id` int(10) unsigned NOT NULL DEFAULT '0' COMMENT 'a key; of sorts',
  `exp unk` smallint DEFAULT -1 NOT NULL,
  `name` varchar(8) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci NULL DEFAULT NULL,
  `state` enum('RELEASED','ARCHIVED') NOT NULL DEFAULT 'RELEASED',
  `at` timestamp NULL DEFAULT NULL, size float(5,2) unsigned, big bigint unsigned, flag bit(1),
  CONSTRAINT t_pk PRIMARY KEY (`id`) USING BTREE, KEY `by_name` (`name`(4))
) ENGINE = InnoDB DEFAULT CHARSET=utf8mb4 ROW_FORMAT = Dynamic COMMENT='x';
INSERT INTO t VALUES (1, 2, 'one', 'archived', '2020-1-2', 1.005, 18446744073709551615, b'1'),
  (2, 70000, 'Two', 2, '2020-01-02 03:04:05', 1000, -1, 0), (3, 2, NULL, 'other', NULL, -1, ~1, 1);
CREATE TABLE t (id INT);
CREATE TABLE IF NOT EXISTS t (id INT);
CREATE TABLE bad (id INT, ID INT);
CREATE TABLE bad (id INT NOT NULL DEFAULT NULL);
CREATE TABLE bad (id TINYINT DEFAULT 300);
CREATE TABLE bad (id INT, PRIMARY KEY (other));

ALTER TABLE t ADD COLUMN a INT NOT NULL AFTER id, ADD b TEXT FIRST, DROP COLUMN big, DROP flag;
ALTER TABLE t ADD a INT;
ALTER TABLE t ADD COLUMN IF NOT EXISTS a INT, DROP COLUMN IF EXISTS nothing;
ALTER TABLE t DROP nothing;
ALTER TABLE t ADD (c INT DEFAULT 5, d CHAR(2) NOT NULL);
ALTER TABLE t CHANGE `exp unk` e TINYINT NOT NULL DEFAULT 0 AFTER d, MODIFY name VARCHAR(2) NOT NULL;
ALTER TABLE t CHANGE c a INT, CHANGE a c INT;
ALTER TABLE t RENAME COLUMN e TO f, ALTER COLUMN a SET DEFAULT 9;
INSERT INTO t (id) VALUES (4);
ALTER TABLE t ADD UNIQUE KEY (f);
ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, f);
ALTER TABLE t ADD PRIMARY KEY (id);
ALTER TABLE t DROP f;
INSERT INTO t (id, f) VALUES (4, 1);
CREATE INDEX by_name ON t (name);
DROP INDEX by_name ON t;
DROP INDEX by_name ON t;
CREATE UNIQUE INDEX by_size ON t (size);
INSERT INTO t (id, size) VALUES (5, 0);
ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
/*!40000 ALTER TABLE t DISABLE KEYS */;

-- As phpMyAdmin writes it: keys after the rows.
CREATE TABLE late (id INT NOT NULL, v INT);
INSERT INTO late VALUES (7, 1), (3, 2);
ALTER TABLE late ADD PRIMARY KEY (id), ADD KEY v (v);
ALTER TABLE late MODIFY id INT NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=20;
INSERT INTO late (v) VALUES (3);
DELETE FROM late WHERE id = 20;
ALTER TABLE late AUTO_INCREMENT = 1;
INSERT INTO late (v) VALUES (4);
CREATE TABLE plain (v INT) ENGINE=MyISAM;
INSERT INTO plain VALUES (5), (5), (1);
ALTER TABLE plain ADD id INT NOT NULL AUTO_INCREMENT PRIMARY KEY;
INSERT INTO plain (v) SELECT v FROM late;
INSERT INTO plain (v) VALUES (6);

CREATE TABLE copy LIKE late;
INSERT INTO copy SELECT * FROM late WHERE v > 1;
CREATE TEMPORARY TABLE picked (PRIMARY KEY (id)) SELECT id, v * 2 AS twice FROM late;
UPDATE copy JOIN picked USING (id) SET v = twice;
RENAME TABLE late TO spare, copy TO late, spare TO copy;
RENAME TABLE late TO spare, copy TO t;
ALTER TABLE copy RENAME TO kept;
TRUNCATE TABLE late;
INSERT INTO late (v) VALUES (1);
DROP TABLE IF EXISTS nothing, plain;
DROP TABLE nothing;
INSERT INTO plain VALUES (1, 1);

SET @has := (SELECT COUNT(*) FROM INFORMATION_SCHEMA.COLUMNS
  WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = 'late' AND COLUMN_NAME = 'w');
SET @sql := IF(@has = 0, 'ALTER TABLE `late` ADD `w` int NOT NULL DEFAULT ''8''', 'DO 1');
PREPARE step FROM @sql;
EXECUTE step;
EXECUTE step;
DEALLOCATE PREPARE step;
EXECUTE step;
EXECUTE IMMEDIATE CONCAT('UPDATE late SET v = ', 6 * 7);

DELIMITER //
CREATE PROCEDURE tidy()
BEGIN
  IF EXISTS (SELECT 1 FROM information_schema.columns WHERE table_name = 'late' AND column_name = 'w') THEN
    ALTER TABLE late DROP w;
  ELSEIF @has = 0 THEN
    UPDATE late SET v = CASE WHEN v > 1 THEN 0 ELSE 5 END;
    SET @has = 1;
  ELSE
    DELETE FROM late;
  END IF;
END //
DELIMITER ;
CALL tidy();
CALL tidy();
CALL tidy;
DROP PROCEDURE tidy;
CALL tidy();

CREATE TABLE shy (a INT, b INT INVISIBLE DEFAULT 4, c INT);
INSERT INTO shy VALUES (1, 2);
INSERT INTO shy (a, b) VALUES (5, 6);
INSERT INTO shy SELECT * FROM shy;
INSERT INTO shy VALUES (1, 2, 3);

DELIMITER //
CREATE PROCEDURE once()
body:BEGIN
  DECLARE c, most INT DEFAULT 1 + 1;
  DECLARE seen VARCHAR(10);
  SET c = c * 1.3;
  SELECT MAX(a) INTO most FROM shy;
  part: BEGIN
    DECLARE c INT DEFAULT 70;
    UPDATE shy SET b = c WHERE a = 1;
    IF seen IS NULL THEN LEAVE part; END IF;
    DELETE FROM shy;
  END part;
  IF most > 6 THEN LEAVE body; END IF;
  INSERT INTO shy (a, c) VALUES (most + 1, c);
  UPDATE shy SET c = shy.c + c;
END //
DELIMITER ;
CALL once();
CALL once();
CALL once();

SET @mode = @@sql_mode, sql_mode = 'ANSI';
CREATE TABLE "quoted" ("id" INT, "a ""b" TEXT, PRIMARY KEY ("id"));
INSERT INTO "quoted" VALUES (1, 'say "so"');
UPDATE "quoted" SET "a ""b" = "id" + 1 WHERE "id" = 1;
SET sql_mode = @mode;
UPDATE quoted SET `a "b` = "id";
