-- A store of format 3. Never make it again.
-- The key of seat 1 is 0d6c6458c80aef78.051a9d0537b1e3db178af55b3acdb0b7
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
	player TEXT DEFAULT '' NOT NULL, 
	downtime DOUBLE DEFAULT '0' NOT NULL, 
	acting INTEGER, 
	UNIQUE (table_id, number), 
	FOREIGN KEY(table_id) REFERENCES cardhall_tables (id) ON DELETE CASCADE
);
INSERT INTO "cardhall_changes" VALUES(1,'0f49e3910b57306d',0,'join',1.7987538080272686481e+09,0,'','North','991a0aa408fc8f2a794820b912d0d5e7ba2d012667982dff1ba85548642365fa','n',0.0,0);
INSERT INTO "cardhall_changes" VALUES(2,'0f49e3910b57306d',1,'join',1.79875380803352427488e+09,1,'','Zoë','402d34f14a34bf2289030420352c7ec770db9da88ff7d8908f9180edd4a3eba0','s',0.0,1);
INSERT INTO "cardhall_changes" VALUES(3,'0f49e3910b57306d',2,'hint',1.79875380811515259748e+09,0,'','','','',0.0,1);
INSERT INTO "cardhall_changes" VALUES(4,'0f49e3910b57306d',3,'move',1.79875380811916923519e+09,0,'play KC','','','',0.0,2);
INSERT INTO "cardhall_changes" VALUES(5,'0f49e3910b57306d',4,'reinvite',1.79875380812220978738e+09,1,'','','72dbccaeccabf9b2c9bb7eefed14c5f05674e194aeb3ff0bb65c41b010b29269','',0.0,2);
INSERT INTO "cardhall_changes" VALUES(6,'0f49e3910b57306d',5,'join',1.79875380812632036211e+09,1,'','Zoë','b671cde784199f2a02ac5e02299cbbb28c104882df961aa442bb3888cde263cf','s',0.0,2);
INSERT INTO "cardhall_changes" VALUES(7,'0f49e3910b57306d',6,'resign',1.79875380813483262058e+09,1,'','','','',0.0,0);
INSERT INTO "cardhall_changes" VALUES(8,'0f49e3910b57306d',7,'rematch',1.79875380815312337868e+09,0,'0d6c6458c80aef78','','','',0.0,0);
INSERT INTO "cardhall_changes" VALUES(9,'0d6c6458c80aef78',0,'join',1.79875380817239856725e+09,1,'','North','cb254e8beb0bc3943c6b52a0c759bb5d09d26e159761a8165207de3ec5be2e5d','n',0.0,0);
INSERT INTO "cardhall_changes" VALUES(10,'0f49e3910b57306d',8,'rematch',1.79875380817947435382e+09,1,'0d6c6458c80aef78','','','',0.0,0);
INSERT INTO "cardhall_changes" VALUES(11,'0d6c6458c80aef78',1,'join',1.79875380818225693701e+09,0,'','Zoë','0478f704d9ea4a61522b00db90ce5c3bbf2d6f28678f806b07a39b8a9159cb8b','s',0.0,1);
INSERT INTO "cardhall_changes" VALUES(12,'0d6c6458c80aef78',2,'move',1.79875380818735814097e+09,0,'play 9C','','','',0.0,2);
INSERT INTO "cardhall_changes" VALUES(13,'f5acb55d9173fb1f',0,'join',1.79875380820787191394e+09,0,'','West','3253dbc2b7ee36153f1f504b772c08822a74a575114bc1fb76f519519427a4a6','w',0.0,0);
CREATE TABLE cardhall_creations (
	table_id TEXT NOT NULL, 
	address TEXT NOT NULL, 
	at DOUBLE NOT NULL, 
	PRIMARY KEY (table_id)
);
CREATE TABLE cardhall_format (
	version INTEGER NOT NULL, 
	PRIMARY KEY (version)
);
INSERT INTO "cardhall_format" VALUES(3);
CREATE TABLE cardhall_last_result (
	number BIGINT NOT NULL
);
INSERT INTO "cardhall_last_result" VALUES(1798753808136838);
CREATE TABLE cardhall_notices (
	serial INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	table_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	at DOUBLE NOT NULL
);
INSERT INTO "cardhall_notices" VALUES(1,'result',-1,1798753808.13869);
CREATE TABLE cardhall_players (
	table_id TEXT NOT NULL, 
	player TEXT NOT NULL, 
	status TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (table_id, player), 
	FOREIGN KEY(table_id) REFERENCES cardhall_tables (id) ON DELETE CASCADE
);
INSERT INTO "cardhall_players" VALUES('0f49e3910b57306d','n','finished',1798753807.9998);
INSERT INTO "cardhall_players" VALUES('0f49e3910b57306d','s','finished',1798753807.9998);
INSERT INTO "cardhall_players" VALUES('0d6c6458c80aef78','n','playing',1798753808.1477);
INSERT INTO "cardhall_players" VALUES('0d6c6458c80aef78','s','playing',1798753808.1477);
INSERT INTO "cardhall_players" VALUES('f5acb55d9173fb1f','w','waiting',1798753808.1985);
CREATE TABLE cardhall_results (
	number BIGINT NOT NULL, 
	table_id TEXT NOT NULL, 
	result BLOB NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (table_id), 
	FOREIGN KEY(table_id) REFERENCES cardhall_tables (id) ON DELETE CASCADE
);
INSERT INTO "cardhall_results" VALUES(1798753808136838,'0f49e3910b57306d',X'0A103066343965333931306235373330366412150A054E6F727468180132016E400150015880BAB70312140A045A6FC3AB180120013201735880BAB70360011A7508011204736970611802222066363565326165373732633835396136643635656334616161373265636430302A0E080A10C8018001018801009001003A0B08001207706C6179204B4342054E6F72746842045A6FC3AB62180A020000120201021A0E0801120872657369676E65641801A2010201002218323032362D31322D33315432313A35303A30382E3133345A');
CREATE TABLE cardhall_streams (
	table_id TEXT NOT NULL, 
	seat INTEGER NOT NULL, 
	worker TEXT NOT NULL, 
	PRIMARY KEY (table_id, seat, worker), 
	FOREIGN KEY(worker) REFERENCES cardhall_workers (id) ON DELETE CASCADE
);
CREATE TABLE cardhall_tables (
	id TEXT NOT NULL, 
	setup TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	status TEXT, 
	due_at DOUBLE, 
	open_pool TEXT, 
	listed BLOB, 
	PRIMARY KEY (id)
);
INSERT INTO "cardhall_tables" VALUES('0f49e3910b57306d','{"game":"sipa","options":{"target":10,"max_rounds":200,"combos":true,"gauge_resets":false,"aces":false},"seed":"f65e2ae772c859a6d65ec4aaa72ecd00","move_seconds":3600,"names":["North",""],"bots":["",""],"invitation_hashes":["9741bb0f805264b15b0c8128e37b59b539673171ea8d4e36a7461a43c7a2b815","1a99ca44c442c6519a86e483d026fc4714998794e63ae1a4aca29e37f2d29ab9"],"spectator_key_hash":"f87ae8d59be50ff0fb53cf54c39be28ec7689d12e4fab1ab8140b71b5a38c5cc","is_lenient":false,"hints":true,"bank_seconds":7200,"timeouts_allowed":3,"players":["n","s"],"host_key_hash":"b5894653c064e35e55ba614cd23af7ff6ca4bc197a33987e6db805d5942f8534","pool":""}',1798753807.9998,1.79875380813483262058e+09,'finished',NULL,NULL,X'1204736970611A0E080A10C801800101880100900100220866696E69736865642A170A054E6F727468180132016E400150015880BAB70368012A160A045A6FC3AB180120013201735880BAB703600168013A020000');
INSERT INTO "cardhall_tables" VALUES('0d6c6458c80aef78','{"game":"sipa","options":{"target":10,"max_rounds":200,"combos":true,"gauge_resets":false,"aces":false},"seed":"c7db95f1575fdd4de00d768d902c6368","move_seconds":3600,"names":["Zoë","North"],"bots":["",""],"invitation_hashes":["",""],"spectator_key_hash":"","is_lenient":false,"hints":true,"bank_seconds":7200,"timeouts_allowed":3,"players":["s","n"],"host_key_hash":"","pool":""}',1798753808.1477,1.79875380814773154253e+09,'playing',1.79876460818735814089e+09,NULL,X'1204736970611A0E080A10C8018001018801009001002207706C6179696E672A120A045A6FC3AB180132017340015880BAB7032A110A054E6F727468180132016E5880BAB7033201013A020000');
INSERT INTO "cardhall_tables" VALUES('f5acb55d9173fb1f','{"game":"syncd","options":{"target":30,"max_rounds":200},"seed":"6472a5725e9df73c68731bbbeae01a42","move_seconds":0,"names":["","",""],"bots":["","",""],"invitation_hashes":["","",""],"spectator_key_hash":"","is_lenient":false,"hints":false,"bank_seconds":0,"timeouts_allowed":3,"players":[],"host_key_hash":"","pool":"db47218c4a868c121b8951a74e0e5b12efea9d2c8cc0e136320888ffe5e0798c"}',1798753808.1985,1.79875380819850301744e+09,'waiting',NULL,'db47218c4a868c121b8951a74e0e5b12efea9d2c8cc0e136320888ffe5e0798c',X'120573796E63641A05081E10C801220777616974696E672A0B0A045765737418013201772A002A003A03000000');
CREATE TABLE cardhall_tickets (
	ticket TEXT NOT NULL, 
	table_id TEXT NOT NULL, 
	PRIMARY KEY (ticket), 
	FOREIGN KEY(table_id) REFERENCES cardhall_tables (id) ON DELETE CASCADE
);
INSERT INTO "cardhall_tickets" VALUES('51bc27323d086dcdc172a6f6ab93ff0e0656e9566f27a304b528b370420a5bea','f5acb55d9173fb1f');
CREATE TABLE cardhall_uptime (
	alive_at DOUBLE NOT NULL, 
	downtime DOUBLE NOT NULL
);
INSERT INTO "cardhall_uptime" VALUES(1.79875380800687479972e+09,0.0);
CREATE TABLE cardhall_workers (
	id TEXT NOT NULL, 
	alive_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX ix_cardhall_tables_due_at ON cardhall_tables (due_at);
CREATE UNIQUE INDEX ix_cardhall_tables_open_pool ON cardhall_tables (open_pool);
CREATE INDEX ix_cardhall_tables_newest_by_status ON cardhall_tables (status, created_at, id);
CREATE INDEX ix_cardhall_tables_seen_at ON cardhall_tables (seen_at);
CREATE INDEX ix_cardhall_tables_newest ON cardhall_tables (created_at, id);
CREATE INDEX ix_cardhall_players_newest ON cardhall_players (player, created_at, table_id);
CREATE INDEX ix_cardhall_players_newest_by_status ON cardhall_players (player, status, created_at, table_id);
CREATE INDEX ix_cardhall_tickets_table_id ON cardhall_tickets (table_id);
CREATE INDEX ix_cardhall_streams_worker ON cardhall_streams (worker);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('cardhall_changes',13);
INSERT INTO "sqlite_sequence" VALUES('cardhall_notices',1);
COMMIT;
