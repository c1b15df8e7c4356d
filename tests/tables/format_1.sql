-- A store of format 1, which every later release must open. Never make it again.
-- The key of seat 0 is c6da57f8d870838a.f0377be6e674680f5c1a1736c57647aa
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
INSERT INTO "cardhall_changes" VALUES(1,'c6da57f8d870838a',0,'join',1.79822693432233166694e+09,0,'','Zoë','e8406ea7adf959da2ba0f811ccf2d93630412610ca40d5ab5fa8c92cb64e9f51');
INSERT INTO "cardhall_changes" VALUES(2,'c6da57f8d870838a',1,'bot-move',1.79822693434612226491e+09,2,'bid 1','','');
INSERT INTO "cardhall_changes" VALUES(3,'c6da57f8d870838a',2,'join',1.79822693435999393469e+09,1,'','Guest','853d8ab4c48e1f08042b618f6d7b47e2729fe5d997b86b832e970a80c8c7c842');
INSERT INTO "cardhall_changes" VALUES(4,'c6da57f8d870838a',3,'move',1.79822693440007400512e+09,1,'bid 0','','');
INSERT INTO "cardhall_changes" VALUES(5,'c6da57f8d870838a',4,'resign',1.79822693441342687601e+09,1,'','','');
INSERT INTO "cardhall_changes" VALUES(6,'c6da57f8d870838a',5,'resume',1.79822694043660259244e+09,NULL,'','','');
INSERT INTO "cardhall_changes" VALUES(7,'c6da57f8d870838a',6,'timeout',1.7982269456614322663e+09,0,'bid 2','','');
INSERT INTO "cardhall_changes" VALUES(8,'c6da57f8d870838a',7,'bot-move',1.79822694578143239016e+09,1,'play 2D','','');
INSERT INTO "cardhall_changes" VALUES(9,'c6da57f8d870838a',8,'bot-move',1.79822694579853296272e+09,2,'play AD','','');
CREATE TABLE cardhall_format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "cardhall_format" VALUES(1);
CREATE TABLE cardhall_tables (
	id TEXT NOT NULL, 
	setup TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "cardhall_tables" VALUES('c6da57f8d870838a','{"game":"syncd","options":{"target":12,"max_rounds":200},"seed":"bc1ca9fd2eb2ac52aacd388f521a8eb7","move_seconds":5,"names":["Zoë","","house:random"],"bots":["","","random"],"invitation_hashes":["2cdfac2356d4a51d4e91135b4931e5d78d3fab6e28e9063d0f9fe9cee864db4a","0104f76b8241dcd31f2601ab89b4d4104bbf6f0c9afbb684dc8c35fc53fec043",""],"spectator_key_hash":"40ad5a29cd3eb6a23064c6799a6a2144ee96c715a97ef3349fad42470af4260c"}',1.79822693426785373688e+09,1.79822693426785373688e+09);
CREATE INDEX ix_cardhall_tables_seen_at ON cardhall_tables (seen_at);
CREATE INDEX ix_cardhall_tables_created_at ON cardhall_tables (created_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('cardhall_changes',9);
COMMIT;
