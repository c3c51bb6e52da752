-- A database of schema version 1. The first game's tokens are sample-A and sample-B.
PRAGMA application_id = 1212960065;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE bests (puzzle TEXT PRIMARY KEY, moves INTEGER NOT NULL);
INSERT INTO "bests" VALUES('1_transfer_8_steps_ooeeee-eeeoee-eeeeee-eeeeoe-eeeeee-eeeeee_eoeeee-eeeoee-eeeeee-eeeeoe-eeeeoe-eeeeee',1);
CREATE TABLE games (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            version INTEGER NOT NULL,
            moves_itself INTEGER NOT NULL,
            state TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'5952d8d0fdbe0e7230a09b15',0,0,'{"created": 1798167980.4479504, "rules": "halma8", "players": {"A": {"kind": "human", "level": null, "name": "", "token_hash": "1cb405196d53c2e0436ec8dfa777da29f4bbe272664e8da0112b859c067b0d0e", "resigned": false}, "B": {"kind": "friend", "level": null, "name": "", "token_hash": "825b7f54270f6a4e42fdfa94e0a6fc12ece94a7834ab355f409f172971fb4db5", "resigned": false}}, "start": "AAAA4/AAA5/AA6/A7/7B/6BB/5BBB/4BBBB A 1", "position": "AA1A4/AAA5/AAA5/A7/7B/6BB/5BBB/4BBBB B 1", "moves": "c1-c3", "movers": "A", "ending": null, "undo": null, "rematch": null}');
INSERT INTO "games" VALUES(2,'757efca50a1454a13bf5a4e3',0,0,'{"created": 1798167980.4571717, "rules": "halma8", "players": {"A": {"kind": "human", "level": null, "name": "", "token_hash": "", "resigned": false}, "B": {"kind": "human", "level": null, "name": "", "token_hash": "", "resigned": false}}, "start": "AAAA4/AAA5/AA6/A7/7B/6BB/5BBB/4BBBB A 1", "position": "A1AA4/AA6/AA1A4/A7/5B1B/6AB/5BBB/4BBBB B 2", "moves": "b1-d3 g6-f5 c2-e4-g6", "movers": "ABA", "ending": {"winners": "A", "reason": "yard", "explanation": "Red''s target is full, with 1 of its own counters in it. Other counters that stand in a target count as filling it, so that nobody can spoil the game by staying at home."}, "undo": null, "rematch": null}');
CREATE TABLE records (id TEXT PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE, text TEXT NOT NULL);
INSERT INTO "records" VALUES('757efca50a1454a13bf5a4e3','[HalmaFormat "1"]
[Rules "halma8"]

1. b1-d3 {a comment} g6-f5
2. c2-e4-g6
');
CREATE INDEX games_that_move_themselves ON games (number) WHERE moves_itself;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',2);
COMMIT;
