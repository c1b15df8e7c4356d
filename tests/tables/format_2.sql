-- A store of format 2. Never make it again.
-- The key of seat 1 is a01cd8752aab03a2.78a8af3ed025ab073f19729a93a51e54
BEGIN TRANSACTION;
CREATE TABLE cardhall_changes (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	table_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	seat INTEGER, 
	move TEXT NOT NULL, 
	name TEXT NOT NULL, 
	key_hash TEXT NOT NULL, 
	UNIQUE (table_id, number), 
	FOREIGN KEY(table_id) REFERENCES cardhall_tables (id) ON DELETE CASCADE
);
INSERT INTO "cardhall_changes" VALUES(1,'a01cd8752aab03a2',0,'join',1.79874203543470525742e+09,0,'','','abdc734be7a1d78092aeb217cac11917ab8d3dc9b140b00fd7528e3a3aa9750b');
INSERT INTO "cardhall_changes" VALUES(2,'a01cd8752aab03a2',1,'join',1.79874203545184874536e+09,1,'','','59a280dca91723dcbfe4431dc1ae63a6e2748a1947c8c0f016068f1d9bf82573');
INSERT INTO "cardhall_changes" VALUES(3,'a01cd8752aab03a2',2,'move',1.7987420355306818486e+09,0,'play 9C','','');
CREATE TABLE cardhall_creations (
	table_id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (table_id)
);
INSERT INTO "cardhall_creations" VALUES('a01cd8752aab03a2','127.0.0.1',1.79874203537946105e+09);
CREATE TABLE cardhall_format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "cardhall_format" VALUES(2);
CREATE TABLE cardhall_tables (
	id TEXT NOT NULL, 
	setup TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "cardhall_tables" VALUES('a01cd8752aab03a2','{"game":"sipa","options":{"target":10,"max_rounds":200,"combos":true,"gauge_resets":false,"aces":false},"seed":"8b57d20e249f8d683d20c645feb9b85a","move_seconds":0,"names":["",""],"bots":["",""],"invitation_hashes":["644a2390cacbb2b836388c7cc772db7e6fd9f83eaea9377f8f492296508bf820","08973b6178a2c8014671ee55794782ad397023f7f367a2fb45c83cba4aac8073"],"spectator_key_hash":"04ecbef85d94f807115bb9f69ed12ccabc38f8d771b1ad6e43ad1cbdaa1efe57"}',1.79874203539078736302e+09,1.79874203539078736302e+09);
CREATE INDEX ix_cardhall_tables_seen_at ON cardhall_tables (seen_at);
CREATE INDEX ix_cardhall_tables_created_at ON cardhall_tables (created_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('cardhall_changes',3);
COMMIT;
