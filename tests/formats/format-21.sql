PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2027-01-01 11:08:46.735591+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2027-01-01 11:08:46.743604+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2027-01-01 11:08:46.748851+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2027-01-01 11:08:46.751094+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2027-01-01 11:08:46.758090+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2027-01-01 11:08:46.773027+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2027-01-01 11:08:46.774238+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2027-01-01 11:08:46.775320+00:00');
INSERT INTO _sqlite_migrations VALUES(9,'banyan','m009_environment','2027-01-01 11:08:46.791050+00:00');
INSERT INTO _sqlite_migrations VALUES(10,'banyan','m010_sharing','2027-01-01 11:08:46.805027+00:00');
INSERT INTO _sqlite_migrations VALUES(11,'banyan','m011_spending','2027-01-01 11:08:46.823658+00:00');
INSERT INTO _sqlite_migrations VALUES(12,'banyan','m012_stage_terms','2027-01-01 11:08:46.830088+00:00');
INSERT INTO _sqlite_migrations VALUES(13,'banyan','m013_proof','2027-01-01 11:08:46.860794+00:00');
INSERT INTO _sqlite_migrations VALUES(14,'banyan','m014_cached_weight','2027-01-01 11:08:46.864450+00:00');
INSERT INTO _sqlite_migrations VALUES(15,'banyan','m015_spellings','2027-01-01 11:08:46.865181+00:00');
INSERT INTO _sqlite_migrations VALUES(16,'banyan','m016_one_box','2027-01-01 11:08:46.877614+00:00');
INSERT INTO _sqlite_migrations VALUES(17,'banyan','m017_languages','2027-01-01 11:08:46.878379+00:00');
INSERT INTO _sqlite_migrations VALUES(18,'banyan','m018_named_turns','2027-01-01 11:08:46.879013+00:00');
INSERT INTO _sqlite_migrations VALUES(19,'banyan','m019_standing_work','2027-01-01 11:08:46.882041+00:00');
INSERT INTO _sqlite_migrations VALUES(20,'banyan','m020_machines','2027-01-01 11:08:46.885746+00:00');
INSERT INTO _sqlite_migrations VALUES(21,'banyan','m021_daily_raises','2027-01-01 11:08:46.887854+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO texts VALUES(1,X'89748599bf104b32780b40346f1ea2a1ed6be46e414acb217b23b306e5be0e7b',replace('# The goal\nReview the uncommitted changes\n\n# The project''s files of rules\nIt has none.\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Correctness, project standards, past lessons\n- correctness: Logic that gives a wrong result: boundaries, empty and missing values, order, state, and errors that are swallowed. Follow\nthe callers of whatever changed.\n- standards: Departures from the project''s own written rules or from what the neighbouring code plainly does.\nLeave to a linter what it would find. Name the rule or the precedent. Do not bring rules of your own.\n- lessons: Where the change goes against a note or rule from the user''s memory, if you were given any. Quote it.\n','\n',char(10)));
INSERT INTO texts VALUES(2,X'9be5be8d72fae1878fc3004363705c0a7c1910e8da914b8e65e8e38b45593710','{"memories": [{"id": "7b9ee2d7-3f1e-44d2-99aa-3926485f7bed", "version": 1, "passage": [0, 31]}], "opens": "full", "told": [], "shared": 309}');
INSERT INTO texts VALUES(3,X'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','');
INSERT INTO texts VALUES(4,X'64c47e12f988ce5c99a9fc6e4d87b857e878f5024e3f16a11d6be5ed477a78c3','{"calls": [{"id": "call_1", "name": "report", "arguments": "{\"findings\": [{\"file\": \"total.py\", \"quote\": \"return sum(rows[1:])\", \"title\": \"The first row is skipped\", \"line\": 2, \"severity\": \"high\", \"confidence\": 0.6, \"evidence\": \"It shows when: the first row is skipped.\"}]}"}], "sent": {"parts": {"instructions": 316, "tools": 1555, "messages": 296, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[1, 373]], "exact": false, "uncorrected": 2244, "window": 128000, "assumed": true, "digest": "2549eadeaa563b04"}}');
INSERT INTO texts VALUES(5,X'43740fbd21ed7ea2e926355704eca11fd6b47082e6c31bb625ac65f3cd728e8c','handing in its report');
INSERT INTO texts VALUES(6,X'645c4c9bd1e10f7dff4bc37263eb65fef09e174694e16cf6405d97e1322d58bc','{"key": "2.0"}');
INSERT INTO texts VALUES(7,X'e2c48c7c161a9b39be9cef5f24fb8a4155377a0c3e445ea8e0c7bbaf940d2730','Do talk.');
INSERT INTO texts VALUES(8,X'78ed1035afa15b2a634bb13ea7120efdbb029e6ff87b2a67b71c4441d1c11867','{"memories": [{"id": "7b9ee2d7-3f1e-44d2-99aa-3926485f7bed", "version": 1, "passage": [0, 31]}], "message": 1, "opens": "conversation", "said": "say", "images": [], "attachments": []}');
INSERT INTO texts VALUES(9,X'1e59f968e4cf921181be104348303357db3637f2c1a80cf6b1bc6e84bb958941','Let me see.');
INSERT INTO texts VALUES(10,X'28297a853b4dab95829a4470d752fcbcaefa03035d7ccb1cd5ec68d58b2a717c','{"calls": [{"id": "call_2", "name": "write_file", "arguments": "{\"path\": \"talk.txt\", \"content\": \"Talk\"}"}], "sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[4, 87]], "exact": false, "uncorrected": 4192, "window": 128000, "assumed": true, "digest": "d0b47e29a8e5ee6c"}}');
INSERT INTO texts VALUES(11,X'f34f6f7f603027fb670c2e8df88aa2108090448e7a4c38661636cf1badcea790','writing talk.txt');
INSERT INTO texts VALUES(12,X'c6769bf9ef781897b56e3492fb26a648d3946f0d033345cdb713d1b75c345bab','{"key": "5.0"}');
INSERT INTO texts VALUES(13,X'cb64fe814de8ef241d9c0793b81c02e2e3bee17cdcf6880cee82a3255f38626a','Wrote talk.txt.');
INSERT INTO texts VALUES(14,X'297983db463c467340bc4544efba55421b49528d2604ee1c2df0c5cc990bad49','{"before": "f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49", "saw": {"talk.txt": "449f5a775762cdc5"}, "key": "5.0", "tool": "write_file", "call_id": "call_2", "plain": true, "changed": ["talk.txt"]}');
INSERT INTO texts VALUES(15,X'0f761828df68d12b0d79b4f5514dda7a478a6f6d6bb04b9fe0dd81567df05f70','It adds things up.');
INSERT INTO texts VALUES(16,X'5b5b16172a1794b19d2d1ae1bc1a032d5a82d1ee204f5bc06e896d3fa0790ace','{"sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 42, "results": 13}, "messages": 3, "largest": [[4, 87], [5, 42], [7, 13]], "exact": false, "uncorrected": 4247, "window": 128000, "assumed": true, "digest": "c5d9de5afb3ea18e"}}');
INSERT INTO texts VALUES(17,X'f9437f5dd6b7be3e6a70fa7aac7e0c3e4371340939540c834615ede2c3d3776c',replace('# Your task: Greet\nDo greet.\n\n# It is one part of\n- Greet the reader\n\n# You may change\nAny file.\n\n# Checks that must pass\n- test -f hello.txt\n\n# How the checks stood before any work\n<data-f2944f5f>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n“test -f hello.txt” fails in 0.0 s, with exit code 1.\n</data-f2944f5f>','\n',char(10)));
INSERT INTO texts VALUES(18,X'5ffc89d5e8f31ec5f9e612afbe5f8dfe7dcf8ac5efd513528271f35685ec5d0b','{"memories": [{"id": "7b9ee2d7-3f1e-44d2-99aa-3926485f7bed", "version": 1, "passage": [0, 31]}], "opens": "full", "told": ["environment"]}');
INSERT INTO texts VALUES(19,X'4f9e309030e887892fdf0de3b35adbdea677700be078136fdbf62c9d10f03208','{"calls": [{"id": "call_3", "name": "ask", "arguments": "{\"question\": \"Which greeting?\", \"recommendation\": \"Hello\"}"}], "sent": {"parts": {"instructions": 683, "tools": 4020, "messages": 116, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[9, 193]], "exact": false, "uncorrected": 4896, "window": 100000, "assumed": false, "digest": "0ff5220faa0d671c"}}');
INSERT INTO texts VALUES(20,X'186205a679ce196406b63acf7050a3aa9f1ff3ed29475c00c56978c479581f16','asking a question');
INSERT INTO texts VALUES(21,X'896637935ec5e12663b17a8f8ba8f5ab3f4d3e259c354378e3dac8c9448ea509','{"key": "10.0", "topic": "fcf5370a8668a2e0"}');
INSERT INTO texts VALUES(22,X'f758678abe921bc3c5034e7b134cd5792dcc54e2cc2f6e22ee17b3305ced448e','Which greeting?');
INSERT INTO texts VALUES(23,X'185f8db32271fe25f561a6fc938b2e264306ec304eda518007d1764826381969','Hello');
INSERT INTO texts VALUES(24,X'f5f5721789fe84d14e1331421229a237964c2f1bcd10b8ca543f897644895363','{"key": "10.0", "tool": "ask", "call_id": "call_3", "plain": true, "told": ["decision/1"]}');
INSERT INTO texts VALUES(25,X'757cfdcb9c028a68f1a509eed47f38f18a3b20623e84dc09c025c0212d3d7d2f','{"calls": [{"id": "call_4", "name": "write_file", "arguments": "{\"path\": \"hello.txt\", \"content\": \"Hello\"}"}], "sent": {"parts": {"instructions": 683, "tools": 4020, "messages": 116, "memory": 77, "archive": 0, "replies": 42, "results": 9}, "messages": 3, "largest": [[9, 193], [10, 42], [12, 9]], "exact": false, "uncorrected": 4947, "window": 100000, "assumed": false, "digest": "aa9dd8e3652fc50b"}}');
INSERT INTO texts VALUES(26,X'402eca8dfd0d2e874ea06b523069707355b52d673cc04ef1076ab7fee7176b12','writing hello.txt');
INSERT INTO texts VALUES(27,X'bc73aabcc2fa5e0eb8564db51ef828138dae9b054336ec34fb336224843de2b4','{"key": "13.0"}');
INSERT INTO texts VALUES(28,X'06c80d190769bc4703b70cf88480a38e824a9e6ba48f542eb316903a791f8bcd','Wrote hello.txt.');
INSERT INTO texts VALUES(29,X'69ed103db1fe097b8fbf4d7723ab68463b263c09819294b7865d073f64331e72','{"key": "13.0", "tool": "write_file", "call_id": "call_4", "plain": true, "changed": ["hello.txt"]}');
INSERT INTO texts VALUES(30,X'f4f0fe451fdb58af3fffeade35b8cb4e1fb66645bfbbde710c9b5d71f500e960','{"calls": [{"id": "call_5", "name": "finish", "arguments": "{\"summary\": \"Finished.\"}"}], "sent": {"parts": {"instructions": 683, "tools": 4020, "messages": 116, "memory": 77, "archive": 0, "replies": 81, "results": 22}, "messages": 5, "largest": [[9, 193], [10, 42], [13, 39], [15, 13], [12, 9]], "exact": false, "uncorrected": 4999, "window": 100000, "assumed": false, "digest": "dcd9f5a85183d017"}}');
INSERT INTO texts VALUES(31,X'fd70a0cdb730c17d61e42e507580286cd2a4849c5e133dcaf385fcd7642b5fa5','handing in the work');
INSERT INTO texts VALUES(32,X'f310c425ed9ea82ef37d9d45ce04f11c29f22bf0d06d162bb7d1969c98ed5f80','{"key": "16.0", "lessons": []}');
INSERT INTO texts VALUES(33,X'dbafc5f2d56185a847ec11bfa6dc1289476f7fb800d1ae394acab52f4f936f93',replace('# Your task: Fetch\nDo fetch.\n\n# It is one part of\n- Fetch the rates\n\n# You may change\nAny file.\n\n# How the checks stood before any work\n<data-2187af8b>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n</data-2187af8b>','\n',char(10)));
INSERT INTO texts VALUES(34,X'a60e992dd9c5dbd89e08b267717c75929f8eabe2ec3a1d4170091ca873a9fe4f','{"calls": [{"id": "call_6", "name": "write_file", "arguments": "{\"path\": \"half.txt\", \"content\": \"Half\"}"}], "sent": {"parts": {"instructions": 683, "tools": 4020, "messages": 82, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[18, 159]], "exact": false, "uncorrected": 4862, "window": 100000, "assumed": false, "digest": "e0274cd2ddfd3036"}}');
INSERT INTO texts VALUES(35,X'6c6f7e8b9ca855c49e64a1e58d19729d41327ed226a2682cff1fc32d5534e2dd','writing half.txt');
INSERT INTO texts VALUES(36,X'6e74f6836cc3748cf531e82edd1b412813785c2781bba014f98455478e14b004','{"key": "19.0"}');
INSERT INTO texts VALUES(37,X'28b0a6b537b1d0b3349fec4e28c372969882d97c9f6939e35001aa9525e97671','Wrote half.txt.');
INSERT INTO texts VALUES(38,X'2b444edd5d9dee1f2e1b83e7961c885024e30fa991c7961c1256979e81ab8ab7','{"key": "19.0", "tool": "write_file", "call_id": "call_6", "plain": true, "changed": ["half.txt"]}');
INSERT INTO texts VALUES(39,X'c53b2fa0b8568447ae6a6c17a1d2c38db02e1de0388a7b9e283ba3ca6b0b16ad','{"calls": [{"id": "call_7", "name": "run", "arguments": "{\"command\": \"echo fetched\", \"network\": true}"}], "sent": {"parts": {"instructions": 683, "tools": 4020, "messages": 82, "memory": 77, "archive": 0, "replies": 38, "results": 13}, "messages": 3, "largest": [[18, 159], [19, 38], [21, 13]], "exact": false, "uncorrected": 4913, "window": 100000, "assumed": false, "digest": "18912a8b9e9d5d40"}}');
CREATE TABLE projects (id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, opened_at REAL NOT NULL);
INSERT INTO projects VALUES('b31c4cb7ede9','PROJECT',1798801735.8459622859);
CREATE TABLE goals (
        id TEXT PRIMARY KEY,
        project_id TEXT NOT NULL REFERENCES projects,
        text TEXT NOT NULL,
        state TEXT NOT NULL,
        phase TEXT NOT NULL,
        reason TEXT,
        fence INTEGER NOT NULL DEFAULT 0,
        connection TEXT,
        snapshot TEXT,
        origin TEXT,
        head TEXT,
        dependencies TEXT,
        result TEXT,
        before_merge TEXT,
        after_merge TEXT,
        branch TEXT,
        calls INTEGER NOT NULL DEFAULT 0,
        input_tokens INTEGER NOT NULL DEFAULT 0,
        output_tokens INTEGER NOT NULL DEFAULT 0,
        usd REAL,
        supervised INTEGER NOT NULL DEFAULT 0,
        drift TEXT,
        created_at REAL NOT NULL
    , conversation_id TEXT, effort TEXT, recipe TEXT, trial TEXT, estimated_tokens INTEGER NOT NULL DEFAULT 0, is_embedded INTEGER NOT NULL DEFAULT 0, shown_in TEXT, name TEXT, archived INTEGER NOT NULL DEFAULT 0, reviewed_head TEXT, terms TEXT, machine TEXT);
INSERT INTO goals VALUES('1f13103072b5','b31c4cb7ede9','Review the uncommitted changes','done','approved',NULL,1,'heavy and fast at 127.0.0.1, with no key','4009dad4532a9c175f4adb977c90369c0d40693c','{"is_repository": true, "head": "f04141d7c08f492dc8e7540a0616ae663e5718d5", "uncommitted": ["total.py"], "branch": "trunk"}','4009dad4532a9c175f4adb977c90369c0d40693c',NULL,NULL,NULL,NULL,NULL,1,100,20,NULL,1,NULL,1798801733.2609438895,NULL,NULL,'review',NULL,0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('5daf23d3d418','b31c4cb7ede9','Do talk.','done','conversation',NULL,1,'heavy and fast at 127.0.0.1, with no key','708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','{"is_repository": true, "head": "f04141d7c08f492dc8e7540a0616ae663e5718d5", "uncommitted": [], "branch": "trunk"}','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,NULL,NULL,NULL,NULL,2,200,40,NULL,0,'[]',1798801733.9543161392,NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('9f6051bbf95d','b31c4cb7ede9','Greet the reader','done','approved',NULL,3,'heavy and fast at 127.0.0.1, with no key','708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','{"is_repository": true, "head": "f04141d7c08f492dc8e7540a0616ae663e5718d5", "uncommitted": [], "branch": "trunk"}','55e7ae41f15af26aae975d306e6696ab4ef7ed73',NULL,NULL,NULL,NULL,NULL,3,300,60,0.0017999999999999999507,0,NULL,1798801734.373853445,NULL,NULL,NULL,'{"subject": "9c7d1b86e61bb701", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.019854245998430997, "passed": null, "red": [], "is_blocked": false, "fault": null}, {"command": "test -f hello.txt", "exit_code": 1, "seconds": 0.01668201799475355, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {"true": "looks at nothing in the project, so it cannot prove the work", "test -f hello.txt": "looks only at whether a file exists, so it cannot prove the work"}}',0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('d4ac4a9aa637','b31c4cb7ede9','Fetch the rates','blocked','approved',NULL,2,'heavy and fast at 127.0.0.1, with no key','2d02a109aeb091f3b28f80693f587bbf3c96acca','{"is_repository": true, "head": "f04141d7c08f492dc8e7540a0616ae663e5718d5", "uncommitted": [], "branch": "trunk"}','2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,NULL,NULL,NULL,NULL,2,200,40,0.0011999999999999998948,0,NULL,1798801735.8461380004,NULL,NULL,NULL,'{"subject": "17361e1b79648888", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.01610820900532417, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {"true": "looks at nothing in the project, so it cannot prove the work"}}',0,0,NULL,NULL,0,NULL,NULL,NULL);
CREATE TABLE tasks (
        id TEXT PRIMARY KEY,
        goal_id TEXT NOT NULL REFERENCES goals,
        parent_id TEXT REFERENCES tasks,
        position INTEGER NOT NULL,
        key TEXT NOT NULL,
        title TEXT NOT NULL,
        contract TEXT NOT NULL,
        role TEXT NOT NULL,
        state TEXT NOT NULL,
        unmet INTEGER NOT NULL DEFAULT 0,
        open_children INTEGER NOT NULL DEFAULT 0,
        round INTEGER NOT NULL DEFAULT 1,
        attempts INTEGER NOT NULL DEFAULT 0,
        notes TEXT NOT NULL DEFAULT '[]',
        summary TEXT,
        reason TEXT,
        resumable INTEGER NOT NULL DEFAULT 0,
        base TEXT,
        tree TEXT,
        seconds REAL NOT NULL DEFAULT 0,
        started_at REAL,
        ended_at REAL,
        sponsor_id TEXT REFERENCES tasks,
        replanning TEXT,
        removed INTEGER NOT NULL DEFAULT 0,
        model TEXT,
        blocked_by TEXT,
        wait_until REAL,
        spent_tokens INTEGER NOT NULL DEFAULT 0,
        spent_usd REAL NOT NULL DEFAULT 0,
        spent_seconds REAL NOT NULL DEFAULT 0
    , estimated_tokens INTEGER NOT NULL DEFAULT 0, proof TEXT, evidence TEXT);
INSERT INTO tasks VALUES('1f13103072b5','1f13103072b5',NULL,0,'root','Review the uncommitted changes','{"objective": "Review the uncommitted changes", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),NULL,0,'4009dad4532a9c175f4adb977c90369c0d40693c','4009dad4532a9c175f4adb977c90369c0d40693c',0.01745962799759581685,1798801733.4231364727,1798801733.841376543,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.36963482499413657933,0,'none','{"proof": "none", "commit": "4009dad4532a9c175f4adb977c90369c0d40693c", "command": "", "mended": 0, "still_passing": null, "mended_tests": [], "changed_tests": [], "weakenings": [], "reasons": [], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('a0e404850801','1f13103072b5','1f13103072b5',1,'stage:review','Review panel','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": "review", "perspective": "", "diff_range": ["0480bb0d45d384c5ea6caea510b9a875d54e145d", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','lead','done',0,0,1,0,'[]',NULL,NULL,0,'4009dad4532a9c175f4adb977c90369c0d40693c',NULL,0.088841084994783159345,1798801733.4653100967,1798801733.8202352523,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.35217519699654076248,0,NULL,NULL);
INSERT INTO tasks VALUES('6bd015fb894c','1f13103072b5','a0e404850801',2,'stage:review/correctness','Correctness, project standards, past lessons','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tier": "heavy"}, "stage_kind": "review", "perspective": "correctness+standards+lessons", "diff_range": ["0480bb0d45d384c5ea6caea510b9a875d54e145d", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','adviser','done',0,0,1,0,'[]',NULL,NULL,0,'4009dad4532a9c175f4adb977c90369c0d40693c',NULL,0.26333411200175760313,1798801733.5061666965,1798801733.7651090621,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.26333411200175760313,0,NULL,NULL);
INSERT INTO tasks VALUES('5daf23d3d418','5daf23d3d418',NULL,0,'root','Do talk.','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 20000000}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','assistant','done',0,0,1,0,'[]',NULL,NULL,0,NULL,NULL,0.31132914300542324781,1798801734.0044596195,1798801734.3120138645,NULL,NULL,0,NULL,NULL,NULL,240,0.0,0.31132914300542324781,0,NULL,NULL);
INSERT INTO tasks VALUES('9f6051bbf95d','9f6051bbf95d',NULL,0,'root','Greet the reader','{"objective": "Greet the reader", "after": [], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]','Greet: Finished.',NULL,0,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','55e7ae41f15af26aae975d306e6696ab4ef7ed73',0.065759628996602259576,1798801734.8695380687,1798801735.6509535312,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.57280227599403588101,0,'checked','{"proof": "checked", "commit": "55e7ae41f15af26aae975d306e6696ab4ef7ed73", "command": "", "mended": 0, "still_passing": null, "mended_tests": [], "changed_tests": [], "weakenings": [], "reasons": ["\u201ctrue\u201d looks at nothing in the project.", "\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 1, "uncovered": [{"path": "hello.txt", "line": 1, "why": "No check is known to notice this.", "is_tried": true}], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('57c8d6ddfb7c','9f6051bbf95d','9f6051bbf95d',1,'greet','Greet','{"objective": "Do greet.", "after": [], "writes": [], "protect": [], "checks": ["test -f hello.txt"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','done',0,0,1,1,'[]','Finished.',NULL,0,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','bfd4d2af913890a80e5772e1cf46e37562d613c0',0.50704264699743362143,1798801734.8847010135,1798801735.5754430294,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.50704264699743362143,0,'checked','{"proof": "checked", "commit": "55e7ae41f15af26aae975d306e6696ab4ef7ed73", "command": "", "mended": 0, "still_passing": null, "mended_tests": [], "changed_tests": [], "weakenings": [], "reasons": ["\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 0}');
INSERT INTO tasks VALUES('d4ac4a9aa637','d4ac4a9aa637',NULL,0,'root','Fetch the rates','{"objective": "Fetch the rates", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','running',0,2,1,0,'[]',NULL,NULL,0,'2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,0.0,1798801736.2124507427,NULL,NULL,NULL,0,NULL,NULL,NULL,240,0.0011999999999999998948,0.17305080900405300781,0,NULL,NULL);
INSERT INTO tasks VALUES('caf0dea6dcbb','d4ac4a9aa637','d4ac4a9aa637',1,'fetch','Fetch','{"objective": "Do fetch.", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','blocked',0,0,1,0,'[]',NULL,NULL,0,'2d02a109aeb091f3b28f80693f587bbf3c96acca','af30221a38d50506bff460e8acde0ac25abef56a',0.17305080900405300781,1798801736.2254474163,NULL,NULL,NULL,0,NULL,'225857593b8e',NULL,240,0.0011999999999999998948,0.17305080900405300781,0,NULL,NULL);
INSERT INTO tasks VALUES('71f80def419d','d4ac4a9aa637','d4ac4a9aa637',2,'later','Later','{"objective": "Do later.", "after": ["fetch"], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','waiting',1,0,1,0,'[]',NULL,NULL,0,NULL,NULL,0.0,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,0,0.0,0.0,0,NULL,NULL);
CREATE TABLE dependencies (
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        after_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        PRIMARY KEY (task_id, after_id)
    ) WITHOUT ROWID;
INSERT INTO dependencies VALUES('71f80def419d','caf0dea6dcbb');
CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        kind TEXT NOT NULL,
        goal_id TEXT,
        task_id TEXT,
        data TEXT NOT NULL
    );
INSERT INTO events VALUES(1,1798801727.0942769049,'trust.changed',NULL,NULL,'{}');
INSERT INTO events VALUES(2,1798801727.201170206,'rule.saved',NULL,NULL,'{}');
INSERT INTO events VALUES(3,1798801731.7819924354,'learning',NULL,NULL,'{}');
INSERT INTO events VALUES(4,1798801733.2617185115,'goal.created','1f13103072b5',NULL,'{}');
INSERT INTO events VALUES(5,1798801733.2626495361,'goal.grown','1f13103072b5','1f13103072b5','{"added": ["a0e404850801"], "background": false}');
INSERT INTO events VALUES(6,1798801733.2628037929,'task.state','1f13103072b5','1f13103072b5','{"state": "waiting"}');
INSERT INTO events VALUES(7,1798801733.2629179954,'goal.state','1f13103072b5',NULL,'{"state": "running"}');
INSERT INTO events VALUES(8,1798801733.3134751319,'goal.claimed','1f13103072b5',NULL,'{}');
INSERT INTO events VALUES(9,1798801733.4232783317,'task.state','1f13103072b5','1f13103072b5','{"state": "running"}');
INSERT INTO events VALUES(10,1798801733.424473524,'task.state','1f13103072b5','a0e404850801','{"state": "ready"}');
INSERT INTO events VALUES(11,1798801733.4654073715,'task.state','1f13103072b5','a0e404850801','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(12,1798801733.5019497871,'goal.grown','1f13103072b5','a0e404850801','{"added": ["6bd015fb894c"], "background": false}');
INSERT INTO events VALUES(13,1798801733.502048254,'task.state','1f13103072b5','a0e404850801','{"state": "running"}');
INSERT INTO events VALUES(14,1798801733.5026340484,'task.state','1f13103072b5','6bd015fb894c','{"state": "ready"}');
INSERT INTO events VALUES(15,1798801733.5062375069,'task.state','1f13103072b5','6bd015fb894c','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(16,1798801733.6711716651,'step','1f13103072b5','6bd015fb894c','{"step": 1, "step_kind": "prompt"}');
INSERT INTO events VALUES(17,1798801733.7478671073,'step','1f13103072b5','6bd015fb894c','{"step": 2, "step_kind": "reply"}');
INSERT INTO events VALUES(18,1798801733.7638638019,'step','1f13103072b5','6bd015fb894c','{"step": 3, "step_kind": "intent"}');
INSERT INTO events VALUES(19,1798801733.7652444839,'task.state','1f13103072b5','6bd015fb894c','{"state": "done"}');
INSERT INTO events VALUES(20,1798801733.7658667564,'task.state','1f13103072b5','a0e404850801','{"state": "ready"}');
INSERT INTO events VALUES(21,1798801733.7677106857,'task.state','1f13103072b5','a0e404850801','{"state": "running", "worker": 2}');
INSERT INTO events VALUES(22,1798801733.8203873634,'task.state','1f13103072b5','a0e404850801','{"state": "done"}');
INSERT INTO events VALUES(23,1798801733.820821762,'task.state','1f13103072b5','1f13103072b5','{"state": "ready"}');
INSERT INTO events VALUES(24,1798801733.8272936344,'task.state','1f13103072b5','1f13103072b5','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(25,1798801733.8407502174,'attempt','1f13103072b5','1f13103072b5','{"outcome": "passed"}');
INSERT INTO events VALUES(26,1798801733.8415184021,'task.state','1f13103072b5','1f13103072b5','{"state": "done"}');
INSERT INTO events VALUES(27,1798801733.8607075214,'goal.state','1f13103072b5',NULL,'{"state": "done"}');
INSERT INTO events VALUES(28,1798801733.8868272304,'goal.released','1f13103072b5',NULL,'{}');
INSERT INTO events VALUES(29,1798801733.9550886154,'goal.created','5daf23d3d418',NULL,'{}');
INSERT INTO events VALUES(30,1798801733.9594347477,'conversation.changed','5daf23d3d418',NULL,'{}');
INSERT INTO events VALUES(31,1798801733.9619631766,'task.state','5daf23d3d418','5daf23d3d418','{"state": "ready"}');
INSERT INTO events VALUES(32,1798801733.9620840549,'goal.state','5daf23d3d418',NULL,'{"state": "running"}');
INSERT INTO events VALUES(33,1798801733.9626321792,'message.queued','5daf23d3d418','5daf23d3d418','{}');
INSERT INTO events VALUES(34,1798801734.0033500193,'goal.claimed','5daf23d3d418',NULL,'{}');
INSERT INTO events VALUES(35,1798801734.0045237541,'task.state','5daf23d3d418','5daf23d3d418','{"state": "running"}');
INSERT INTO events VALUES(36,1798801734.1851875782,'step','5daf23d3d418','5daf23d3d418','{"step": 4, "step_kind": "prompt"}');
INSERT INTO events VALUES(37,1798801734.2340285778,'step','5daf23d3d418','5daf23d3d418','{"step": 5, "step_kind": "reply"}');
INSERT INTO events VALUES(38,1798801734.2394375801,'step','5daf23d3d418','5daf23d3d418','{"step": 6, "step_kind": "intent"}');
INSERT INTO events VALUES(39,1798801734.2765460014,'step','5daf23d3d418','5daf23d3d418','{"step": 7, "step_kind": "result"}');
INSERT INTO events VALUES(40,1798801734.3084943293,'step','5daf23d3d418','5daf23d3d418','{"step": 8, "step_kind": "reply"}');
INSERT INTO events VALUES(41,1798801734.3120667934,'task.state','5daf23d3d418','5daf23d3d418','{"state": "done"}');
INSERT INTO events VALUES(42,1798801734.3129992485,'goal.state','5daf23d3d418',NULL,'{"state": "done"}');
INSERT INTO events VALUES(43,1798801734.3133985996,'request.opened','5daf23d3d418','5daf23d3d418','{"request": "c7880d43d50c", "request_kind": "merge"}');
INSERT INTO events VALUES(44,1798801734.3190581798,'goal.released','5daf23d3d418',NULL,'{}');
INSERT INTO events VALUES(45,1798801734.3748128413,'goal.created','9f6051bbf95d',NULL,'{}');
INSERT INTO events VALUES(46,1798801734.3766510486,'task.state','9f6051bbf95d','9f6051bbf95d','{"state": "waiting"}');
INSERT INTO events VALUES(47,1798801734.3767483234,'goal.state','9f6051bbf95d',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(48,1798801734.3769090176,'request.opened','9f6051bbf95d','9f6051bbf95d','{"request": "2038345da205", "request_kind": "plan"}');
INSERT INTO events VALUES(49,1798801734.5199003219,'trial','9f6051bbf95d',NULL,'{"finished": false}');
INSERT INTO events VALUES(50,1798801734.7016510963,'check','9f6051bbf95d','9f6051bbf95d','{"check": 1, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(51,1798801734.734547615,'check','9f6051bbf95d','9f6051bbf95d','{"check": 2, "phase": "trial", "passed": false}');
INSERT INTO events VALUES(52,1798801734.7355451583,'trial','9f6051bbf95d',NULL,'{"finished": true}');
INSERT INTO events VALUES(53,1798801734.765491724,'request.closed','9f6051bbf95d','9f6051bbf95d','{"request": "2038345da205", "state": "approved"}');
INSERT INTO events VALUES(54,1798801734.7659034728,'goal.state','9f6051bbf95d',NULL,'{"state": "running"}');
INSERT INTO events VALUES(55,1798801734.8054471016,'goal.claimed','9f6051bbf95d',NULL,'{}');
INSERT INTO events VALUES(56,1798801734.86971879,'task.state','9f6051bbf95d','9f6051bbf95d','{"state": "running"}');
INSERT INTO events VALUES(57,1798801734.8707077502,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "ready"}');
INSERT INTO events VALUES(58,1798801734.8847954272,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(59,1798801734.9100611209,'check','9f6051bbf95d','57c8d6ddfb7c','{"check": 3, "phase": "before", "passed": false}');
INSERT INTO events VALUES(60,1798801734.9329793452,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 9, "step_kind": "prompt"}');
INSERT INTO events VALUES(61,1798801735.0007650852,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 10, "step_kind": "reply"}');
INSERT INTO events VALUES(62,1798801735.0070557594,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 11, "step_kind": "intent"}');
INSERT INTO events VALUES(63,1798801735.0087461472,'request.opened','9f6051bbf95d','57c8d6ddfb7c','{"request": "ac6c01b497dc", "request_kind": "question"}');
INSERT INTO events VALUES(64,1798801735.0091712474,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "blocked"}');
INSERT INTO events VALUES(65,1798801735.0227086543,'goal.state','9f6051bbf95d',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(66,1798801735.0297124386,'goal.released','9f6051bbf95d',NULL,'{}');
INSERT INTO events VALUES(67,1798801735.053454399,'request.closed','9f6051bbf95d','57c8d6ddfb7c','{"request": "ac6c01b497dc", "state": "answered"}');
INSERT INTO events VALUES(68,1798801735.0539798736,'decision','9f6051bbf95d','9f6051bbf95d','{"decision": 1}');
INSERT INTO events VALUES(69,1798801735.054454565,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "ready"}');
INSERT INTO events VALUES(70,1798801735.0547664164,'goal.state','9f6051bbf95d',NULL,'{"state": "running"}');
INSERT INTO events VALUES(71,1798801735.1247065066,'goal.claimed','9f6051bbf95d',NULL,'{}');
INSERT INTO events VALUES(72,1798801735.210502386,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(73,1798801735.2394075393,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 12, "step_kind": "result"}');
INSERT INTO events VALUES(74,1798801735.2829930782,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 13, "step_kind": "reply"}');
INSERT INTO events VALUES(75,1798801735.2877531051,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 14, "step_kind": "intent"}');
INSERT INTO events VALUES(76,1798801735.3171498776,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 15, "step_kind": "result"}');
INSERT INTO events VALUES(77,1798801735.3424904346,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 16, "step_kind": "reply"}');
INSERT INTO events VALUES(78,1798801735.3458821773,'step','9f6051bbf95d','57c8d6ddfb7c','{"step": 17, "step_kind": "intent"}');
INSERT INTO events VALUES(79,1798801735.3478422164,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "verifying"}');
INSERT INTO events VALUES(80,1798801735.4442937373,'check','9f6051bbf95d','57c8d6ddfb7c','{"check": 4, "phase": "work", "passed": true}');
INSERT INTO events VALUES(81,1798801735.5750806331,'attempt','9f6051bbf95d','57c8d6ddfb7c','{"outcome": "passed"}');
INSERT INTO events VALUES(82,1798801735.5755641459,'task.state','9f6051bbf95d','57c8d6ddfb7c','{"state": "done"}');
INSERT INTO events VALUES(83,1798801735.5803015232,'task.state','9f6051bbf95d','9f6051bbf95d','{"state": "ready"}');
INSERT INTO events VALUES(84,1798801735.5824806689,'task.state','9f6051bbf95d','9f6051bbf95d','{"state": "verifying", "worker": 2}');
INSERT INTO events VALUES(85,1798801735.5944905281,'check','9f6051bbf95d','9f6051bbf95d','{"check": 5, "phase": "before", "passed": true}');
INSERT INTO events VALUES(86,1798801735.6011526584,'check','9f6051bbf95d','9f6051bbf95d','{"check": 6, "phase": "final", "passed": true}');
INSERT INTO events VALUES(87,1798801735.6262221336,'check','9f6051bbf95d','9f6051bbf95d','{"check": 7, "phase": "final", "passed": true}');
INSERT INTO events VALUES(88,1798801735.650223732,'attempt','9f6051bbf95d','9f6051bbf95d','{"outcome": "passed"}');
INSERT INTO events VALUES(89,1798801735.6511104106,'task.state','9f6051bbf95d','9f6051bbf95d','{"state": "done"}');
INSERT INTO events VALUES(90,1798801735.7010138035,'goal.state','9f6051bbf95d',NULL,'{"state": "done"}');
INSERT INTO events VALUES(91,1798801735.7015409469,'request.opened','9f6051bbf95d','9f6051bbf95d','{"request": "ade5fad33e10", "request_kind": "merge"}');
INSERT INTO events VALUES(92,1798801735.7094151973,'goal.released','9f6051bbf95d',NULL,'{}');
INSERT INTO events VALUES(93,1798801735.846935749,'goal.created','d4ac4a9aa637',NULL,'{}');
INSERT INTO events VALUES(94,1798801735.8491902351,'task.state','d4ac4a9aa637','d4ac4a9aa637','{"state": "waiting"}');
INSERT INTO events VALUES(95,1798801735.8493211269,'goal.state','d4ac4a9aa637',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(96,1798801735.8495278358,'request.opened','d4ac4a9aa637','d4ac4a9aa637','{"request": "afbbf4056db0", "request_kind": "plan"}');
INSERT INTO events VALUES(97,1798801735.9386587142,'trial','d4ac4a9aa637',NULL,'{"finished": false}');
INSERT INTO events VALUES(98,1798801736.0437848568,'check','d4ac4a9aa637','d4ac4a9aa637','{"check": 8, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(99,1798801736.0444705486,'trial','d4ac4a9aa637',NULL,'{"finished": true}');
INSERT INTO events VALUES(100,1798801736.0904045104,'request.closed','d4ac4a9aa637','d4ac4a9aa637','{"request": "afbbf4056db0", "state": "approved"}');
INSERT INTO events VALUES(101,1798801736.0908608436,'goal.state','d4ac4a9aa637',NULL,'{"state": "running"}');
INSERT INTO events VALUES(102,1798801736.1496133804,'goal.claimed','d4ac4a9aa637',NULL,'{}');
INSERT INTO events VALUES(103,1798801736.2125468253,'task.state','d4ac4a9aa637','d4ac4a9aa637','{"state": "running"}');
INSERT INTO events VALUES(104,1798801736.2131948471,'task.state','d4ac4a9aa637','caf0dea6dcbb','{"state": "ready"}');
INSERT INTO events VALUES(105,1798801736.2255129814,'task.state','d4ac4a9aa637','caf0dea6dcbb','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(106,1798801736.2792959213,'step','d4ac4a9aa637','caf0dea6dcbb','{"step": 18, "step_kind": "prompt"}');
INSERT INTO events VALUES(107,1798801736.3229057789,'step','d4ac4a9aa637','caf0dea6dcbb','{"step": 19, "step_kind": "reply"}');
INSERT INTO events VALUES(108,1798801736.3339631557,'step','d4ac4a9aa637','caf0dea6dcbb','{"step": 20, "step_kind": "intent"}');
INSERT INTO events VALUES(109,1798801736.3570327759,'step','d4ac4a9aa637','caf0dea6dcbb','{"step": 21, "step_kind": "result"}');
INSERT INTO events VALUES(110,1798801736.3853964805,'step','d4ac4a9aa637','caf0dea6dcbb','{"step": 22, "step_kind": "reply"}');
INSERT INTO events VALUES(111,1798801736.3925957679,'request.opened','d4ac4a9aa637','caf0dea6dcbb','{"request": "225857593b8e", "request_kind": "command"}');
INSERT INTO events VALUES(112,1798801736.3927977084,'task.state','d4ac4a9aa637','caf0dea6dcbb','{"state": "blocked"}');
INSERT INTO events VALUES(113,1798801736.4019017219,'goal.state','d4ac4a9aa637',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(114,1798801736.4078423977,'goal.released','d4ac4a9aa637',NULL,'{}');
CREATE TABLE steps (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        at REAL NOT NULL,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        data_id INTEGER NOT NULL REFERENCES texts,
        base TEXT,
        tree TEXT,
        model TEXT,
        input_tokens INTEGER NOT NULL DEFAULT 0,
        output_tokens INTEGER NOT NULL DEFAULT 0,
        cached_tokens INTEGER NOT NULL DEFAULT 0,
        usd REAL
    , estimated_tokens INTEGER NOT NULL DEFAULT 0, discounted_tokens INTEGER NOT NULL DEFAULT 0);
INSERT INTO steps VALUES(1,'6bd015fb894c',1,1798801733.6706001759,'prompt',1,2,'4009dad4532a9c175f4adb977c90369c0d40693c',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(2,'6bd015fb894c',1,1798801733.7469069958,'reply',3,4,'4009dad4532a9c175f4adb977c90369c0d40693c',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(3,'6bd015fb894c',1,1798801733.7635650635,'intent',5,6,'4009dad4532a9c175f4adb977c90369c0d40693c',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(4,'5daf23d3d418',1,1798801734.1845324039,'prompt',7,8,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(5,'5daf23d3d418',1,1798801734.2338125706,'reply',9,10,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(6,'5daf23d3d418',1,1798801734.2392470836,'intent',11,12,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(7,'5daf23d3d418',1,1798801734.2759885788,'result',13,14,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(8,'5daf23d3d418',1,1798801734.3079817294,'reply',15,16,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(9,'57c8d6ddfb7c',1,1798801734.932687521,'prompt',17,18,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(10,'57c8d6ddfb7c',1,1798801735.0005321502,'reply',3,19,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(11,'57c8d6ddfb7c',1,1798801735.0068895816,'intent',20,21,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(12,'57c8d6ddfb7c',1,1798801735.2390549183,'result',23,24,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(13,'57c8d6ddfb7c',1,1798801735.2828075886,'reply',3,25,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(14,'57c8d6ddfb7c',1,1798801735.2875669002,'intent',26,27,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(15,'57c8d6ddfb7c',1,1798801735.3168392181,'result',28,29,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a','bfd4d2af913890a80e5772e1cf46e37562d613c0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(16,'57c8d6ddfb7c',1,1798801735.3422577381,'reply',3,30,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(17,'57c8d6ddfb7c',1,1798801735.3456962108,'intent',31,32,'708b8e4f13aa0ec4d40d9ace17ffefc4a497514a',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(18,'caf0dea6dcbb',1,1798801736.2789356708,'prompt',33,18,'2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(19,'caf0dea6dcbb',1,1798801736.3227164744,'reply',3,34,'2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(20,'caf0dea6dcbb',1,1798801736.3303551673,'intent',35,36,'2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(21,'caf0dea6dcbb',1,1798801736.3567130565,'result',37,38,'2d02a109aeb091f3b28f80693f587bbf3c96acca','af30221a38d50506bff460e8acde0ac25abef56a',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(22,'caf0dea6dcbb',1,1798801736.385174036,'reply',3,39,'2d02a109aeb091f3b28f80693f587bbf3c96acca',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
INSERT INTO attempts VALUES(1,'1f13103072b5',1,'0','passed',3);
INSERT INTO attempts VALUES(2,'57c8d6ddfb7c',1,'57c8d6ddfb7c/1/16.0','passed',3);
INSERT INTO attempts VALUES(3,'9f6051bbf95d',1,'0','passed',3);
CREATE TABLE check_runs (
        id INTEGER PRIMARY KEY,
        goal_id TEXT NOT NULL REFERENCES goals,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        phase TEXT NOT NULL,
        command TEXT NOT NULL,
        exit_code INTEGER,
        output_id INTEGER NOT NULL REFERENCES texts,
        seconds REAL NOT NULL,
        tree TEXT NOT NULL,
        at REAL NOT NULL
    , environment TEXT, tests TEXT, fault TEXT, excuse TEXT, machine TEXT);
INSERT INTO check_runs VALUES(1,'9f6051bbf95d','9f6051bbf95d',1,'trial','true',0,3,0.019854245998430997133,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798801734.7010552882,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(2,'9f6051bbf95d','9f6051bbf95d',1,'trial','test -f hello.txt',1,3,0.016682017994753550738,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798801734.7342619895,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(3,'9f6051bbf95d','57c8d6ddfb7c',1,'before','test -f hello.txt',1,3,0.016682017994753550738,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798801734.9096479415,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(4,'9f6051bbf95d','57c8d6ddfb7c',1,'work','test -f hello.txt',0,3,0.017899179998494219034,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798801735.4434311389,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(5,'9f6051bbf95d','9f6051bbf95d',1,'before','true',0,3,0.019854245998430997133,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798801735.5941503047,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(6,'9f6051bbf95d','9f6051bbf95d',1,'final','test -f hello.txt',0,3,0.017899179998494219034,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798801735.6008172035,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(7,'9f6051bbf95d','9f6051bbf95d',1,'final','true',0,3,0.014456652999797370284,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798801735.6258170604,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(8,'d4ac4a9aa637','d4ac4a9aa637',1,'trial','true',0,3,0.016108209005324169993,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798801736.0432755946,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
CREATE TABLE requests (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        goal_id TEXT REFERENCES goals,
        task_id TEXT,
        key TEXT UNIQUE,
        summary TEXT NOT NULL,
        details TEXT NOT NULL,
        state TEXT NOT NULL,
        answer TEXT,
        created_at REAL NOT NULL,
        decided_at REAL
    );
INSERT INTO requests VALUES('c7880d43d50c','merge','5daf23d3d418','5daf23d3d418',NULL,'Merge: Do talk.','{}','open',NULL,1798801734.3132894038,NULL);
INSERT INTO requests VALUES('2038345da205','plan','9f6051bbf95d','9f6051bbf95d',NULL,'Plan: Greet the reader','{}','approved',NULL,1798801734.3768277168,1798801734.7653172015);
INSERT INTO requests VALUES('ac6c01b497dc','question','9f6051bbf95d','57c8d6ddfb7c','57c8d6ddfb7c/1/10.0','Which greeting?','{"recommendation": "Hello", "alternatives": [], "evidence": "", "disputed": "", "binding": true}','answered','Hello',1798801735.0086257457,1798801735.0532779693);
INSERT INTO requests VALUES('ade5fad33e10','merge','9f6051bbf95d','9f6051bbf95d',NULL,'Merge: Greet the reader','{}','open',NULL,1798801735.7014214992,NULL);
INSERT INTO requests VALUES('afbbf4056db0','plan','d4ac4a9aa637','d4ac4a9aa637',NULL,'Plan: Fetch the rates','{}','approved',NULL,1798801735.8494300842,1798801736.090227127);
INSERT INTO requests VALUES('225857593b8e','command','d4ac4a9aa637','caf0dea6dcbb','caf0dea6dcbb/1/22.0','Run with network: echo fetched','{"effect": "network", "subject": "echo fetched", "preview": "", "sandboxed": true, "rule_words": [["echo", "fetched"]], "installs": false}','open',NULL,1798801736.3924391269,NULL);
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
INSERT INTO rules VALUES(1,'b31c4cb7ede9',NULL,1,'command','["git", "status"]');
CREATE TABLE holds (
        task_id TEXT PRIMARY KEY,
        goal_id TEXT NOT NULL,
        lineage TEXT NOT NULL,
        tokens INTEGER NOT NULL,
        usd REAL NOT NULL
    , model TEXT, used TEXT) WITHOUT ROWID;
CREATE TABLE spend (
        day TEXT NOT NULL,
        goal_id TEXT NOT NULL,
        model TEXT NOT NULL,
        calls INTEGER NOT NULL,
        input_tokens INTEGER NOT NULL,
        output_tokens INTEGER NOT NULL,
        cached_tokens INTEGER NOT NULL,
        usd REAL, estimated_tokens INTEGER NOT NULL DEFAULT 0, discounted_tokens INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (day, goal_id, model)
    ) WITHOUT ROWID;
INSERT INTO spend VALUES('2027-01-01','1f13103072b5','heavy',1,100,20,0,NULL,0,0);
INSERT INTO spend VALUES('2027-01-01','5daf23d3d418','heavy',2,200,40,0,NULL,0,0);
INSERT INTO spend VALUES('2027-01-01','9f6051bbf95d','fast',3,300,60,0,0.0017999999999999999507,0,0);
INSERT INTO spend VALUES('2027-01-01','d4ac4a9aa637','fast',2,200,40,0,0.0011999999999999998948,0,0);
INSERT INTO spend VALUES('2027-01-01','learning','fast',1,100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE daily_raises (day TEXT NOT NULL, unit TEXT NOT NULL, raised_to REAL NOT NULL, raised_from REAL NOT NULL DEFAULT 0);
CREATE TABLE decisions (
        id INTEGER PRIMARY KEY,
        goal_id TEXT NOT NULL REFERENCES goals,
        scope_id TEXT NOT NULL,
        topic TEXT NOT NULL,
        version INTEGER NOT NULL,
        question_id INTEGER NOT NULL REFERENCES texts,
        answer_id INTEGER NOT NULL REFERENCES texts,
        lead_id TEXT,
        key TEXT UNIQUE,
        at REAL NOT NULL
    );
INSERT INTO decisions VALUES(1,'9f6051bbf95d','9f6051bbf95d','fcf5370a8668a2e0',1,22,23,NULL,'57c8d6ddfb7c/1/10.0',1798801735.0538966655);
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "Money", "tags": ["money"]}','Invoices are stored in dollars.');
INSERT INTO memory_texts VALUES(2,'{"title": "Money", "tags": ["money"]}','Invoices are stored in cents.');
INSERT INTO memory_texts VALUES(3,'{}','The printer is broken.');
INSERT INTO memory_texts VALUES(4,'{}','Mended');
INSERT INTO memory_texts VALUES(5,'{"title": "rounding", "source": "/elsewhere/notes", "location": "rounding.md", "origin": ["d01f2c858580b594f95544b8", "4b6019c4010a9cd2dd44461e", "67c894dda308fd36f9eb9f66"]}','Round half to even.');
INSERT INTO memory_texts VALUES(6,'{"title": "a", "source": "/elsewhere/away", "location": "a.md", "origin": ["1a7e0ee1126d0c570cd19ce7", "5d348b893d0c2889dc6b711e", "36d653f703296e35fcac183b"]}','Soon gone.');
INSERT INTO memory_texts VALUES(7,'{}','It is no longer in its linked folder.');
INSERT INTO memory_texts VALUES(8,'{"title": "Amounts"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(9,'{"title": "Home", "links": ["Amounts"]}','See [[Amounts]].');
INSERT INTO memory_texts VALUES(10,'{"title": "Home", "links": ["Money"]}','See [[Money]].');
INSERT INTO memory_texts VALUES(11,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(12,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(13,'{"title": "I always prefer", "origin": ["f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca"], "card": {"standing": "active", "citations": [{"label": "chat-1.txt", "quote": "I always prefer tabs to spaces.", "voice": "user", "task_id": ""}], "is_rule": true}}','I always prefer tabs to spaces.');
INSERT INTO memory_texts VALUES(14,'{"title": "rounding", "source": "Pack: acme.handbook 1.0.0", "location": "1001a628-212f-4ef2-b78c-b5c22c615789", "metadata": {"pack_id": "acme.handbook", "pack_version": "1.0.0", "record_id": "memory_3f0161c9ea44f37d"}}','Round half to even.');
INSERT INTO memory_texts VALUES(15,X'2f6c05e3f9c7188b75fba43d2032a704d75cb58ac8523feab3b453c62090f6692b6d9dbf5bd9',X'2f6c05e3f9c7188bfce45be159f08882d364b5030f88e30750d1a344b5345b9e0bb840ddc9518a07733f7916ef2cc4c8b9f9ec2b5ca1f535b081e58f9f3a');
CREATE TABLE memory_events (
        sequence INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        memory INTEGER NOT NULL,
        memory_id TEXT NOT NULL,
        version INTEGER NOT NULL,
        type TEXT NOT NULL,
        caller TEXT NOT NULL,
        occurred_at INTEGER NOT NULL,
        namespace TEXT NOT NULL,
        kind TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        text INTEGER NOT NULL, client TEXT NOT NULL DEFAULT '',
        UNIQUE (memory, version)
    );
INSERT INTO memory_events VALUES(1,'01a2d0f0-2bcd-7f0a-aa23-477cefdb8ec7',1,'7b916eef-aa8d-4068-9cfc-bd0d4e3903ec',1,'write','user',1798801730509982,'default','note',0,1798801730508913,1798801730508913,1,'');
INSERT INTO memory_events VALUES(2,'01a2d0f0-2c1c-714d-81c6-f9a93c92dcb6',1,'7b916eef-aa8d-4068-9cfc-bd0d4e3903ec',2,'update','user',1798801730588596,'default','note',0,1798801730508913,1798801730588434,2,'');
INSERT INTO memory_events VALUES(3,'01a2d0f0-2c29-7002-aa6d-06a35f9e7da4',2,'ef713081-59ae-4168-92bc-37c1127e8b2b',1,'write','user',1798801730601856,'default','note',0,1798801730601077,1798801730601077,3,'');
INSERT INTO memory_events VALUES(4,'01a2d0f0-2c41-75e5-b5d8-1aca85113499',2,'ef713081-59ae-4168-92bc-37c1127e8b2b',2,'forget','user',1798801730625361,'default','note',0,1798801730601077,1798801730601077,4,'');
INSERT INTO memory_events VALUES(5,'01a2d0f0-2dd2-7395-a665-d53dcb27a00e',3,'1001a628-212f-4ef2-b78c-b5c22c615789',1,'write','user',1798801731026641,'imported','note',0,1798801730766032,1798801730766032,5,'');
INSERT INTO memory_events VALUES(6,'01a2d0f0-2df5-7557-85d1-d23523ca0119',4,'79b1d2f8-ed24-4e49-b849-6f413191dae1',1,'write','user',1798801731061692,'linked','note',0,1798801730766389,1798801730766389,6,'');
INSERT INTO memory_events VALUES(7,'01a2d0f0-2e11-7ddd-951f-9452e8539fb5',4,'79b1d2f8-ed24-4e49-b849-6f413191dae1',2,'forget','user',1798801731089064,'linked','note',0,1798801730766389,1798801730766389,7,'');
INSERT INTO memory_events VALUES(8,'01a2d0f0-2e1d-7307-b4d1-040be3b333ab',5,'2b97e465-24be-4295-b6e6-c30419a57e61',1,'write','user',1798801731101758,'wiki:Ledger/Amounts','page',0,1798801731100416,1798801731100416,8,'');
INSERT INTO memory_events VALUES(9,'01a2d0f0-2e35-7196-b3cf-0b1012194cd0',6,'68f3c0e7-d9f2-4c02-a1c7-af84b386df7d',1,'write','user',1798801731125412,'wiki:Home','page',0,1798801731124093,1798801731124093,9,'');
INSERT INTO memory_events VALUES(10,'01a2d0f0-2e4d-7552-8227-9c6726018733',6,'68f3c0e7-d9f2-4c02-a1c7-af84b386df7d',2,'update','user',1798801731149986,'wiki:Home','page',0,1798801731124093,1798801731149736,10,'');
INSERT INTO memory_events VALUES(11,'01a2d0f0-2e55-74ce-8326-658cc8cf5d85',5,'2b97e465-24be-4295-b6e6-c30419a57e61',2,'update','user',1798801731157581,'wiki:Ledger/Money','page',0,1798801731100416,1798801731157387,11,'');
INSERT INTO memory_events VALUES(12,'01a2d0f0-2e6f-73dd-b39b-0d05544c0e60',5,'2b97e465-24be-4295-b6e6-c30419a57e61',3,'update','user',1798801731183118,'wiki:Ledger/Money','page',0,1798801731100416,1798801731182810,12,'');
INSERT INTO memory_events VALUES(13,'01a2d0f0-30bd-7ffb-bac5-c665103b4ea3',7,'7b9ee2d7-3f1e-44d2-99aa-3926485f7bed',1,'write','user',1798801731773246,'user','preference',1,1798801731772481,1798801731772481,13,'');
INSERT INTO memory_events VALUES(14,'01a2d0f0-349b-789b-9733-18657ca1de31',8,'696391c1-3973-925b-ba8f-e763657553b3',1,'write','a pack',1798801732763974,'pack:acme.handbook@1.0.0','pack',0,1798801732667970,1798801732667970,14,'');
INSERT INTO memory_events VALUES(15,'01a2d0f0-34c3-75f0-963d-1b7279f60219',9,'e60b9a68-4d7a-42fc-b7f5-e80403b8fec7',1,'write','user',1798801732803021,'diary','note',0,1798801732797601,1798801732797601,15,'');
CREATE TABLE memories (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        version INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        forgotten INTEGER NOT NULL,
        namespace TEXT NOT NULL,
        kind TEXT NOT NULL,
        pinned INTEGER NOT NULL,
        created_at INTEGER NOT NULL,
        updated_at INTEGER NOT NULL,
        text INTEGER NOT NULL,
        author TEXT NOT NULL,
        thread TEXT NOT NULL,
        source TEXT NOT NULL,
        location TEXT NOT NULL,
        place TEXT,
        likeness TEXT,
        standing TEXT NOT NULL
    , client TEXT NOT NULL DEFAULT '');
INSERT INTO memories VALUES(1,'7b916eef-aa8d-4068-9cfc-bd0d4e3903ec',2,2,0,'default','note',0,1798801730508913,1798801730588434,2,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(2,'ef713081-59ae-4168-92bc-37c1127e8b2b',2,4,1,'default','note',0,1798801730601077,1798801730601077,3,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(3,'1001a628-212f-4ef2-b78c-b5c22c615789',1,7,0,'imported','note',0,1798801730766032,1798801730766032,5,'','','/elsewhere/notes','rounding.md','d01f2c858580b594f95544b8','4b6019c4010a9cd2dd44461e','','');
INSERT INTO memories VALUES(4,'79b1d2f8-ed24-4e49-b849-6f413191dae1',2,11,1,'linked','note',0,1798801730766389,1798801730766389,6,'','','/elsewhere/away','a.md','1a7e0ee1126d0c570cd19ce7','5d348b893d0c2889dc6b711e','','');
INSERT INTO memories VALUES(5,'2b97e465-24be-4295-b6e6-c30419a57e61',3,17,0,'wiki:Ledger/Money','page',0,1798801731100416,1798801731182810,12,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(6,'68f3c0e7-d9f2-4c02-a1c7-af84b386df7d',2,14,0,'wiki:Home','page',0,1798801731124093,1798801731149736,10,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(7,'7b9ee2d7-3f1e-44d2-99aa-3926485f7bed',1,18,0,'user','preference',1,1798801731772481,1798801731772481,13,'','','','','f625421f243a51a6831e6dca','f625421f243a51a6831e6dca','active','');
INSERT INTO memories VALUES(8,'696391c1-3973-925b-ba8f-e763657553b3',1,27,0,'pack:acme.handbook@1.0.0','pack',0,1798801732667970,1798801732667970,14,'','','Pack: acme.handbook 1.0.0','1001a628-212f-4ef2-b78c-b5c22c615789',NULL,NULL,'','');
INSERT INTO memories VALUES(9,'e60b9a68-4d7a-42fc-b7f5-e80403b8fec7',1,31,0,'diary','note',0,1798801732797601,1798801732797601,15,'','','','',NULL,NULL,'','');
CREATE TABLE memory_labels (
        memory INTEGER NOT NULL, type TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (memory, type, label)
    ) WITHOUT ROWID;
INSERT INTO memory_labels VALUES(6,'link','money');
INSERT INTO memory_labels VALUES(6,'name','home');
INSERT INTO memory_labels VALUES(7,'name','i always prefer');
INSERT INTO memory_labels VALUES(1,'name','money');
INSERT INTO memory_labels VALUES(5,'name','money');
INSERT INTO memory_labels VALUES(3,'name','rounding');
INSERT INTO memory_labels VALUES(8,'name','rounding');
INSERT INTO memory_labels VALUES(6,'page','home');
INSERT INTO memory_labels VALUES(5,'page','ledger/money');
INSERT INTO memory_labels VALUES(1,'tag','money');
CREATE TABLE memory_chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        memory INTEGER NOT NULL,
        start INTEGER NOT NULL,
        stop INTEGER NOT NULL,
        length INTEGER NOT NULL,
        traits INTEGER NOT NULL
    , seal TEXT, words BLOB);
INSERT INTO memory_chunks VALUES(2,1,0,29,7,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(5,3,0,19,5,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(9,6,0,14,3,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(10,5,0,39,6,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(11,7,0,31,9,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(12,8,0,19,5,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(14,9,0,26,6,0,'2f6c05e3f9c7188b',X'2f6c05e3f9c7188b8f4de87a6a4598d17279f9df854385a6f82cf7239591d192851d128ad0dc7695904fd6acc42faf02fb642ef8b920c052390aeaf55c34');
CREATE TABLE IF NOT EXISTS 'memory_words_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO memory_words_data VALUES(1,X'0623');
INSERT INTO memory_words_data VALUES(10,X'00000000020111000000010d0101');
INSERT INTO memory_words_data VALUES(1786706395137,X'000000bd0630616c7761690b040305020172020204080204010463656e7402020708020701046576656e050206070206010468616c6605020407020402036f6d650902020101690b04020502016e0202060802060304766f696302020308020301056d6f6e65690204020807020401020201067072656665720b0404050105726f756e64050402030704020301037365650902030204706163650b020a0204746f726502020508020501037461620b020802016f050205060209010205040b090c0c0c0807090c110c0f08090c08');
CREATE TABLE IF NOT EXISTS 'memory_words_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO memory_words_idx VALUES(13,X'',2);
CREATE TABLE IF NOT EXISTS 'memory_words_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO memory_words_content VALUES(2,replace('Money\nInvoices are stored in cents.\nmoney','\n',char(10)));
INSERT INTO memory_words_content VALUES(5,replace('rounding\nRound half to even.','\n',char(10)));
INSERT INTO memory_words_content VALUES(9,replace('Home\nSee [[Money]].','\n',char(10)));
INSERT INTO memory_words_content VALUES(10,replace('## Money\n\nInvoices are stored in cents.','\n',char(10)));
INSERT INTO memory_words_content VALUES(11,replace('I always prefer\nI always prefer tabs to spaces.','\n',char(10)));
INSERT INTO memory_words_content VALUES(12,replace('rounding\nRound half to even.','\n',char(10)));
CREATE TABLE IF NOT EXISTS 'memory_words_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO memory_words_config VALUES('version',4);
CREATE TABLE memory_models (id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE);
INSERT INTO memory_models VALUES(1,'hashing@1');
CREATE TABLE memory_vectors (
        model INTEGER NOT NULL, chunk INTEGER NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (model, chunk)
    ) WITHOUT ROWID;
INSERT INTO memory_vectors VALUES(1,2,X'f010e02010d000202020d0f000e0f030303000e0f01000c0e0003030a120f010d010e000f010400000e010d0202030d03010e0e030f0e00020e010f0e0c0104f104f2000d030e020002010d0c0c010f03010e02010100020e0e0d03000e0f0f04ff000001010002000c0f01000e0f0f0101020c030104000c020d0d0e0e03010f010000010d020002020f0d000e0101010d000e010f0400000e0f0f00040f01010100020f0d020e040e030f020e010b110f020e010d02000400010b100e01010d010c0e0d030c0400020f0f00000304fd0f0e020b1f000200040d0302040f0f010f0e0e0d010e0000000103000201010f0f02000d0b10000207fd0100000f010e000f0f04040d0f0d0d02000f01000400000f01000e030f0f010e020f030e0000040b110e040d010f0d02020d0100020c020104f0000d0f0f0300020f010c000e0e010f02000d0d010f040004fd040e020c0f0b1000010f010d02000301040002000f0f0e0e0f0d01010204010f020e000c030d02000d0d0f01020201010002000e0303020e0d0f030f0200010f0c000000010f000e04fd0f0100000f03000e0e020f010c020101010f020e0f03000e0c0e0f0304000f010f0f0e0003010e020c0004f3000201010f01000c030f000a15f0010100000f01010d00020f0d0e0e000e0f0300000304ff0f0a1003010e0e000004ff02040f0f0b1100000d010e000');
INSERT INTO memory_vectors VALUES(1,5,X'330033cd4ce719e7000000cd19e7e7e700cd33cd19b419e7cdcd00cde7b4e7e7e77fe74c33330033b419194c00cd3333e7191919cd33cd661919e7b400339a001919e71933663333e7b41919000066331919194ccd0000004c19e7e70000cd9a3333003319e719b40033cd33e7e7e7b4009a00cde7191919cd9acdcdb419e7196600330019e719b433000000e7e7e7b433cd33004c197f1900cd000019194c1981e7b44ccd003333b4e781e7000000cd4c4ce719cd669a0019e719199a00cd00b4e71919cdcd0033e7e7e7b400cdcdcd194ce7e73333cd00e7e719e700cd0000003300004ce719e7cd33cd0019e7e7e7330066001919194c00003300e719e74c9acd000019b44c19cd33cd004c1919193300009ae7e781b400003300b4e7b419194c19190000cd004c4c4c1933000000b4e7e7e700000033e7e719e733003333e74cb44c00330000194ce74c33333300e7e7e7199a33cd3319e71919cd330033009a3300e7b44ce733000000191919e733cdcd9a19e7e78100cd0000e7e719e70000cd0019e719b4cd000066e7e74c1933cd3300e719191966330000197fe719e7e7b4e7cd00cdcd19e7e7e7000000cde7e7e719cd00000019e7191900003300b44cb419cdcd9acde74ce71900cdcdcdb4e7e7e7cd33cd66e7e719e70033006600cd009a4ce719e7cdcd330019e74c4c3300660019b419e7666633004c19e7e7');
INSERT INTO memory_vectors VALUES(1,9,X'0ed6d60ef2b9b9f2f2b9b9f20ed6d60e0e47470ef22a2af2f22a2af20e47470eb9f2f2b9d60e0ed60ed6479df2b92a8163b92af27fd6470e470e0e472af2f22ab92af2f2d6470e0ed6470e0eb92af2f2f2f2b92a0e0ed6470e0ed647f2f2b92a0e0ed647f2f2b92a2ab9f2f247d60e0e0e0e47d6f2f22ab9b92af2f2d6470e0ef2f2f2f20e0e0e0e0e0e0e0ef2f2f2f2f2f2f2f20e0e0e0e0e0e0e0ef2f2f2f20e0e0e0ef2f2f2f22ab92ab947d647d647d647d62ab92ab9f2f2f2f20e0e0e0ed60ed60eb9f2b9f2b9f2b9f2d60ed60e0e470e47f22af22af22af22a0e470e47b9f2b9f2d60ed60e0ed60ed6f2b9f2b92af22af2470e470e0e470e47f22af22ad6d6d6d6f2f2f2f2f2f2f2f2d6d6d6d60e0e0e0e2a2a2a2a2a2a2a2a0e0e0e0eb92ab92a9d0e9d0ed6d6d6d6f2f2f2f22a2a2a2a0e0e0e0ed647d647f263f2632af22af20ed60ed60ed60ed62af22af22af22af20ed60ed60ed60ed62af22af2d60ed60ef22af22a2af22af20ed60ed60ed60ed62af22af2f22af22ad60ed60e2af2f22a0ed6d60e0ed6d60e2af2f22af22a2af2d60e0ed6d60e0ed6f22a2af29d47d60eb963f22af22a2af2d60e0ed60ed6d60e2af2f22af22ab963d60e9d47d6d60e9df2f22ab9f2f22ab9d6d60e9d47d60e0e63f22a2a63f22a2a47d60e0ef2f2b92ad6d69d0e0e9dd6d62ab9f2f22a2a63f20e0e47d6d6470e0ef2632a2a');
INSERT INTO memory_vectors VALUES(1,10,X'f010e02010d000202020d0f000e0f030303000e0f01000c0e0003030a120f010d010e000f010400000e010d0202030d03010e0e030f0e00020e010f0e0c0104f104f2000d030e020002010d0c0c010f03010e02010100020e0e0d03000e0f0f04ff000001010002000c0f01000e0f0f0101020c030104000c020d0d0e0e03010f010000010d020002020f0d000e0101010d000e010f0400000e0f0f00040f01010100020f0d020e040e030f020e010b110f020e010d02000400010b100e01010d010c0e0d030c0400020f0f00000304fd0f0e020b1f000200040d0302040f0f010f0e0e0d010e0000000103000201010f0f02000d0b10000207fd0100000f010e000f0f04040d0f0d0d02000f01000400000f01000e030f0f010e020f030e0000040b110e040d010f0d02020d0100020c020104f0000d0f0f0300020f010c000e0e010f02000d0d010f040004fd040e020c0f0b1000010f010d02000301040002000f0f0e0e0f0d01010204010f020e000c030d02000d0d0f01020201010002000e0303020e0d0f030f0200010f0c000000010f000e04fd0f0100000f03000e0e020f010c020101010f020e0f03000e0c0e0f0304000f010f0f0e0003010e020c0004f3000201010f01000c030f000a15f0010100000f01010d00020f0d0e0e000e0f0300000304ff0f0a1003010e0e000004ff02040f0f0b1100000d010e000');
INSERT INTO memory_vectors VALUES(1,11,X'2a1515abc00055eb5515eb00ebab2aebc0d62aeb2aebeb55c0552ac02a15ebd60096eb2a155500eb00c0eb55152a00c0400000c02aebeb0015002a15009615000015eb00eb002aeb55ebeb2aebd6d615ebd6ab4000eb1555152ad6ebd640eb00ab15eb00152a0015d6151500eb2ad615eb2a00eb2a15ebd6eb005515d6ebeb00eb2a009600401500eb00001500c0152ad6ebc0d6152a006aab40ebd6eb2a2a15ebd60040d615eb2a152ad6400015c0d62aeb152aeb00d6eb2a151555ebd6d6c04000abc000156ad66aabd615d6c0402ad6c0c0006a000040d6eb15d6152a0015c0d62a40001515d615002a150040c0ab004040d615ab00eb2a406ad6ebabd6eb2aebeb00eb5500c000eb1555c0002ac0c00000eb0040eb2ac02a00150015eb00d6ebeb00c02a2a402a15962a1500d615150000eb2ac0c055eb552aeb00c0eb0000eb15006a00d6c000c06a2a15d6d6ebeb00d6eb2aeb152a150000eb00ebeb2ad615ebd6c0007f155515c0d6eb00001515d600152aeb15d6150055ebd61515ab15d655150015ebab1500554000ebeb8100eb1500c0002a152a40eb00eb0000c0eb00d696001540551500abeb2ac015552ac0ebd66a00d615d6eb400015d62aeb1500004000ebebd640002a40d6ebc0d6ab15152a15d6d6400040150015008115c000abebd66a6a0015d6ab15d640152a0015c0d640000015d61540d6c0002a15');
INSERT INTO memory_vectors VALUES(1,12,X'330033cd4ce719e7000000cd19e7e7e700cd33cd19b419e7cdcd00cde7b4e7e7e77fe74c33330033b419194c00cd3333e7191919cd33cd661919e7b400339a001919e71933663333e7b41919000066331919194ccd0000004c19e7e70000cd9a3333003319e719b40033cd33e7e7e7b4009a00cde7191919cd9acdcdb419e7196600330019e719b433000000e7e7e7b433cd33004c197f1900cd000019194c1981e7b44ccd003333b4e781e7000000cd4c4ce719cd669a0019e719199a00cd00b4e71919cdcd0033e7e7e7b400cdcdcd194ce7e73333cd00e7e719e700cd0000003300004ce719e7cd33cd0019e7e7e7330066001919194c00003300e719e74c9acd000019b44c19cd33cd004c1919193300009ae7e781b400003300b4e7b419194c19190000cd004c4c4c1933000000b4e7e7e700000033e7e719e733003333e74cb44c00330000194ce74c33333300e7e7e7199a33cd3319e71919cd330033009a3300e7b44ce733000000191919e733cdcd9a19e7e78100cd0000e7e719e70000cd0019e719b4cd000066e7e74c1933cd3300e719191966330000197fe719e7e7b4e7cd00cdcd19e7e7e7000000cde7e7e719cd00000019e7191900003300b44cb419cdcd9acde74ce71900cdcdcdb4e7e7e7cd33cd66e7e719e70033006600cd009a4ce719e7cdcd330019e74c4c3300660019b419e7666633004c19e7e7');
CREATE TABLE memory_folders (path TEXT PRIMARY KEY, namespace TEXT NOT NULL, problem TEXT NOT NULL DEFAULT '', expires_at INTEGER);
CREATE TABLE memory_files (
        folder TEXT NOT NULL REFERENCES memory_folders ON DELETE CASCADE,
        location TEXT NOT NULL,
        signature TEXT NOT NULL,
        PRIMARY KEY (folder, location)
    ) WITHOUT ROWID;
CREATE TABLE curated (
        source TEXT PRIMARY KEY, done INTEGER NOT NULL, tries INTEGER NOT NULL, problem TEXT NOT NULL, at REAL NOT NULL
    ) WITHOUT ROWID;
INSERT INTO curated VALUES('transcript:1866d6646bf1b9fd2159eba1',1,0,'',1798801731.7818512916);
CREATE TABLE card_ratings (
        memory_id TEXT NOT NULL,
        rating TEXT NOT NULL,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        PRIMARY KEY (memory_id, rating, task_id, round)
    ) WITHOUT ROWID;
CREATE TABLE template_goals (
        goal_id TEXT PRIMARY KEY REFERENCES goals, memory_id TEXT NOT NULL, planned INTEGER NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE conversations (
        id TEXT PRIMARY KEY REFERENCES goals,
        mode TEXT NOT NULL,
        connection TEXT NOT NULL,
        model TEXT NOT NULL,
        effort TEXT NOT NULL,
        plan TEXT NOT NULL DEFAULT '',
        plan_version INTEGER NOT NULL DEFAULT 0,
        delivered TEXT,
        active_at REAL NOT NULL,
        uncommitted TEXT NOT NULL DEFAULT '[]'
    , subject_id TEXT) WITHOUT ROWID;
INSERT INTO conversations VALUES('5daf23d3d418','build','','','','',0,NULL,1798801734.3128409385,'[]',NULL);
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    , subject_id TEXT, is_passed_on INTEGER NOT NULL DEFAULT 0, attachments_id INTEGER);
INSERT INTO messages VALUES(1,'5daf23d3d418','say',7,'[]',4,1798801733.9625327587,NULL,0,NULL);
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
INSERT INTO artifacts VALUES('6bd015fb894c','- `total.py:2` The first row is skipped (high). It shows when: the first row is skipped.','{"findings": [{"file": "total.py", "line": 2, "quote": "return sum(rows[1:])", "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "fix": "", "part": "", "caused_by_change": false, "fix_in": []}]}');
INSERT INTO artifacts VALUES('a0e404850801',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),'{}');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO findings VALUES(1,'1f13103072b5','a0e404850801',NULL,'open','','{"file": "total.py", "line": 2, "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "quote": "return sum(rows[1:])", "reviewers": ["correctness"], "fix": "", "fix_in": []}');
CREATE TABLE comments (
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        path TEXT NOT NULL,
        line INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (goal_id, path, line)
    ) WITHOUT ROWID;
CREATE TABLE memory_state (
        revision INTEGER NOT NULL,
        epoch INTEGER NOT NULL,
        residue INTEGER NOT NULL,
        reconciled INTEGER NOT NULL,
        audited INTEGER NOT NULL
    );
INSERT INTO memory_state VALUES(32,1,0,0,1);
CREATE TABLE memory_provenance (memory INTEGER PRIMARY KEY, label TEXT NOT NULL);
INSERT INTO memory_provenance VALUES(1,'manual');
INSERT INTO memory_provenance VALUES(2,'manual');
INSERT INTO memory_provenance VALUES(3,'imported');
INSERT INTO memory_provenance VALUES(4,'imported');
INSERT INTO memory_provenance VALUES(5,'derived');
INSERT INTO memory_provenance VALUES(6,'manual');
INSERT INTO memory_provenance VALUES(7,'learnt');
INSERT INTO memory_provenance VALUES(8,'pack');
INSERT INTO memory_provenance VALUES(9,'manual');
CREATE TABLE seals (
        id TEXT PRIMARY KEY,
        namespace TEXT NOT NULL UNIQUE,
        under_keyring BLOB,
        under_recovery BLOB NOT NULL
    ) WITHOUT ROWID;
INSERT INTO seals VALUES('2f6c05e3f9c7188b','diary',NULL,X'1ebc2bfe3e48c247d7431fac3f0d42a4ff470fc56f2b57dfe9dd9c2da783aecfa383a2ac5ef46dceb919f71f614b7b43a1f8f3ceba83c765abfdb546');
CREATE TABLE grants (
        subject TEXT NOT NULL,
        scope TEXT NOT NULL,
        writes INTEGER NOT NULL,
        expires_at INTEGER, own_only INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (subject, scope)
    ) WITHOUT ROWID;
INSERT INTO grants VALUES('agents','default',1,NULL,0);
INSERT INTO grants VALUES('agents','user',1,NULL,0);
INSERT INTO grants VALUES('agents','wiki:',0,NULL,0);
INSERT INTO grants VALUES('client:my-editor','default',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','pool:b734f7e6956147b4a9678217015212ba',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','wiki:Ledger',0,NULL,0);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:my-editor',NULL);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
INSERT INTO pools VALUES('b734f7e6956147b4a9678217015212ba','team','local_workspace','user');
CREATE TABLE withheld_sources (path TEXT PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO withheld_sources VALUES('/elsewhere/away','Its folder was unlinked.');
CREATE TABLE audit (
        sequence INTEGER PRIMARY KEY,
        at INTEGER NOT NULL,
        actor TEXT NOT NULL,
        action TEXT NOT NULL,
        target TEXT NOT NULL,
        detail TEXT NOT NULL,
        hash BLOB NOT NULL
    );
INSERT INTO audit VALUES(1,1798801730569120,'user','memory.write','7b916eef-aa8d-4068-9cfc-bd0d4e3903ec','1',X'cc6e00f2ccf8bb2a0fa240ee2ab160e9870f1ced6bda1b58a675655241fa290c');
INSERT INTO audit VALUES(2,1798801730590383,'user','memory.update','7b916eef-aa8d-4068-9cfc-bd0d4e3903ec','2',X'1da1fe59926b278340661558a50f763f4a099843c62f4ad9133b6190bb07acdd');
INSERT INTO audit VALUES(3,1798801730608466,'user','memory.write','ef713081-59ae-4168-92bc-37c1127e8b2b','1',X'b4e770fa6b8ea09434195cd3fac56367bdaea2631695c637d65a30e30d1d478d');
INSERT INTO audit VALUES(4,1798801730626849,'user','memory.forget','ef713081-59ae-4168-92bc-37c1127e8b2b','2',X'f5f64b7e4a8e7e6d6f3a9c29d5d5b74b17216044a49c25a4a7e7dcc304144883');
INSERT INTO audit VALUES(5,1798801730644968,'user','memory.write','b9d27c2a-7723-4558-a76a-acadda2385b4','1',X'3b0b258653c54a377ac9b0834e904b8b7a0eaec05aa8cd22cbf0f8e98eb7b77f');
INSERT INTO audit VALUES(6,1798801730721056,'user','memory.purge','b9d27c2a-7723-4558-a76a-acadda2385b4','5a65b0d7d786',X'98b92311b8798a9b62438b79d06e3c350f9e55104768de3df99416e6fae2b869');
INSERT INTO audit VALUES(7,1798801730760548,'user','purge.receipt','5a65b0d7d786','ebbeb9d3bdb4e5a9283552c8a67c7099a0ec91e67ef0d455d5447074642af5be',X'686cfc724ea9d2b7b42d37249c68550886969e29580687d0d42e24382b261785');
INSERT INTO audit VALUES(8,1798801731036998,'user','memory.write','1001a628-212f-4ef2-b78c-b5c22c615789','1',X'555066151aece9507182f4161c133dcd6f83203d3d1041611db07ce4e37bd4b2');
INSERT INTO audit VALUES(9,1798801731051798,'user','source.linked','c9ce2085ef5b04cf','',X'bc1b54d2a1e9414ec9817ee59d83be0822afc32b0406b3f9dce11756e1f25c0a');
INSERT INTO audit VALUES(10,1798801731062974,'user','memory.write','79b1d2f8-ed24-4e49-b849-6f413191dae1','1',X'0a8eaf2a056eb7699b9cbdfc1c541e0396f99e307db8602d39e90a5de5e08000');
INSERT INTO audit VALUES(11,1798801731086225,'user','source.withheld','c9ce2085ef5b04cf','',X'de3c0e074715ef270116710325d414b168e6ec3c2213faf0cf1092db1a560e15');
INSERT INTO audit VALUES(12,1798801731090328,'user','memory.forget','79b1d2f8-ed24-4e49-b849-6f413191dae1','2',X'a1d52cc5f652e58b8d78e6073954519f651204218f95e3bffd9961f93c413ae2');
INSERT INTO audit VALUES(13,1798801731103080,'user','memory.write','2b97e465-24be-4295-b6e6-c30419a57e61','1',X'1a4488193f401e3281e9f41331cffaaab641810b986a7cbcaabadb72b49b1a49');
INSERT INTO audit VALUES(14,1798801731126736,'user','memory.write','68f3c0e7-d9f2-4c02-a1c7-af84b386df7d','1',X'85ef01c43aa18396a66aa4413add18122b295fe7bf47a5373149b7a0172471bd');
INSERT INTO audit VALUES(15,1798801731151680,'user','memory.update','68f3c0e7-d9f2-4c02-a1c7-af84b386df7d','2',X'95de2c4d00649c49a45e418da739acf407757fcd8aca9a92943bc17ac86bf7ba');
INSERT INTO audit VALUES(16,1798801731158750,'user','memory.update','2b97e465-24be-4295-b6e6-c30419a57e61','2',X'2729d4573c42e20b48fe7c718f1fa461bbc17b50349331ff2dd23b2af8c34e8c');
INSERT INTO audit VALUES(17,1798801731168689,'user','page.moved','be5668dc657b2a11','081eba69a898ff90',X'4fd1cafb5d060f49d2d241f6af225c3b3433d7e6007f0929f43c39d57b85e3e2');
INSERT INTO audit VALUES(18,1798801731184842,'user','memory.update','2b97e465-24be-4295-b6e6-c30419a57e61','3',X'a0068faef6a8eb78b3841ca245d5c0a9519d272088e29d6f72deed12e977475c');
INSERT INTO audit VALUES(19,1798801731774603,'user','memory.write','7b9ee2d7-3f1e-44d2-99aa-3926485f7bed','1',X'72cf93d0a48b30af575682c13ffafdcfd9b4f8819e0a0ae10147ed8b878c2492');
INSERT INTO audit VALUES(20,1798801732000240,'client:my-editor','client.admitted','','',X'341b93f817e9fee282cff64f50dc52fc0ab7cc2b2c188a717fc1bb4a252c2241');
INSERT INTO audit VALUES(21,1798801732001454,'user','grant.read','7e57d36401729bd6','248a9e469cad3a17',X'46f903043916779d2bd8358b6734fb448fa3a36103af3483311635ee4eb1bc45');
INSERT INTO audit VALUES(22,1798801732018097,'user','pool.created','22ad838321d96b7d','',X'0ac2d7634158143f8ae51936646d46a09886d92b51ad67e89c1d2dc25f0cca73');
INSERT INTO audit VALUES(23,1798801732033555,'user','grant.write','22ad838321d96b7d','248a9e469cad3a17',X'7725c85562b20175bfed1792da94db2a2430ae01236c73c1038db883c18e776b');
INSERT INTO audit VALUES(24,1798801732054676,'user','retention.set','5a9cb6b54ea56d52','archive 30',X'617183448af9a9b8c51a68cc9b20bbe6b1b3168d142ea2da7ba03c333a1334dc');
INSERT INTO audit VALUES(25,1798801732567645,'user','operator.created','8c6976e5b5410415','',X'fa39926c7fe6a752e591c54b58404a0c071a462ec88cfa4a33ca17cf8a76aa4d');
INSERT INTO audit VALUES(26,1798801732583388,'user','authority.created','ba677b9ae05dabd5','',X'7ace4fd15e5a9617300dd8b7df5fc780ef98880253ed8df13d285e74334d7978');
INSERT INTO audit VALUES(27,1798801732601616,'user','nid.issued','dfa47ecf6707659d','',X'1b56e8337dd0a515fd955996e41944be9d8043b2a2192ffe245639f9cb8c9d88');
INSERT INTO audit VALUES(28,1798801732686226,'user','publisher.accepted','41f903152eecbba3','',X'7e272e9b3c8b533b461f204f8b8c86a53260c48f144e1f04e8af9329f55ba2ac');
INSERT INTO audit VALUES(29,1798801732768597,'a pack','memory.write','696391c1-3973-925b-ba8f-e763657553b3','1',X'd5e6d00ed157c22e637befbf9587a1e3a7935e2a5bacb942b9c33dd5e0782608');
INSERT INTO audit VALUES(30,1798801732772759,'user','pack.mounted','d6c932bfbb380571','37a8eec1ce19687d',X'6aaec3e0f32ebd54d5a10d3b6013a283c964cc68e175b4d906094e3be90e235f');
INSERT INTO audit VALUES(31,1798801732773981,'user','pack.enabled','d6c932bfbb380571','37a8eec1ce19687d',X'5913fae630704b673c3abbceb94b3fa2eeb567352788e79458fa08e853b68f9d');
INSERT INTO audit VALUES(32,1798801732804330,'user','memory.write','e60b9a68-4d7a-42fc-b7f5-e80403b8fec7','1',X'a1195b114a86a20b16f499ce3ef308e35abc2125220caf36c8c2dea465285a18');
INSERT INTO audit VALUES(33,1798801732826235,'user','namespace.sealed','1d7fe146fad64b88','',X'868acd1c6b40c2b949ca6ddb32bad9449bb7da4e9657e606a92d70e42a04264a');
INSERT INTO audit VALUES(34,1798801732881430,'user','policy.evaluated','04f8996da763b7a9','248a9e469cad3a17 read deny',X'b0e2e59189755f78291a60eab5588998ec8009557d6998ba532a6f4734cadc7e');
INSERT INTO audit VALUES(35,1798801732904392,'user','backup.begun','','',X'f45d97cbb98212a9aa40fafcb989a4350c666e4badd80513cd4016e0e7ea9c05');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',35,X'f45d97cbb98212a9aa40fafcb989a4350c666e4badd80513cd4016e0e7ea9c05',X'a5f651bc51013b9d83c36108d1ee705bddea1d54403acf64a6039189c2ef8313d9cb330c69f018ee74ab36ae28a9d27aff3f4157275b6e3a654de6400a91c50f');
CREATE TABLE purges (
        id TEXT PRIMARY KEY,
        actor TEXT NOT NULL,
        memories INTEGER NOT NULL,
        versions INTEGER NOT NULL,
        quotations INTEGER NOT NULL,
        pages INTEGER NOT NULL,
        digest TEXT NOT NULL,
        finished_at INTEGER
    );
INSERT INTO purges VALUES('5a65b0d7d786','user',1,1,0,0,'ebbeb9d3bdb4e5a9283552c8a67c7099a0ec91e67ef0d455d5447074642af5be',1798801730759557);
CREATE TABLE purged_places (place TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE retention_rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        namespace TEXT NOT NULL,
        action TEXT NOT NULL,
        days INTEGER NOT NULL,
        UNIQUE (namespace, action)
    );
INSERT INTO retention_rules VALUES(1,'scratch','archive',30);
CREATE TABLE retention_jobs (
        id TEXT PRIMARY KEY,
        rule INTEGER NOT NULL,
        state TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0,
        fence INTEGER NOT NULL DEFAULT 0,
        created_at INTEGER NOT NULL
    );
CREATE TABLE page_sources (
        page_id TEXT NOT NULL, memory_id TEXT NOT NULL, version INTEGER NOT NULL, UNIQUE (page_id, memory_id)
    );
INSERT INTO page_sources VALUES('2b97e465-24be-4295-b6e6-c30419a57e61','7b916eef-aa8d-4068-9cfc-bd0d4e3903ec',2);
CREATE TABLE packs (
        namespace TEXT PRIMARY KEY,
        id TEXT NOT NULL,
        version TEXT NOT NULL,
        name TEXT NOT NULL,
        type TEXT NOT NULL,
        digest TEXT NOT NULL,
        signer TEXT NOT NULL,
        valid_until INTEGER
    ) WITHOUT ROWID;
INSERT INTO packs VALUES('pack:acme.handbook@1.0.0','acme.handbook','1.0.0','acme.handbook','knowledge','44066bd662ce32792f774b9ff8839563a1f6b99f23cf01679b1237ffaf666b0d','ed25519:AtkOuBXpMIJ_1MTh-kzSngWhss091HdIdwcTCdkdaR8',NULL);
CREATE TABLE pack_mounts (
        namespace TEXT NOT NULL,
        pack TEXT NOT NULL REFERENCES packs,
        path TEXT NOT NULL,
        checksum TEXT NOT NULL,
        mounted_at INTEGER NOT NULL,
        mounted_by TEXT NOT NULL,
        enabled INTEGER NOT NULL,
        pinned INTEGER NOT NULL,
        PRIMARY KEY (namespace, pack)
    ) WITHOUT ROWID;
INSERT INTO pack_mounts VALUES('default','pack:acme.handbook@1.0.0','/elsewhere/handbook.banyanpack','sha256:e2451dcbb0c5602b451c8cddefd5077f552bbf6bc99b53b37707990c00ff80bd',1798801732771912,'user',1,0);
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO publishers VALUES('ed25519:AtkOuBXpMIJ_1MTh-kzSngWhss091HdIdwcTCdkdaR8','You');
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
INSERT INTO authority VALUES('urn:nps:ca:local.banyan:root','ed25519:34MOkLy2pBJeiOtH894QyItIXR9XxavXpF0YeRjIzZc');
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
INSERT INTO certificates VALUES(1,'urn:nps:agent:local.banyan:my-editor','ed25519:dcA4r5HHGFC5SChoJWd2SzwRJOjaN-0A0C3lqpFHUoM','{"frame": "0x20", "nid": "urn:nps:agent:local.banyan:my-editor", "pub_key": "ed25519:dcA4r5HHGFC5SChoJWd2SzwRJOjaN-0A0C3lqpFHUoM", "capabilities": ["memory.read", "memory.write"], "scope": {}, "issued_by": "urn:nps:ca:local.banyan:root", "serial": "0000000000000001", "issued_at": "2027-01-01T11:08:52.5998020Z", "expires_at": "2027-01-31T11:08:52.5998020Z", "signature": "ed25519:YwPef7Z2B87HYr1pFADt1WuEelzzXjBlRrDL2syr03I72iDYJKsnrZPKhjezlwgm98BxW3Vlw2Pw5IcI_XgNAg"}',NULL,NULL);
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
INSERT INTO operators VALUES('ae441bdb-f202-479a-9a13-866706414959','admin','$argon2id$v=19$m=65536,t=3,p=4$ZD2L5mubtMiUiajtcSv9kg$8YEtSaN8YJ6bGg3FQ4R1gDozKvDWvRHubMdjlqdd38w');
CREATE TABLE operator_sessions (
        id TEXT PRIMARY KEY,
        operator TEXT NOT NULL REFERENCES operators,
        refresh TEXT NOT NULL UNIQUE,
        expires_at REAL NOT NULL
    );
CREATE TABLE setup_codes (code TEXT PRIMARY KEY, expires_at REAL NOT NULL);
CREATE TABLE action_results (
        key TEXT PRIMARY KEY, request TEXT NOT NULL, result TEXT NOT NULL, expires_at REAL NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE trust (folder TEXT PRIMARY KEY, marks TEXT, declined TEXT, restrictions TEXT) WITHOUT ROWID;
INSERT INTO trust VALUES('PROJECT','["", ""]',NULL,'{"values": {}, "guards": []}');
CREATE TABLE claims (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        pattern TEXT NOT NULL,
        at REAL NOT NULL,
        UNIQUE (goal_id, pattern)
    );
CREATE TABLE peer_messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        sender_id TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE,
        text_id INTEGER NOT NULL REFERENCES texts
    );
CREATE TABLE experiments (
        id INTEGER PRIMARY KEY,
        goal_id TEXT NOT NULL REFERENCES goals,
        tree TEXT NOT NULL,
        command TEXT NOT NULL,
        environment TEXT NOT NULL,
        repeat INTEGER NOT NULL,
        exit_code INTEGER,
        seconds REAL NOT NULL,
        tests TEXT
    );
CREATE TABLE drafts (place TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE viewed_files (
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        path TEXT NOT NULL,
        blob TEXT NOT NULL,
        line INTEGER NOT NULL,
        at REAL NOT NULL,
        PRIMARY KEY (goal_id, path)
    ) WITHOUT ROWID;
CREATE TABLE memory_languages (read_to INTEGER NOT NULL, passages INTEGER NOT NULL, others INTEGER NOT NULL);
INSERT INTO memory_languages VALUES(0,0,0);
CREATE TABLE schedules (
        id TEXT PRIMARY KEY,
        project_id TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        cron TEXT NOT NULL,
        goal TEXT NOT NULL,
        plan TEXT,
        terms TEXT NOT NULL,
        run_cap TEXT NOT NULL,
        month_cap TEXT NOT NULL,
        remote TEXT,
        since REAL NOT NULL,
        failures INTEGER NOT NULL DEFAULT 0,
        paused TEXT,
        UNIQUE (project_id, name)
    );
CREATE TABLE schedule_runs (
        id INTEGER PRIMARY KEY,
        schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
        due REAL,
        started_at REAL NOT NULL,
        goal_id TEXT,
        outcome TEXT,
        note TEXT NOT NULL DEFAULT '',
        settled_head TEXT,
        is_told INTEGER NOT NULL DEFAULT 0,
        UNIQUE (schedule_id, due)
    );
CREATE TABLE publications (
        id INTEGER PRIMARY KEY,
        goal_id TEXT NOT NULL,
        remote TEXT NOT NULL,
        branch TEXT NOT NULL,
        base TEXT NOT NULL,
        start TEXT NOT NULL,
        tip TEXT NOT NULL,
        is_pushed INTEGER NOT NULL DEFAULT 0,
        address TEXT NOT NULL DEFAULT '',
        has_pull_request INTEGER NOT NULL DEFAULT 0,
        note TEXT NOT NULL DEFAULT ''
    );
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_words','memory_words',0,'CREATE VIRTUAL TABLE memory_words USING fts5 (
        words, columnsize = 0, tokenize = "porter unicode61 remove_diacritics 2 categories ''L* N* Co Mn Mc''"
    )');
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_terms','memory_terms',0,'CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_words, instance)');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('events',114);
INSERT INTO sqlite_sequence VALUES('rules',1);
INSERT INTO sqlite_sequence VALUES('memory_chunks',14);
INSERT INTO sqlite_sequence VALUES('retention_rules',1);
INSERT INTO sqlite_sequence VALUES('certificates',1);
INSERT INTO sqlite_sequence VALUES('findings',1);
INSERT INTO sqlite_sequence VALUES('messages',1);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX goals_by_project ON goals (project_id);
CREATE INDEX tasks_by_state ON tasks (goal_id, state, position);
CREATE INDEX tasks_by_parent ON tasks (parent_id);
CREATE INDEX tasks_by_position ON tasks (goal_id, position);
CREATE INDEX tasks_by_key ON tasks (goal_id, key);
CREATE INDEX tasks_by_sponsor ON tasks (sponsor_id) WHERE sponsor_id IS NOT NULL;
CREATE INDEX tasks_by_blocker ON tasks (blocked_by) WHERE blocked_by IS NOT NULL;
CREATE INDEX ready_readers ON tasks (goal_id, position)
        WHERE state = 'ready' AND role NOT IN ('executor', 'repair');
CREATE INDEX dependants ON dependencies (after_id);
CREATE INDEX events_by_goal ON events (goal_id);
CREATE INDEX steps_by_task ON steps (task_id, round);
CREATE INDEX check_runs_by_task ON check_runs (task_id);
CREATE INDEX check_runs_by_tree ON check_runs (goal_id, tree, command);
CREATE INDEX requests_by_state ON requests (state, goal_id);
CREATE INDEX decisions_by_goal ON decisions (goal_id);
CREATE INDEX memories_by_revision ON memories (revision);
CREATE INDEX memories_forgotten ON memories (revision) WHERE forgotten;
CREATE INDEX memories_by_update ON memories (updated_at) WHERE NOT forgotten;
CREATE INDEX memories_by_file ON memories (source, location) WHERE NOT forgotten;
CREATE INDEX memories_by_facet ON memories (namespace, kind, source, pinned, standing, forgotten)
        WHERE NOT forgotten;
CREATE INDEX cards_by_standing ON memories (standing, namespace) WHERE standing != '' AND NOT forgotten;
CREATE INDEX memories_pinned ON memories (namespace) WHERE pinned AND NOT forgotten;
CREATE INDEX memories_by_place ON memories (place) WHERE length(place) = length(likeness);
CREATE INDEX memories_by_likeness ON memories (likeness) WHERE likeness IS NOT NULL;
CREATE INDEX memory_labels_by_label ON memory_labels (type, label);
CREATE INDEX memory_chunks_by_memory ON memory_chunks (memory);
CREATE INDEX card_ratings_by_task ON card_ratings (task_id);
CREATE INDEX template_goals_by_memory ON template_goals (memory_id);
CREATE INDEX goals_by_conversation ON goals (conversation_id) WHERE conversation_id IS NOT NULL;
CREATE INDEX messages_by_task ON messages (task_id, step_id);
CREATE INDEX messages_by_text ON messages (text_id);
CREATE INDEX steps_by_text ON steps (text_id);
CREATE INDEX steps_by_data ON steps (data_id);
CREATE INDEX attempts_by_text ON attempts (feedback_id);
CREATE INDEX check_runs_by_text ON check_runs (output_id);
CREATE INDEX findings_by_goal ON findings (goal_id);
CREATE INDEX memory_chunks_by_seal ON memory_chunks (seal);
CREATE UNIQUE INDEX retention_jobs_open ON retention_jobs (rule) WHERE state = 'open';
CREATE INDEX certificates_by_nid ON certificates (nid);
CREATE INDEX action_results_by_expiry ON action_results (expires_at);
CREATE INDEX peer_messages_by_goal ON peer_messages (goal_id);
CREATE INDEX memories_in_library ON memories (source) WHERE NOT forgotten AND source != '' AND namespace IN ('default', 'user');
CREATE INDEX experiments_by_tree ON experiments (goal_id, tree);
CREATE INDEX goals_by_showing ON goals (shown_in) WHERE shown_in IS NOT NULL;
CREATE INDEX messages_by_attachments ON messages (attachments_id) WHERE attachments_id IS NOT NULL;
CREATE INDEX schedule_runs_by_goal ON schedule_runs (goal_id);
CREATE INDEX schedule_runs_untold ON schedule_runs (started_at) WHERE NOT is_told;
CREATE INDEX publications_by_goal ON publications (goal_id);
CREATE TRIGGER memory_events_refuse_delete BEFORE DELETE ON memory_events
        WHEN EXISTS (SELECT 1 FROM memory_texts WHERE id = OLD.text)
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only, until a memory is purged'); END;
CREATE TRIGGER memory_events_refuse_update BEFORE UPDATE ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END;
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=21;
