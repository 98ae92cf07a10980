-- Small pages and a small cache make the trees deep, and the pager spill.
PRAGMA page_size = 512; PRAGMA cache_size = 20; PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF;

CREATE TABLE depot(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE COLLATE NOCASE,
                   parent INTEGER REFERENCES depot ON DELETE SET NULL);
CREATE TABLE part(id INTEGER PRIMARY KEY, depot INT REFERENCES depot(id) ON DELETE CASCADE ON UPDATE CASCADE,
                  code TEXT COLLATE RTRIM, price REAL CHECK (price >= 0) DEFAULT 1.5, notes BLOB,
                  taxed REAL AS (price * 1.2), head TEXT AS (substr(code, 1, 3)) STORED);
CREATE TABLE stock(depot INT, part INT, amount INT, "odd ""name" ANY, PRIMARY KEY(depot, part DESC)) WITHOUT ROWID, STRICT;
CREATE TABLE log(at, what);
CREATE INDEX part_code ON part(code, price DESC);
CREATE INDEX part_cheap ON part(depot, abs(price - 9)) WHERE price < 50;
CREATE VIEW worth(depot, total) AS SELECT s.depot, sum(amount * price) FROM stock s JOIN part p ON p.id = s.part GROUP BY 1;
CREATE TRIGGER priced AFTER UPDATE OF price ON part WHEN new.price > old.price
  BEGIN INSERT INTO log VALUES (new.id, printf('%.2f to %e', old.price, new.price)); END;
CREATE TRIGGER emptied INSTEAD OF DELETE ON worth
  BEGIN UPDATE stock SET amount = 0 WHERE depot = old.depot; DELETE FROM log WHERE at = old.depot; END;

BEGIN;
CREATE TEMP TABLE n AS WITH RECURSIVE c(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM c WHERE i < 600) SELECT i FROM c;
INSERT INTO depot SELECT i, 'Depot ' || i, nullif(i / 2, 0) FROM n WHERE i <= 20;
INSERT INTO part(id, depot, code, price, notes)
  SELECT i * 7919 % 6007, i % 20 + 1, format('%x-é%05d', i * i, i), i * 37 % 1000 / 7.0, zeroblob(i % 9 * i % 1500) FROM n;
INSERT INTO stock SELECT depot, id, id % 13, code FROM part ORDER BY price;
SAVEPOINT one; DELETE FROM part WHERE id % 3 = 0; SAVEPOINT two; UPDATE part SET notes = 'x'; ROLLBACK TO one; RELEASE one;
COMMIT;
BEGIN; UPDATE stock SET amount = amount + 1; DELETE FROM depot WHERE id > 10; ROLLBACK;
ANALYZE;

-- Queries.
SELECT * FROM worth ORDER BY total DESC LIMIT 5 OFFSET 2;
SELECT d.name, count(DISTINCT p.head), group_concat(p.code, ';' ORDER BY p.price), avg(price) FILTER (WHERE price > 9)
  FROM depot d LEFT JOIN part p ON p.depot = d.id GROUP BY d.name HAVING count(*) > 1 ORDER BY 2, 1 COLLATE BINARY;
SELECT * FROM depot a FULL JOIN depot b ON a.parent = b.id + 3 NATURAL LEFT JOIN log;
SELECT * FROM stock JOIN part USING (depot) RIGHT JOIN depot ON depot.id = stock.part WHERE amount = 3 OR amount IS NULL LIMIT 50;
SELECT id FROM part WHERE code = '4-é00002' OR id IN (1, 5, 1912) OR (depot = 3 AND price < 20);
SELECT id FROM part WHERE (code, price) > ('a', 3) AND (depot, id) IN (SELECT depot, part FROM stock) AND id BETWEEN 9 AND 900;
SELECT DISTINCT depot FROM part p WHERE EXISTS (SELECT 1 FROM stock WHERE part = p.id AND amount > (SELECT 5)) AND code GLOB '1[0-9a]*';
SELECT depot FROM part UNION SELECT id FROM depot EXCEPT SELECT 4 INTERSECT SELECT amount FROM stock ORDER BY 1 DESC;
SELECT * FROM (SELECT id, code FROM part UNION ALL SELECT id, name FROM depot) WHERE id < 99 AND code LIKE '%e_o%' ESCAPE '\';
SELECT min(code), max(id), total(price) FROM part;
SELECT a.id FROM part a, part b, depot c WHERE a.price = b.price AND c.id = b.depot AND a.id < 200 AND c.parent = 2;
WITH RECURSIVE up(id, path) AS (SELECT 19, '' UNION SELECT parent, path || '/' || name FROM depot JOIN up USING (id) ORDER BY 1),
  kept AS MATERIALIZED (SELECT * FROM up) SELECT * FROM kept a, kept b WHERE a.id = b.id;
