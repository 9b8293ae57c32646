CREATE TABLE spawn (
  guid INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, id MEDIUMINT UNSIGNED NOT NULL,
  phase INT DEFAULT '0', x FLOAT NOT NULL DEFAULT 0, name VARCHAR(20) NOT NULL DEFAULT '',
  UNIQUE KEY named (id, name)
) ENGINE=InnoDB AUTO_INCREMENT=100;
CREATE TABLE template (entry INT PRIMARY KEY, flags INT UNSIGNED NOT NULL DEFAULT 0, note TEXT);

-- Comments, quotes and spellings.
SET @GUID := 10, @Other = 5;
insert spawn (`guid`, `id`, `phase`, `name`) value
  (@guid, 1, '170 - 171', 'it''s'), -- an apostrophe's no quote; nor is this an end
  -- (11, 2, 0, 'left out'),
  (@GUID+1, '2', '', "say \"a;b\"") # another; comment
  /* and; this */ , (@GUID + 2, 3, NULL, 'a\\b\n\tc\%');
/*!40000 INSERT INTO template VALUES (1, 128, 'runs') */;
/*!80016 INSERT INTO template VALUES (9, 0, 'is for MySQL 8') */;
/*M!100100 INSERT INTO template SET entry = 2, note = _utf8'joined ' 'text' */;
INSERT INTO template (entry, flags) VALUES (3, 1|2|0x80), (4, b'101'), (5, 1--1);

-- A failed statement changes nothing.
INSERT INTO template VALUES (20, 0, ''), (1, 0, '');
INSERT INTO template VALUES (21, 0, ''), (22, 0);
INSERT INTO template VALUES (23, 0, '') (24, 0, '');
INSERT INTO template (entry, entry) VALUES (25, 25);
INSERT INTO template (entry, flags) VALUES (26, NULL);
INSERT INTO template (entry, flags) VALUES (27, NULL), (28, -1);
INSERT INTO template (entry, flags) VALUES (29, nothing);
UPDATE template SET entry = entry + 1;
UPDATE template SET entry = entry + 1 ORDER BY entry DESC;
UPDATE template SET entry = entry - 1;
UPDATE template SET flags = flags - 1;
UPDATE template SET flags = flags & ~2 | 4, note = flags WHERE flags & 2;
DELETE FROM template WHERE nothing = 1;

-- Ids, and the gaps that InnoDB leaves.
INSERT INTO spawn (id) VALUES (10), (11);
INSERT INTO spawn (guid, id) VALUES (0, 12), (50, 13), (NULL, 14);
INSERT INTO spawn (id) VALUES (15), (10);
INSERT IGNORE INTO spawn (id) VALUES (10), (16), (11), (17);
INSERT INTO spawn (id) SELECT entry + 100 FROM template;
INSERT INTO spawn (guid, id) VALUES (NULL, 18), (200, 19), (NULL, 20), (NULL, 21);
INSERT INTO spawn (id, phase) VALUES (22, LAST_INSERT_ID());
SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO';
INSERT INTO spawn (guid, id) VALUES (0, 23);
SET SQL_MODE=@OLD_SQL_MODE;
INSERT INTO spawn () VALUES ();
REPLACE INTO spawn (guid, id, name) VALUES (10, 2, 'SAY "A;B" ');
INSERT INTO spawn (guid, id) VALUES (12, 0), (13, 24) ON DUPLICATE KEY UPDATE phase = VALUES(guid), x = phase / 8;

-- Joins and subqueries.
UPDATE spawn AS s INNER JOIN template t ON t.entry = s.id SET s.phase = t.flags, t.note = 'used';
UPDATE spawn A, template B SET A.guid = B.entry + 1000 WHERE B.entry + 100 = A.id;
UPDATE spawn s JOIN (SELECT id % 2 AS odd, COUNT(*) n FROM spawn GROUP BY odd HAVING n > 1) g ON g.odd = s.id % 2 SET s.x = g.n;
UPDATE spawn JOIN (SELECT 2 AS id, 7 AS v UNION ALL SELECT 3, 8 UNION SELECT 3, 8) u USING (id) SET phase = v;
UPDATE spawn SET phase = (SELECT entry FROM template);
UPDATE spawn s JOIN spawn t ON t.guid = s.guid SET phase = 1;
DELETE s FROM spawn s LEFT JOIN template t ON t.entry = s.id WHERE t.entry IS NULL AND s.guid BETWEEN 100 AND 104;
DELETE FROM s USING template t RIGHT JOIN spawn s ON t.entry = s.id WHERE t.entry = 3;
DELETE spawn.*, template.* FROM spawn, template WHERE id = entry + 100 AND entry = 27;
SET @n = 300;
INSERT INTO spawn (guid, id, name) SELECT (SELECT @n:=@n+1), entry, 'copy' FROM template LIMIT 1, 2;
UPDATE spawn SET phase = (@n := @n + 1) WHERE id > 20 ORDER BY guid DESC LIMIT 3;
INSERT IGNORE INTO template (entry) (SELECT DISTINCT id FROM spawn WHERE id < 20);
SELECT MAX(guid), MIN(guid) INTO @high, @low FROM spawn;
UPDATE template SET flags = @high - @low, note = DEFAULT WHERE entry = '1';

-- No literal equals a FLOAT that it cannot hold exactly.
UPDATE spawn SET x = -4850.44 WHERE guid = 10;
DELETE FROM spawn WHERE x = -4850.44;

START TRANSACTION;
DELETE FROM template;
ROLLBACK;
BEGIN;
DELETE FROM template WHERE entry > 10;
COMMIT;
UPDATE template SET flags = 1 WHERE entry = 2;

SET sql_mode = 'STRICT_TRANS_TABLES';
INSERT INTO spawn (guid, id, phase) VALUES (500, 50, '');
INSERT INTO spawn (guid, id, phase) VALUES (500, 50, '170 - 171');
INSERT INTO spawn (guid, id) VALUES (500, -1);
INSERT INTO spawn (guid) VALUES (500);
INSERT INTO spawn (guid, id, name) VALUES (500, 50, 'far too long for its column');
INSERT INTO spawn (guid, id, phase, name) VALUES (500, 50, '1.5', 'fits                        ');
INSERT INTO spawn (guid, id, phase) VALUES (501, 51, '7 '), (502, 52, 2.5);
INSERT IGNORE INTO spawn (guid, id, phase) VALUES (503, 53, 'x');
UPDATE spawn SET id = NULL WHERE guid = 500;
UPDATE spawn SET phase = 1 WHERE name = 0;
DELETE FROM spawn WHERE name = 5;
