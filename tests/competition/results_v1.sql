-- A record as release 0.1 wrote it. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE boards (key BLOB PRIMARY KEY, game TEXT, game_text TEXT, level_text TEXT, parameters TEXT);
INSERT INTO "boards" VALUES(X'7002CD6C478223F972A59ACB916F7ED6','walk','BasicGame
    SpriteSet
        door > Door
        coin > Resource
        moth > RandomNPC
        avatar > MovingAvatar
    LevelMapping
        d > door
        c > coin
        m > moth
        A > avatar
    InteractionSet
        avatar wall > stepBack
        moth wall > stepBack
        coin avatar > killSprite scoreChange=5
        door avatar > killSprite
    TerminationSet
        SpriteCounter stype=door win=True
','wwwwwww
wAc d w
wwwwwww
w  m  w
w     w
wwwwwww
','{}');
INSERT INTO "boards" VALUES(X'CD38396111ECA86BB10902A2A3C8A58C','race','BasicGame no_players=2
    SpriteSet
        near > Door
        far > Door
        avatar > MovingAvatar
            first >
            second >
    LevelMapping
        n > near
        f > far
        A > first
        B > second
    InteractionSet
        avatar wall > stepBack
        near first > killSprite
        far second > killSprite
    TerminationSet
        SpriteCounter stype=near win=True,False
        SpriteCounter stype=far win=False,True
','wwwwwww
wA n  w
wwwwwww
wB  f w
wwwwwww
','{}');
CREATE TABLE episodes (key BLOB PRIMARY KEY, board BLOB, seed INTEGER, max_ticks INTEGER, ticks INTEGER);
INSERT INTO "episodes" VALUES(X'DA4569860F4CA8CA9C89C0994D37B8B3',X'7002CD6C478223F972A59ACB916F7ED6',7874213161757883316,9,0);
INSERT INTO "episodes" VALUES(X'C603BE56097147DD05C62EDAE56AE239',X'CD38396111ECA86BB10902A2A3C8A58C',4562149104292258046,9,2);
INSERT INTO "episodes" VALUES(X'35E5AE4166109E1FF4DE51396238EE92',X'CD38396111ECA86BB10902A2A3C8A58C',4562149104292258046,9,3);
INSERT INTO "episodes" VALUES(X'88626D025B9254C76F411D8848E3085F',X'7002CD6C478223F972A59ACB916F7ED6',7874213161757883316,9,3);
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "facts" VALUES('seed','250643503420550860666075153687568492099');
INSERT INTO "facts" VALUES('event','{"name": "cup", "rules": {"clocks": {"construct_ms": 1000.0, "act_ms": 40.0, "grace_ms": 10.0, "result_ms": 100.0, "advances": null, "enforced": true}, "limits": {"load_seconds": 120.0, "practice_seconds": 5.0, "sleep_ms": 1000.0, "memory_mb": 2048, "scratch_mb": 128, "log_kb": 16}, "max_ticks": 9, "forward_model": true}, "is_final": true, "entries": {"ada": "confined", "broken": "confined"}, "phases": [{"name": "training", "secret": false, "games": ["walk"]}, {"name": "test", "secret": true, "games": ["test game 1"]}]}');
CREATE TABLE schedule (
    episode INTEGER PRIMARY KEY, phase TEXT, game TEXT, level TEXT, repetition INTEGER, key BLOB
);
INSERT INTO "schedule" VALUES(1,'training','walk','0',0,X'88626D025B9254C76F411D8848E3085F');
INSERT INTO "schedule" VALUES(2,'training','walk','0',0,X'DA4569860F4CA8CA9C89C0994D37B8B3');
INSERT INTO "schedule" VALUES(3,'test','test game 1','0',0,X'C603BE56097147DD05C62EDAE56AE239');
INSERT INTO "schedule" VALUES(4,'test','test game 1','0',0,X'35E5AE4166109E1FF4DE51396238EE92');
CREATE TABLE seats (
    key BLOB REFERENCES episodes ON DELETE CASCADE, seat INTEGER, controller TEXT, outcome TEXT, score REAL,
    late_ticks INTEGER, thinking_ms REAL, slowest_ms REAL, offence TEXT, reason TEXT, actions BLOB, log TEXT,
    PRIMARY KEY (key, seat)
);
INSERT INTO "seats" VALUES(X'DA4569860F4CA8CA9C89C0994D37B8B3',0,'broken','DISQUALIFIED',-1000.0,0,0.0,0.0,'did not load','The controller broken could not be imported: broken.py, line 1: SyntaxError: invalid syntax',X'','');
INSERT INTO "seats" VALUES(X'C603BE56097147DD05C62EDAE56AE239',0,'ada','WIN',1.0,0,1.05357000000000158856e-01,7.0265000000000132907e-02,'','',X'0404','thinking
thinking
');
INSERT INTO "seats" VALUES(X'C603BE56097147DD05C62EDAE56AE239',1,'broken','DISQUALIFIED',-1000.0,0,0.0,0.0,'did not load','The controller broken could not be imported: broken.py, line 1: SyntaxError: invalid syntax',X'0600','');
INSERT INTO "seats" VALUES(X'35E5AE4166109E1FF4DE51396238EE92',0,'broken','DISQUALIFIED',-1000.0,0,0.0,0.0,'did not load','The controller broken could not be imported: broken.py, line 1: SyntaxError: invalid syntax',X'060000','');
INSERT INTO "seats" VALUES(X'35E5AE4166109E1FF4DE51396238EE92',1,'ada','WIN',1.0,0,1.34479999999999544346e-01,7.63639999999999874447e-02,'','',X'040404','thinking
thinking
thinking
');
INSERT INTO "seats" VALUES(X'88626D025B9254C76F411D8848E3085F',0,'ada','WIN',5.0,0,1.99547999999999892128e-01,1.13339000000000064694e-01,'','',X'040404','thinking
thinking
thinking
');
COMMIT;
PRAGMA application_id = 1196836673;
PRAGMA user_version = 1;
