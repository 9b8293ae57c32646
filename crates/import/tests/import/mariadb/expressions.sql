-- A text column shows the value that an expression has, and so its type.
CREATE TABLE r (n INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(80));
INSERT INTO r (v) VALUES (1 + 2 * 3), (7 / 2), (7.5 / 2), (-7 DIV 2), (-7 % 3), (1 / 0), (0.1 + 0.2),
  (0.1e0 + 0.2e0), (1.50 * 2.0), ('3' + 1), ('3x' * '1.5'), (-(-3)), (- 2.50), (1e15), (1e-7), (.5), (5.);
INSERT INTO r (v) VALUES (1 | 2 & 6), (1 << 63), (1 << 64), (~0), (-1 & 0xFF), (5 ^ 1 + 1), (2.5 | 0),
  (0x41), (0x41 + 0), (X'4142'), (0x4C6F6E676572207468616E206569676874), (256 >> 4);
INSERT INTO r (v) VALUES (NULL = NULL), (NULL <=> NULL), (NULL AND 0), (NULL OR 1), (NULL XOR 1), (!0 + 1),
  (NOT 1 = 2), (1 IS TRUE), (NULL IS NOT FALSE), (2 BETWEEN 1 AND NULL), (0 BETWEEN 1 AND NULL),
  (1 IN (2, NULL)), (1 NOT IN (2, 3)), ((1, 2) = (1, 2)), ((1, NULL) <> (2, 2)), (1 < 2 = 1), (1 || 0), (1 && 0);
INSERT INTO r (v) VALUES ('a' = 'A '), (BINARY 'a' = 'A'), ('é' = 'E'), ('10' < '9'), ('10' < 9), ('' = 0),
  ('abc' LIKE 'A_%'), ('a%' LIKE 'a|%' ESCAPE '|'), ('aab' LIKE '%a%b'), ('ab' LIKE 'a'), (123 LIKE '1%'), ('' LIKE '%');
INSERT INTO r (v) VALUES (IF(0.4, 'y', 'n')), (IFNULL(NULL, 2)), (COALESCE(NULL, NULL, 3)), (NULLIF(1, 1)),
  (CASE 2 WHEN 1 THEN 'a' END), (CASE WHEN NULL THEN 1 ELSE 2 END), (LEAST(3, 1, 2)), (GREATEST(1, NULL));
INSERT INTO r (v) VALUES (ROUND(2.5)), (ROUND(2.5e0)), (ROUND(-1.255, 2)), (ROUND(155, -1)), (FLOOR(-1.5)),
  (CEIL(1.2)), (TRUNCATE(1.99, 1)), (ABS(-3)), (SIGN(-0.1)), (POW(2, 10)), (SQRT(16)), (MOD(7, 4)),
  (CAST(-1 AS UNSIGNED)), (CAST('12x' AS SIGNED)), (CAST(5 AS CHAR)), (CONVERT(2.6, SIGNED));
INSERT INTO r (v) VALUES (CONCAT('a', 1, 2.50)), (CONCAT('a', NULL)), (CONCAT_WS('-', 1, NULL, 'b')),
  (REPLACE('1 2 1', '1', '33')), (TRIM('  a ')), (UPPER('aé')), (LENGTH('é')), (CHAR_LENGTH('é')),
  (LEFT('abc', 2)), (RIGHT('abc', 5)), (SUBSTRING('abcdef', 2, 3)), (SUBSTR('abc', -2)), (SUBSTRING('abc', 0)),
  (SUBSTRING_INDEX('a.b.c', '.', -2)), (LOCATE('B', 'abc')), (INSTR('abc', 'z')), (FIND_IN_SET('b', 'a,b')), (DATABASE());
INSERT INTO r (v) VALUES (9223372036854775807 + 1);
INSERT INTO r (v) VALUES (CAST(1 AS UNSIGNED) - 2);
INSERT INTO r (v) VALUES (1 +);