SELECT rank() OVER w, ntile(4) OVER w, lag(code, 2) OVER w, cume_dist() OVER w, nth_value(id, 3) OVER w,
  sum(price) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES),
  max(id) OVER (ORDER BY price RANGE 5 PRECEDING), group_concat(head) OVER (w GROUPS 1 PRECEDING)
  FROM part WHERE id < 900 WINDOW w AS (PARTITION BY depot ORDER BY price);
EXPLAIN SELECT CASE depot WHEN 1 THEN 'a' WHEN 2 THEN x'00ff' ELSE coalesce(NULL, code, 0x1F) END FROM part;
EXPLAIN QUERY PLAN SELECT * FROM part /* by its index */ WHERE code > :first AND price = ?2 ORDER BY code;

-- Functions.
SELECT upper(code), lower(code), length(code), hex(code), unhex('41 42', ' '), quote(code), quote(notes), quote(price),
  trim(code, '1é0'), replace(code, '0', 'zero'), instr(code, 'é'), substr(code, -4, 2), unicode(code), char(id, 8364, 65),
  round(price, 2), CAST(code AS INTEGER), CAST(' 1.5e3 ' AS REAL), CAST('0009223372036854775807' AS NUMERIC), concat_ws('-', id, code),
  format('%,d %10s %-8.3s %q %Q %w %!.20g %c %o %5.3c %#x', id * 99991, code, code, 'it''s', code, 'a"b', price * 1e200, code, id, 'é', id),
  max(id, price, 3), iif(id & 1, 1e-300, 1_000), unistr('\u00e9\0041'), typeof(randomblob(9)) FROM part WHERE id < 400;
SELECT date('2024-02-29', '+1 year', 'start of month', 'weekday 3'), strftime('%Y %j %H:%M:%f %s %W', '2001-02-03T04:05:06.789+01:00'),
  julianday('1999-12-31 23:59'), timediff('2020-03-01', '2011-12-31 01:02:03'), datetime(1e9, 'unixepoch', '-90 minutes');
CREATE TABLE doc AS SELECT json_group_array(json_object('id', id, 'code', code || char(10, 34), 'more', json_array(price, NULL))) AS j
  FROM part WHERE id < 300;
SELECT j ->> '$[2].code', j -> '$[#-1]', json_array_length(j), json_valid(jsonb(j), 8), json_pretty(j), json_type(j, '$[0]."id"'),
  json_set(j, '$[1].new.deep', 5), json_remove(j, '$[0]', '$[3].more'), json_patch('{"a":{"b":1},"c":2}', '{"a":{"b":null,"d":[1]}}'),
  json('{a: 0x1F, /* five */ b: ''\x41'', c: .5, d: [+1e3,],}'), json_error_position('[1, é') FROM doc;
SELECT fullkey, atom, path FROM doc, json_tree(j);
SELECT json_group_object(key, value) FROM json_each('{"a": 1, "b c": [2]}');

-- Changes to rows and to the schema.
UPDATE part SET price = price + 1, code = code || ' ' WHERE id % 4 = 0 RETURNING id, taxed;
UPDATE stock SET (amount, "odd ""name") = (p.id, p.code) FROM part p WHERE p.id = stock.part AND p.depot = 2;
INSERT INTO stock VALUES (2, 1912, 1, 0), (99, 1, 2, 0) ON CONFLICT (depot, part) DO UPDATE SET amount = excluded.amount + amount;
REPLACE INTO depot(name) VALUES ('DEPOT 7'), ('Spare');
UPDATE depot SET id = 77 WHERE id = 19;
DELETE FROM worth WHERE total > 9000;
CREATE TABLE copy(at, what); INSERT INTO copy SELECT * FROM log;
ALTER TABLE part ADD COLUMN weight INT DEFAULT 3 NOT NULL;
ALTER TABLE part RENAME COLUMN price TO cost;
ALTER TABLE stock RENAME TO holding;
ALTER TABLE part DROP COLUMN notes;
REINDEX; DROP INDEX part_cheap; DROP TABLE copy;
PRAGMA table_xinfo(part); PRAGMA index_list(part); PRAGMA index_xinfo(part_code); PRAGMA foreign_key_list(part);
PRAGMA foreign_key_check; PRAGMA table_list; PRAGMA function_list; PRAGMA collation_list; PRAGMA compile_options;
SELECT * FROM pragma_table_info('depot');
PRAGMA incremental_vacuum; PRAGMA integrity_check; PRAGMA optimize; VACUUM;

-- A second database, and the write-ahead log.
ATTACH ':memory:' AS other;
CREATE TABLE other.big AS SELECT i, hex(zeroblob(i)) AS t FROM n ORDER BY t DESC;
PRAGMA database_list; DETACH other;
PRAGMA journal_mode = WAL;
UPDATE part SET code = code || hex(zeroblob(id % 200));
BEGIN; DELETE FROM holding WHERE part % 2; ROLLBACK;
PRAGMA wal_checkpoint(TRUNCATE);
DELETE FROM depot WHERE id % 2 = 0;
DROP VIEW worth; DROP TRIGGER priced; DROP TABLE part; PRAGMA quick_check;
