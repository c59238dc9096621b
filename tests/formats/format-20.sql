PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2026-12-31 23:09:35.228208+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2026-12-31 23:09:35.231812+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2026-12-31 23:09:35.241475+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2026-12-31 23:09:35.244073+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2026-12-31 23:09:35.246855+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2026-12-31 23:09:35.260538+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2026-12-31 23:09:35.265757+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2026-12-31 23:09:35.266983+00:00');
INSERT INTO _sqlite_migrations VALUES(9,'banyan','m009_environment','2026-12-31 23:09:35.278571+00:00');
INSERT INTO _sqlite_migrations VALUES(10,'banyan','m010_sharing','2026-12-31 23:09:35.284361+00:00');
INSERT INTO _sqlite_migrations VALUES(11,'banyan','m011_spending','2026-12-31 23:09:35.294349+00:00');
INSERT INTO _sqlite_migrations VALUES(12,'banyan','m012_stage_terms','2026-12-31 23:09:35.296460+00:00');
INSERT INTO _sqlite_migrations VALUES(13,'banyan','m013_proof','2026-12-31 23:09:35.319537+00:00');
INSERT INTO _sqlite_migrations VALUES(14,'banyan','m014_cached_weight','2026-12-31 23:09:35.323226+00:00');
INSERT INTO _sqlite_migrations VALUES(15,'banyan','m015_spellings','2026-12-31 23:09:35.324068+00:00');
INSERT INTO _sqlite_migrations VALUES(16,'banyan','m016_one_box','2026-12-31 23:09:35.336317+00:00');
INSERT INTO _sqlite_migrations VALUES(17,'banyan','m017_languages','2026-12-31 23:09:35.336979+00:00');
INSERT INTO _sqlite_migrations VALUES(18,'banyan','m018_named_turns','2026-12-31 23:09:35.337505+00:00');
INSERT INTO _sqlite_migrations VALUES(19,'banyan','m019_standing_work','2026-12-31 23:09:35.340366+00:00');
INSERT INTO _sqlite_migrations VALUES(20,'banyan','m020_machines','2026-12-31 23:09:35.344310+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO texts VALUES(1,X'89748599bf104b32780b40346f1ea2a1ed6be46e414acb217b23b306e5be0e7b',replace('# The goal\nReview the uncommitted changes\n\n# The project''s files of rules\nIt has none.\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Correctness, project standards, past lessons\n- correctness: Logic that gives a wrong result: boundaries, empty and missing values, order, state, and errors that are swallowed. Follow\nthe callers of whatever changed.\n- standards: Departures from the project''s own written rules or from what the neighbouring code plainly does.\nLeave to a linter what it would find. Name the rule or the precedent. Do not bring rules of your own.\n- lessons: Where the change goes against a note or rule from the user''s memory, if you were given any. Quote it.\n','\n',char(10)));
INSERT INTO texts VALUES(2,X'a3ee49ecc8c62212f245524870e0eda700c77ce8d830916c8ee37be1d7310e73','{"memories": [{"id": "e2d1cafd-589c-47ab-81e7-5c798e686e2f", "version": 1, "passage": [0, 31]}], "opens": "full", "told": [], "shared": 309}');
INSERT INTO texts VALUES(3,X'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','');
INSERT INTO texts VALUES(4,X'64c47e12f988ce5c99a9fc6e4d87b857e878f5024e3f16a11d6be5ed477a78c3','{"calls": [{"id": "call_1", "name": "report", "arguments": "{\"findings\": [{\"file\": \"total.py\", \"quote\": \"return sum(rows[1:])\", \"title\": \"The first row is skipped\", \"line\": 2, \"severity\": \"high\", \"confidence\": 0.6, \"evidence\": \"It shows when: the first row is skipped.\"}]}"}], "sent": {"parts": {"instructions": 316, "tools": 1555, "messages": 296, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[1, 373]], "exact": false, "uncorrected": 2244, "window": 128000, "assumed": true, "digest": "2549eadeaa563b04"}}');
INSERT INTO texts VALUES(5,X'43740fbd21ed7ea2e926355704eca11fd6b47082e6c31bb625ac65f3cd728e8c','handing in its report');
INSERT INTO texts VALUES(6,X'645c4c9bd1e10f7dff4bc37263eb65fef09e174694e16cf6405d97e1322d58bc','{"key": "2.0"}');
INSERT INTO texts VALUES(7,X'e2c48c7c161a9b39be9cef5f24fb8a4155377a0c3e445ea8e0c7bbaf940d2730','Do talk.');
INSERT INTO texts VALUES(8,X'aa9a07a99239b2ef83c7c91e33eaa253f5dcc5c7ab4b4a70adbbe2dcb9213077','{"memories": [{"id": "e2d1cafd-589c-47ab-81e7-5c798e686e2f", "version": 1, "passage": [0, 31]}], "message": 1, "opens": "conversation", "said": "say", "images": [], "attachments": []}');
INSERT INTO texts VALUES(9,X'1e59f968e4cf921181be104348303357db3637f2c1a80cf6b1bc6e84bb958941','Let me see.');
INSERT INTO texts VALUES(10,X'28297a853b4dab95829a4470d752fcbcaefa03035d7ccb1cd5ec68d58b2a717c','{"calls": [{"id": "call_2", "name": "write_file", "arguments": "{\"path\": \"talk.txt\", \"content\": \"Talk\"}"}], "sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[4, 87]], "exact": false, "uncorrected": 4192, "window": 128000, "assumed": true, "digest": "d0b47e29a8e5ee6c"}}');
INSERT INTO texts VALUES(11,X'f34f6f7f603027fb670c2e8df88aa2108090448e7a4c38661636cf1badcea790','writing talk.txt');
INSERT INTO texts VALUES(12,X'c6769bf9ef781897b56e3492fb26a648d3946f0d033345cdb713d1b75c345bab','{"key": "5.0"}');
INSERT INTO texts VALUES(13,X'cb64fe814de8ef241d9c0793b81c02e2e3bee17cdcf6880cee82a3255f38626a','Wrote talk.txt.');
INSERT INTO texts VALUES(14,X'297983db463c467340bc4544efba55421b49528d2604ee1c2df0c5cc990bad49','{"before": "f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49", "saw": {"talk.txt": "449f5a775762cdc5"}, "key": "5.0", "tool": "write_file", "call_id": "call_2", "plain": true, "changed": ["talk.txt"]}');
INSERT INTO texts VALUES(15,X'0f761828df68d12b0d79b4f5514dda7a478a6f6d6bb04b9fe0dd81567df05f70','It adds things up.');
INSERT INTO texts VALUES(16,X'5b5b16172a1794b19d2d1ae1bc1a032d5a82d1ee204f5bc06e896d3fa0790ace','{"sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 42, "results": 13}, "messages": 3, "largest": [[4, 87], [5, 42], [7, 13]], "exact": false, "uncorrected": 4247, "window": 128000, "assumed": true, "digest": "c5d9de5afb3ea18e"}}');
INSERT INTO texts VALUES(17,X'f9437f5dd6b7be3e6a70fa7aac7e0c3e4371340939540c834615ede2c3d3776c',replace('# Your task: Greet\nDo greet.\n\n# It is one part of\n- Greet the reader\n\n# You may change\nAny file.\n\n# Checks that must pass\n- test -f hello.txt\n\n# How the checks stood before any work\n<data-f2944f5f>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n“test -f hello.txt” fails in 0.0 s, with exit code 1.\n</data-f2944f5f>','\n',char(10)));
INSERT INTO texts VALUES(18,X'47000228c1c781f5b06ddc8971edc2baab24fe42949549c1b952bb50b8062f88','{"memories": [{"id": "e2d1cafd-589c-47ab-81e7-5c798e686e2f", "version": 1, "passage": [0, 31]}], "opens": "full", "told": ["environment"]}');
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
INSERT INTO projects VALUES('d8ce2414b59c','PROJECT',1798758586.0853955745);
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
INSERT INTO goals VALUES('1cdcf9ff5c3e','d8ce2414b59c','Review the uncommitted changes','done','approved',NULL,1,'heavy and fast at 127.0.0.1, with no key','9d9a292c54d5c7c736f2c74d9813053b54004385','{"is_repository": true, "head": "823364af6710a429398bbda453e6a734056c232d", "uncommitted": ["total.py"]}','9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,NULL,NULL,NULL,NULL,1,100,20,NULL,1,NULL,1798758583.858798027,NULL,NULL,'review',NULL,0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('5c5a0424ec19','d8ce2414b59c','Do talk.','done','conversation',NULL,1,'heavy and fast at 127.0.0.1, with no key','e289ad8f76f042d6c436dfc25b14c44763fb7bfd','{"is_repository": true, "head": "823364af6710a429398bbda453e6a734056c232d", "uncommitted": []}','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,NULL,NULL,NULL,NULL,2,200,40,NULL,0,'[]',1798758584.5656740664,NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('b90027251a49','d8ce2414b59c','Greet the reader','done','approved',NULL,3,'heavy and fast at 127.0.0.1, with no key','077ab0e81b9fbc60b531a72a374d346d8e4df39e','{"is_repository": true, "head": "823364af6710a429398bbda453e6a734056c232d", "uncommitted": []}','bd1745f0946b1bbe37b99cc887d6176b77fe83e1',NULL,NULL,NULL,NULL,NULL,3,300,60,0.0017999999999999999507,0,NULL,1798758584.8784463405,NULL,NULL,NULL,'{"subject": "9c7d1b86e61bb701", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.019091492998995818, "passed": null, "red": [], "is_blocked": false, "fault": null}, {"command": "test -f hello.txt", "exit_code": 1, "seconds": 0.018429302002914483, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {"true": "looks at nothing in the project, so it cannot prove the work", "test -f hello.txt": "looks only at whether a file exists, so it cannot prove the work"}}',0,0,NULL,NULL,0,NULL,NULL,NULL);
INSERT INTO goals VALUES('5d78e52bb178','d8ce2414b59c','Fetch the rates','blocked','approved',NULL,2,'heavy and fast at 127.0.0.1, with no key','d7dff85215737911cec890141287043647f5e8a5','{"is_repository": true, "head": "823364af6710a429398bbda453e6a734056c232d", "uncommitted": []}','d7dff85215737911cec890141287043647f5e8a5',NULL,NULL,NULL,NULL,NULL,2,200,40,0.0011999999999999998948,0,NULL,1798758586.0855722428,NULL,NULL,NULL,'{"subject": "7d515efa10bd01fd", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.014501802001177566, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {}}',0,0,NULL,NULL,0,NULL,NULL,NULL);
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
INSERT INTO tasks VALUES('1cdcf9ff5c3e','1cdcf9ff5c3e',NULL,0,'root','Review the uncommitted changes','{"objective": "Review the uncommitted changes", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),NULL,0,'9d9a292c54d5c7c736f2c74d9813053b54004385','9d9a292c54d5c7c736f2c74d9813053b54004385',0.013507322000805288553,1798758584.0227575302,1798758584.4249448776,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.35728676100188749842,0,'none','{"proof": "none", "commit": "9d9a292c54d5c7c736f2c74d9813053b54004385", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": [], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('162b389b8e2e','1cdcf9ff5c3e','1cdcf9ff5c3e',1,'stage:review','Review panel','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": "review", "perspective": "", "diff_range": ["a845bc0ec49a0e92cbc4aea0f9f7e3e547aaab3f", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','lead','done',0,0,1,0,'[]',NULL,NULL,0,'9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,0.061934518002090044319,1798758584.0662133694,1798758584.4061915874,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.34377943900108220987,0,NULL,NULL);
INSERT INTO tasks VALUES('a974008ca8f8','1cdcf9ff5c3e','162b389b8e2e',2,'stage:review/correctness','Correctness, project standards, past lessons','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tier": "heavy"}, "stage_kind": "review", "perspective": "correctness+standards+lessons", "diff_range": ["a845bc0ec49a0e92cbc4aea0f9f7e3e547aaab3f", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','adviser','done',0,0,1,0,'[]',NULL,NULL,0,'9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,0.28184492099899216555,1798758584.0870671272,1798758584.3653523922,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.28184492099899216555,0,NULL,NULL);
INSERT INTO tasks VALUES('5c5a0424ec19','5c5a0424ec19',NULL,0,'root','Do talk.','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 20000000}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','assistant','done',0,0,1,0,'[]',NULL,NULL,0,NULL,NULL,0.18155521799781126901,1798758584.6434538364,1798758584.8223443031,NULL,NULL,0,NULL,NULL,NULL,240,0.0,0.18155521799781126901,0,NULL,NULL);
INSERT INTO tasks VALUES('b90027251a49','b90027251a49',NULL,0,'root','Greet the reader','{"objective": "Greet the reader", "after": [], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]','Greet: Finished.',NULL,0,'077ab0e81b9fbc60b531a72a374d346d8e4df39e','bd1745f0946b1bbe37b99cc887d6176b77fe83e1',0.073945942000136710703,1798758585.2128877639,1798758585.8847658634,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.52385050100565422326,0,'checked','{"proof": "checked", "commit": "bd1745f0946b1bbe37b99cc887d6176b77fe83e1", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctrue\u201d looks at nothing in the project.", "\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 1, "uncovered": [{"path": "hello.txt", "line": 1, "why": "No check is known to notice this.", "is_tried": true}], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('cd417f87a402','b90027251a49','b90027251a49',1,'greet','Greet','{"objective": "Do greet.", "after": [], "writes": [], "protect": [], "checks": ["test -f hello.txt"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','done',0,0,1,1,'[]','Finished.',NULL,0,'077ab0e81b9fbc60b531a72a374d346d8e4df39e','bfd4d2af913890a80e5772e1cf46e37562d613c0',0.44990455900551751255,1798758585.2328958511,1798758585.808768034,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.44990455900551751255,0,'checked','{"proof": "checked", "commit": "bd1745f0946b1bbe37b99cc887d6176b77fe83e1", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 0}');
INSERT INTO tasks VALUES('5d78e52bb178','5d78e52bb178',NULL,0,'root','Fetch the rates','{"objective": "Fetch the rates", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','running',0,1,1,0,'[]',NULL,NULL,0,'d7dff85215737911cec890141287043647f5e8a5',NULL,0.0,1798758586.406904459,NULL,NULL,NULL,0,NULL,NULL,NULL,240,0.0011999999999999998948,0.14527597200140007771,0,NULL,NULL);
INSERT INTO tasks VALUES('eec9053ecff8','5d78e52bb178','5d78e52bb178',1,'fetch','Fetch','{"objective": "Do fetch.", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','blocked',0,0,1,0,'[]',NULL,NULL,0,'d7dff85215737911cec890141287043647f5e8a5','af30221a38d50506bff460e8acde0ac25abef56a',0.14527597200140007771,1798758586.4256429671,NULL,NULL,NULL,0,NULL,'b5a8d79fb540',NULL,240,0.0011999999999999998948,0.14527597200140007771,0,NULL,NULL);
CREATE TABLE dependencies (
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        after_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        PRIMARY KEY (task_id, after_id)
    ) WITHOUT ROWID;
CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        kind TEXT NOT NULL,
        goal_id TEXT,
        task_id TEXT,
        data TEXT NOT NULL
    );
INSERT INTO events VALUES(1,1798758575.3682425022,'trust.changed',NULL,NULL,'{}');
INSERT INTO events VALUES(2,1798758575.5345795154,'rule.saved',NULL,NULL,'{}');
INSERT INTO events VALUES(3,1798758582.2968764305,'learning',NULL,NULL,'{}');
INSERT INTO events VALUES(4,1798758583.8593714237,'goal.created','1cdcf9ff5c3e',NULL,'{}');
INSERT INTO events VALUES(5,1798758583.8600218295,'goal.grown','1cdcf9ff5c3e','1cdcf9ff5c3e','{"added": ["162b389b8e2e"], "background": false}');
INSERT INTO events VALUES(6,1798758583.8601264954,'task.state','1cdcf9ff5c3e','1cdcf9ff5c3e','{"state": "waiting"}');
INSERT INTO events VALUES(7,1798758583.8644545078,'goal.state','1cdcf9ff5c3e',NULL,'{"state": "running"}');
INSERT INTO events VALUES(8,1798758583.9053280354,'goal.claimed','1cdcf9ff5c3e',NULL,'{}');
INSERT INTO events VALUES(9,1798758584.022919178,'task.state','1cdcf9ff5c3e','1cdcf9ff5c3e','{"state": "running"}');
INSERT INTO events VALUES(10,1798758584.0236971377,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "ready"}');
INSERT INTO events VALUES(11,1798758584.0663750171,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(12,1798758584.0851531028,'goal.grown','1cdcf9ff5c3e','162b389b8e2e','{"added": ["a974008ca8f8"], "background": false}');
INSERT INTO events VALUES(13,1798758584.0852150917,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "running"}');
INSERT INTO events VALUES(14,1798758584.085556507,'task.state','1cdcf9ff5c3e','a974008ca8f8','{"state": "ready"}');
INSERT INTO events VALUES(15,1798758584.0871057509,'task.state','1cdcf9ff5c3e','a974008ca8f8','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(16,1798758584.2755239009,'step','1cdcf9ff5c3e','a974008ca8f8','{"step": 1, "step_kind": "prompt"}');
INSERT INTO events VALUES(17,1798758584.3475136756,'step','1cdcf9ff5c3e','a974008ca8f8','{"step": 2, "step_kind": "reply"}');
INSERT INTO events VALUES(18,1798758584.3637785911,'step','1cdcf9ff5c3e','a974008ca8f8','{"step": 3, "step_kind": "intent"}');
INSERT INTO events VALUES(19,1798758584.3654983043,'task.state','1cdcf9ff5c3e','a974008ca8f8','{"state": "done"}');
INSERT INTO events VALUES(20,1798758584.366434574,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "ready"}');
INSERT INTO events VALUES(21,1798758584.3684990406,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "running", "worker": 2}');
INSERT INTO events VALUES(22,1798758584.4063282013,'task.state','1cdcf9ff5c3e','162b389b8e2e','{"state": "done"}');
INSERT INTO events VALUES(23,1798758584.4068286418,'task.state','1cdcf9ff5c3e','1cdcf9ff5c3e','{"state": "ready"}');
INSERT INTO events VALUES(24,1798758584.4141435623,'task.state','1cdcf9ff5c3e','1cdcf9ff5c3e','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(25,1798758584.4245889187,'attempt','1cdcf9ff5c3e','1cdcf9ff5c3e','{"outcome": "passed"}');
INSERT INTO events VALUES(26,1798758584.4250211715,'task.state','1cdcf9ff5c3e','1cdcf9ff5c3e','{"state": "done"}');
INSERT INTO events VALUES(27,1798758584.4445316791,'goal.state','1cdcf9ff5c3e',NULL,'{"state": "done"}');
INSERT INTO events VALUES(28,1798758584.4846777916,'goal.released','1cdcf9ff5c3e',NULL,'{}');
INSERT INTO events VALUES(29,1798758584.5665252208,'goal.created','5c5a0424ec19',NULL,'{}');
INSERT INTO events VALUES(30,1798758584.5670506954,'conversation.changed','5c5a0424ec19',NULL,'{}');
INSERT INTO events VALUES(31,1798758584.5748257636,'task.state','5c5a0424ec19','5c5a0424ec19','{"state": "ready"}');
INSERT INTO events VALUES(32,1798758584.5750062466,'goal.state','5c5a0424ec19',NULL,'{"state": "running"}');
INSERT INTO events VALUES(33,1798758584.5756418705,'message.queued','5c5a0424ec19','5c5a0424ec19','{}');
INSERT INTO events VALUES(34,1798758584.6423857212,'goal.claimed','5c5a0424ec19',NULL,'{}');
INSERT INTO events VALUES(35,1798758584.643526554,'task.state','5c5a0424ec19','5c5a0424ec19','{"state": "running"}');
INSERT INTO events VALUES(36,1798758584.7510330676,'step','5c5a0424ec19','5c5a0424ec19','{"step": 4, "step_kind": "prompt"}');
INSERT INTO events VALUES(37,1798758584.7794296741,'step','5c5a0424ec19','5c5a0424ec19','{"step": 5, "step_kind": "reply"}');
INSERT INTO events VALUES(38,1798758584.7825593948,'step','5c5a0424ec19','5c5a0424ec19','{"step": 6, "step_kind": "intent"}');
INSERT INTO events VALUES(39,1798758584.8053863048,'step','5c5a0424ec19','5c5a0424ec19','{"step": 7, "step_kind": "result"}');
INSERT INTO events VALUES(40,1798758584.8192291259,'step','5c5a0424ec19','5c5a0424ec19','{"step": 8, "step_kind": "reply"}');
INSERT INTO events VALUES(41,1798758584.8224067687,'task.state','5c5a0424ec19','5c5a0424ec19','{"state": "done"}');
INSERT INTO events VALUES(42,1798758584.8234651089,'goal.state','5c5a0424ec19',NULL,'{"state": "done"}');
INSERT INTO events VALUES(43,1798758584.8239963054,'request.opened','5c5a0424ec19','5c5a0424ec19','{"request": "56d983cef330", "request_kind": "merge"}');
INSERT INTO events VALUES(44,1798758584.8300070763,'goal.released','5c5a0424ec19',NULL,'{}');
INSERT INTO events VALUES(45,1798758584.8792791366,'goal.created','b90027251a49',NULL,'{}');
INSERT INTO events VALUES(46,1798758584.8812758922,'task.state','b90027251a49','b90027251a49','{"state": "waiting"}');
INSERT INTO events VALUES(47,1798758584.8813879489,'goal.state','b90027251a49',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(48,1798758584.881573677,'request.opened','b90027251a49','b90027251a49','{"request": "aba80a7e4374", "request_kind": "plan"}');
INSERT INTO events VALUES(49,1798758584.9791553021,'trial','b90027251a49',NULL,'{"finished": false}');
INSERT INTO events VALUES(50,1798758585.1002118588,'check','b90027251a49','b90027251a49','{"check": 1, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(51,1798758585.1332097053,'check','b90027251a49','b90027251a49','{"check": 2, "phase": "trial", "passed": false}');
INSERT INTO events VALUES(52,1798758585.133853197,'trial','b90027251a49',NULL,'{"finished": true}');
INSERT INTO events VALUES(53,1798758585.1459093094,'request.closed','b90027251a49','b90027251a49','{"request": "aba80a7e4374", "state": "approved"}');
INSERT INTO events VALUES(54,1798758585.1462187767,'goal.state','b90027251a49',NULL,'{"state": "running"}');
INSERT INTO events VALUES(55,1798758585.1741576194,'goal.claimed','b90027251a49',NULL,'{}');
INSERT INTO events VALUES(56,1798758585.2130377292,'task.state','b90027251a49','b90027251a49','{"state": "running"}');
INSERT INTO events VALUES(57,1798758585.2141900062,'task.state','b90027251a49','cd417f87a402','{"state": "ready"}');
INSERT INTO events VALUES(58,1798758585.2329761982,'task.state','b90027251a49','cd417f87a402','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(59,1798758585.2659704685,'check','b90027251a49','cd417f87a402','{"check": 3, "phase": "before", "passed": false}');
INSERT INTO events VALUES(60,1798758585.2864170074,'step','b90027251a49','cd417f87a402','{"step": 9, "step_kind": "prompt"}');
INSERT INTO events VALUES(61,1798758585.3413569927,'step','b90027251a49','cd417f87a402','{"step": 10, "step_kind": "reply"}');
INSERT INTO events VALUES(62,1798758585.34455657,'step','b90027251a49','cd417f87a402','{"step": 11, "step_kind": "intent"}');
INSERT INTO events VALUES(63,1798758585.345806837,'request.opened','b90027251a49','cd417f87a402','{"request": "e360ed7db157", "request_kind": "question"}');
INSERT INTO events VALUES(64,1798758585.3460083007,'task.state','b90027251a49','cd417f87a402','{"state": "blocked"}');
INSERT INTO events VALUES(65,1798758585.3519437313,'goal.state','b90027251a49',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(66,1798758585.3579292297,'goal.released','b90027251a49',NULL,'{}');
INSERT INTO events VALUES(67,1798758585.3782076836,'request.closed','b90027251a49','cd417f87a402','{"request": "e360ed7db157", "state": "answered"}');
INSERT INTO events VALUES(68,1798758585.3789067268,'decision','b90027251a49','b90027251a49','{"decision": 1}');
INSERT INTO events VALUES(69,1798758585.3794329166,'task.state','b90027251a49','cd417f87a402','{"state": "ready"}');
INSERT INTO events VALUES(70,1798758585.3797783851,'goal.state','b90027251a49',NULL,'{"state": "running"}');
INSERT INTO events VALUES(71,1798758585.4213657379,'goal.claimed','b90027251a49',NULL,'{}');
INSERT INTO events VALUES(72,1798758585.4787726402,'task.state','b90027251a49','cd417f87a402','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(73,1798758585.5038976668,'step','b90027251a49','cd417f87a402','{"step": 12, "step_kind": "result"}');
INSERT INTO events VALUES(74,1798758585.5444114207,'step','b90027251a49','cd417f87a402','{"step": 13, "step_kind": "reply"}');
INSERT INTO events VALUES(75,1798758585.5485072136,'step','b90027251a49','cd417f87a402','{"step": 14, "step_kind": "intent"}');
INSERT INTO events VALUES(76,1798758585.5727977752,'step','b90027251a49','cd417f87a402','{"step": 15, "step_kind": "result"}');
INSERT INTO events VALUES(77,1798758585.5993287563,'step','b90027251a49','cd417f87a402','{"step": 16, "step_kind": "reply"}');
INSERT INTO events VALUES(78,1798758585.6021242142,'step','b90027251a49','cd417f87a402','{"step": 17, "step_kind": "intent"}');
INSERT INTO events VALUES(79,1798758585.6044883727,'task.state','b90027251a49','cd417f87a402','{"state": "verifying"}');
INSERT INTO events VALUES(80,1798758585.7276825905,'check','b90027251a49','cd417f87a402','{"check": 4, "phase": "work", "passed": true}');
INSERT INTO events VALUES(81,1798758585.8083972931,'attempt','b90027251a49','cd417f87a402','{"outcome": "passed"}');
INSERT INTO events VALUES(82,1798758585.808933258,'task.state','b90027251a49','cd417f87a402','{"state": "done"}');
INSERT INTO events VALUES(83,1798758585.8096201419,'task.state','b90027251a49','b90027251a49','{"state": "ready"}');
INSERT INTO events VALUES(84,1798758585.8125379086,'task.state','b90027251a49','b90027251a49','{"state": "verifying", "worker": 2}');
INSERT INTO events VALUES(85,1798758585.8173120021,'check','b90027251a49','b90027251a49','{"check": 5, "phase": "before", "passed": true}');
INSERT INTO events VALUES(86,1798758585.8206722736,'check','b90027251a49','b90027251a49','{"check": 6, "phase": "final", "passed": true}');
INSERT INTO events VALUES(87,1798758585.8589856624,'check','b90027251a49','b90027251a49','{"check": 7, "phase": "final", "passed": true}');
INSERT INTO events VALUES(88,1798758585.8841125965,'attempt','b90027251a49','b90027251a49','{"outcome": "passed"}');
INSERT INTO events VALUES(89,1798758585.8849349021,'task.state','b90027251a49','b90027251a49','{"state": "done"}');
INSERT INTO events VALUES(90,1798758585.9292960166,'goal.state','b90027251a49',NULL,'{"state": "done"}');
INSERT INTO events VALUES(91,1798758585.9299161434,'request.opened','b90027251a49','b90027251a49','{"request": "12f39a3cafef", "request_kind": "merge"}');
INSERT INTO events VALUES(92,1798758585.938334465,'goal.released','b90027251a49',NULL,'{}');
INSERT INTO events VALUES(93,1798758586.0863661766,'goal.created','5d78e52bb178',NULL,'{}');
INSERT INTO events VALUES(94,1798758586.0884082317,'task.state','5d78e52bb178','5d78e52bb178','{"state": "waiting"}');
INSERT INTO events VALUES(95,1798758586.0885314941,'goal.state','5d78e52bb178',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(96,1798758586.0887596606,'request.opened','5d78e52bb178','5d78e52bb178','{"request": "692b229560fd", "request_kind": "plan"}');
INSERT INTO events VALUES(97,1798758586.1883797645,'trial','5d78e52bb178',NULL,'{"finished": false}');
INSERT INTO events VALUES(98,1798758586.2909212111,'check','5d78e52bb178','5d78e52bb178','{"check": 8, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(99,1798758586.2912251949,'trial','5d78e52bb178',NULL,'{"finished": true}');
INSERT INTO events VALUES(100,1798758586.3235795498,'request.closed','5d78e52bb178','5d78e52bb178','{"request": "692b229560fd", "state": "approved"}');
INSERT INTO events VALUES(101,1798758586.3238987922,'goal.state','5d78e52bb178',NULL,'{"state": "running"}');
INSERT INTO events VALUES(102,1798758586.3521885872,'goal.claimed','5d78e52bb178',NULL,'{}');
INSERT INTO events VALUES(103,1798758586.4070496559,'task.state','5d78e52bb178','5d78e52bb178','{"state": "running"}');
INSERT INTO events VALUES(104,1798758586.4080452919,'task.state','5d78e52bb178','eec9053ecff8','{"state": "ready"}');
INSERT INTO events VALUES(105,1798758586.4257178307,'task.state','5d78e52bb178','eec9053ecff8','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(106,1798758586.4768974781,'step','5d78e52bb178','eec9053ecff8','{"step": 18, "step_kind": "prompt"}');
INSERT INTO events VALUES(107,1798758586.5252945422,'step','5d78e52bb178','eec9053ecff8','{"step": 19, "step_kind": "reply"}');
INSERT INTO events VALUES(108,1798758586.5293648242,'step','5d78e52bb178','eec9053ecff8','{"step": 20, "step_kind": "intent"}');
INSERT INTO events VALUES(109,1798758586.5520641804,'step','5d78e52bb178','eec9053ecff8','{"step": 21, "step_kind": "result"}');
INSERT INTO events VALUES(110,1798758586.5664920807,'step','5d78e52bb178','eec9053ecff8','{"step": 22, "step_kind": "reply"}');
INSERT INTO events VALUES(111,1798758586.5690696239,'request.opened','5d78e52bb178','eec9053ecff8','{"request": "b5a8d79fb540", "request_kind": "command"}');
INSERT INTO events VALUES(112,1798758586.5692100524,'task.state','5d78e52bb178','eec9053ecff8','{"state": "blocked"}');
INSERT INTO events VALUES(113,1798758586.5733442306,'goal.state','5d78e52bb178',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(114,1798758586.5774712562,'goal.released','5d78e52bb178',NULL,'{}');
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
INSERT INTO steps VALUES(1,'a974008ca8f8',1,1798758584.274907589,'prompt',1,2,'9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(2,'a974008ca8f8',1,1798758584.3472037316,'reply',3,4,'9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(3,'a974008ca8f8',1,1798758584.3635094165,'intent',5,6,'9d9a292c54d5c7c736f2c74d9813053b54004385',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(4,'5c5a0424ec19',1,1798758584.7506911754,'prompt',7,8,'e289ad8f76f042d6c436dfc25b14c44763fb7bfd',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(5,'5c5a0424ec19',1,1798758584.7793004512,'reply',9,10,'e289ad8f76f042d6c436dfc25b14c44763fb7bfd',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(6,'5c5a0424ec19',1,1798758584.782438755,'intent',11,12,'e289ad8f76f042d6c436dfc25b14c44763fb7bfd',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(7,'5c5a0424ec19',1,1798758584.8051097392,'result',13,14,'e289ad8f76f042d6c436dfc25b14c44763fb7bfd','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(8,'5c5a0424ec19',1,1798758584.8190996646,'reply',15,16,'e289ad8f76f042d6c436dfc25b14c44763fb7bfd',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(9,'cd417f87a402',1,1798758585.2855634689,'prompt',17,18,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(10,'cd417f87a402',1,1798758585.34115839,'reply',3,19,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(11,'cd417f87a402',1,1798758585.3443913459,'intent',20,21,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(12,'cd417f87a402',1,1798758585.5035493374,'result',23,24,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(13,'cd417f87a402',1,1798758585.5441172123,'reply',3,25,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(14,'cd417f87a402',1,1798758585.5483164787,'intent',26,27,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(15,'cd417f87a402',1,1798758585.5724735259,'result',28,29,'077ab0e81b9fbc60b531a72a374d346d8e4df39e','bfd4d2af913890a80e5772e1cf46e37562d613c0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(16,'cd417f87a402',1,1798758585.5991513729,'reply',3,30,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(17,'cd417f87a402',1,1798758585.601948738,'intent',31,32,'077ab0e81b9fbc60b531a72a374d346d8e4df39e',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(18,'eec9053ecff8',1,1798758586.4765093326,'prompt',33,18,'d7dff85215737911cec890141287043647f5e8a5',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(19,'eec9053ecff8',1,1798758586.5251140594,'reply',3,34,'d7dff85215737911cec890141287043647f5e8a5',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(20,'eec9053ecff8',1,1798758586.5291736125,'intent',35,36,'d7dff85215737911cec890141287043647f5e8a5',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(21,'eec9053ecff8',1,1798758586.551816225,'result',37,38,'d7dff85215737911cec890141287043647f5e8a5','af30221a38d50506bff460e8acde0ac25abef56a',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(22,'eec9053ecff8',1,1798758586.5663795471,'reply',3,39,'d7dff85215737911cec890141287043647f5e8a5',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
INSERT INTO attempts VALUES(1,'1cdcf9ff5c3e',1,'0','passed',3);
INSERT INTO attempts VALUES(2,'cd417f87a402',1,'cd417f87a402/1/16.0','passed',3);
INSERT INTO attempts VALUES(3,'b90027251a49',1,'0','passed',3);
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
INSERT INTO check_runs VALUES(1,'b90027251a49','b90027251a49',1,'trial','true',0,3,0.019091492998995818197,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798758585.0996084213,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(2,'b90027251a49','b90027251a49',1,'trial','test -f hello.txt',1,3,0.018429302002914482727,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798758585.1329679489,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(3,'b90027251a49','cd417f87a402',1,'before','test -f hello.txt',1,3,0.018429302002914482727,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798758585.2654702663,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(4,'b90027251a49','cd417f87a402',1,'work','test -f hello.txt',0,3,0.038320681000186596065,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798758585.726973772,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(5,'b90027251a49','b90027251a49',1,'before','true',0,3,0.019091492998995818197,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798758585.8170244693,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(6,'b90027251a49','b90027251a49',1,'final','test -f hello.txt',0,3,0.038320681000186596065,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798758585.8203463554,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(7,'b90027251a49','b90027251a49',1,'final','true',0,3,0.020879300001979572698,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798758585.8584365845,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
INSERT INTO check_runs VALUES(8,'5d78e52bb178','5d78e52bb178',1,'trial','true',0,3,0.014501802001177566125,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798758586.2905297279,'64110fa91aa19b5d',NULL,NULL,NULL,NULL);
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
INSERT INTO requests VALUES('56d983cef330','merge','5c5a0424ec19','5c5a0424ec19',NULL,'Merge: Do talk.','{}','open',NULL,1798758584.8237922191,NULL);
INSERT INTO requests VALUES('aba80a7e4374','plan','b90027251a49','b90027251a49',NULL,'Plan: Greet the reader','{}','approved',NULL,1798758584.8814797401,1798758585.1457993983);
INSERT INTO requests VALUES('e360ed7db157','question','b90027251a49','cd417f87a402','cd417f87a402/1/10.0','Which greeting?','{"recommendation": "Hello", "alternatives": [], "evidence": "", "disputed": "", "binding": true}','answered','Hello',1798758585.345701456,1798758585.3780207633);
INSERT INTO requests VALUES('12f39a3cafef','merge','b90027251a49','b90027251a49',NULL,'Merge: Greet the reader','{}','open',NULL,1798758585.9297401905,NULL);
INSERT INTO requests VALUES('692b229560fd','plan','5d78e52bb178','5d78e52bb178',NULL,'Plan: Fetch the rates','{}','approved',NULL,1798758586.0886318683,1798758586.3234622478);
INSERT INTO requests VALUES('b5a8d79fb540','command','5d78e52bb178','eec9053ecff8','eec9053ecff8/1/22.0','Run with network: echo fetched','{"effect": "network", "subject": "echo fetched", "preview": "", "sandboxed": true, "rule_words": [["echo", "fetched"]], "installs": false}','open',NULL,1798758586.5689561366,NULL);
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
INSERT INTO rules VALUES(1,'d8ce2414b59c',NULL,1,'command','["git", "status"]');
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
INSERT INTO spend VALUES('2026-12-31','1cdcf9ff5c3e','heavy',1,100,20,0,NULL,0,0);
INSERT INTO spend VALUES('2026-12-31','5c5a0424ec19','heavy',2,200,40,0,NULL,0,0);
INSERT INTO spend VALUES('2026-12-31','5d78e52bb178','fast',2,200,40,0,0.0011999999999999998948,0,0);
INSERT INTO spend VALUES('2026-12-31','b90027251a49','fast',3,300,60,0,0.0017999999999999999507,0,0);
INSERT INTO spend VALUES('2026-12-31','learning','fast',1,100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE daily_raises (day TEXT NOT NULL, unit TEXT NOT NULL, raised_to REAL NOT NULL);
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
INSERT INTO decisions VALUES(1,'b90027251a49','b90027251a49','fcf5370a8668a2e0',1,22,23,NULL,'cd417f87a402/1/10.0',1798758585.378772974);
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "Money", "tags": ["money"]}','Invoices are stored in dollars.');
INSERT INTO memory_texts VALUES(2,'{"title": "Money", "tags": ["money"]}','Invoices are stored in cents.');
INSERT INTO memory_texts VALUES(3,'{}','The printer is broken.');
INSERT INTO memory_texts VALUES(4,'{}','Mended');
INSERT INTO memory_texts VALUES(5,'{"title": "rounding", "source": "/elsewhere/notes", "location": "rounding.md", "origin": ["128b94c7827c0d16287b4770", "4b6019c4010a9cd2dd44461e", "67c894dda308fd36f9eb9f66"]}','Round half to even.');
INSERT INTO memory_texts VALUES(6,'{"title": "a", "source": "/elsewhere/away", "location": "a.md", "origin": ["717f1cea3359480df0da2e8c", "5d348b893d0c2889dc6b711e", "36d653f703296e35fcac183b"]}','Soon gone.');
INSERT INTO memory_texts VALUES(7,'{}','It is no longer in its linked folder.');
INSERT INTO memory_texts VALUES(8,'{"title": "Amounts"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(9,'{"title": "Home", "links": ["Amounts"]}','See [[Amounts]].');
INSERT INTO memory_texts VALUES(10,'{"title": "Home", "links": ["Money"]}','See [[Money]].');
INSERT INTO memory_texts VALUES(11,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(12,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(13,'{"title": "I always prefer", "origin": ["f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca"], "card": {"standing": "active", "citations": [{"label": "chat-1.txt", "quote": "I always prefer tabs to spaces.", "voice": "user", "task_id": ""}], "is_rule": true}}','I always prefer tabs to spaces.');
INSERT INTO memory_texts VALUES(14,'{"title": "rounding", "source": "Pack: acme.handbook 1.0.0", "location": "cf76e7eb-8980-4ecf-9a63-0e851d408985", "metadata": {"pack_id": "acme.handbook", "pack_version": "1.0.0", "record_id": "memory_8ac2f91204783faf"}}','Round half to even.');
INSERT INTO memory_texts VALUES(15,X'7e06f76a7fc47ffd4da15ad4de76398311febe1e244c3d808bd59cf5b53c96a8784a2fb9a13b',X'7e06f76a7fc47ffd23a5056a83c94041981df761dd31f0cfbca5ca902eff074063a5a09b34b860903482deaa3f8a12623e556dbcbf866d97b903f071eedf');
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
INSERT INTO memory_events VALUES(1,'01a2ce5d-c34a-780f-93a4-66cdb171591a',1,'f3162b7b-af3c-4379-bdb4-102a1124f37c',1,'write','user',1798758581066417,'default','note',0,1798758581065091,1798758581065091,1,'');
INSERT INTO memory_events VALUES(2,'01a2ce5d-c389-7b17-8898-ec0cd8d1131f',1,'f3162b7b-af3c-4379-bdb4-102a1124f37c',2,'update','user',1798758581129674,'default','note',0,1798758581065091,1798758581129553,2,'');
INSERT INTO memory_events VALUES(3,'01a2ce5d-c39c-7081-90ea-e3925cbf6421',2,'f8ad7eb2-84da-4b48-ae21-00d7a4c6d99c',1,'write','user',1798758581148556,'default','note',0,1798758581147597,1798758581147597,3,'');
INSERT INTO memory_events VALUES(4,'01a2ce5d-c3a3-7ab1-937b-84021c495b34',2,'f8ad7eb2-84da-4b48-ae21-00d7a4c6d99c',2,'forget','user',1798758581155852,'default','note',0,1798758581147597,1798758581147597,4,'');
INSERT INTO memory_events VALUES(5,'01a2ce5d-c4f6-7ead-a9af-0eab1cce416b',3,'cf76e7eb-8980-4ecf-9a63-0e851d408985',1,'write','user',1798758581494939,'imported','note',0,1798758581241347,1798758581241347,5,'');
INSERT INTO memory_events VALUES(6,'01a2ce5d-c516-71f2-8983-d679c7b704a5',4,'4b3a656a-99c7-4a80-8854-ebec9c632790',1,'write','user',1798758581526392,'linked','note',0,1798758581241526,1798758581241526,6,'');
INSERT INTO memory_events VALUES(7,'01a2ce5d-c53b-7266-8945-3005330673fa',4,'4b3a656a-99c7-4a80-8854-ebec9c632790',2,'forget','user',1798758581563762,'linked','note',0,1798758581241526,1798758581241526,7,'');
INSERT INTO memory_events VALUES(8,'01a2ce5d-c552-7d18-9cd2-f0de4d2d7c36',5,'49449768-31a6-4246-8bdb-beda0e7671f8',1,'write','user',1798758581586310,'wiki:Ledger/Amounts','page',0,1798758581585169,1798758581585169,8,'');
INSERT INTO memory_events VALUES(9,'01a2ce5d-c571-78b1-867e-4aea7ec3e3a9',6,'2e5f9034-ef2f-470b-8af8-a0e9ddac1e27',1,'write','user',1798758581617049,'wiki:Home','page',0,1798758581616520,1798758581616520,9,'');
INSERT INTO memory_events VALUES(10,'01a2ce5d-c585-7fa0-a026-e858c6380746',6,'2e5f9034-ef2f-470b-8af8-a0e9ddac1e27',2,'update','user',1798758581637496,'wiki:Home','page',0,1798758581616520,1798758581637325,10,'');
INSERT INTO memory_events VALUES(11,'01a2ce5d-c58d-74cb-b274-1bc1427b52ba',5,'49449768-31a6-4246-8bdb-beda0e7671f8',2,'update','user',1798758581645044,'wiki:Ledger/Money','page',0,1798758581585169,1798758581644921,11,'');
INSERT INTO memory_events VALUES(12,'01a2ce5d-c5a1-76a7-984b-edec556586a8',5,'49449768-31a6-4246-8bdb-beda0e7671f8',3,'update','user',1798758581665609,'wiki:Ledger/Money','page',0,1798758581585169,1798758581665403,12,'');
INSERT INTO memory_events VALUES(13,'01a2ce5d-c80b-7235-a611-3c99e496d7ea',7,'e2d1cafd-589c-47ab-81e7-5c798e686e2f',1,'write','user',1798758582283432,'user','preference',1,1798758582283039,1798758582283039,13,'');
INSERT INTO memory_events VALUES(14,'01a2ce5d-cc13-7167-a3d1-e4c7a5deb4de',8,'223cc75e-85c2-a456-bf85-48d48aab91b2',1,'write','a pack',1798758583315385,'pack:acme.handbook@1.0.0','pack',0,1798758583264081,1798758583264081,14,'');
INSERT INTO memory_events VALUES(15,'01a2ce5d-cc26-7f2c-bc6b-874459556b40',9,'8f347b04-5b89-46f0-8f26-1f7a8fef1811',1,'write','user',1798758583334132,'diary','note',0,1798758583333552,1798758583333552,15,'');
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
INSERT INTO memories VALUES(1,'f3162b7b-af3c-4379-bdb4-102a1124f37c',2,2,0,'default','note',0,1798758581065091,1798758581129553,2,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(2,'f8ad7eb2-84da-4b48-ae21-00d7a4c6d99c',2,4,1,'default','note',0,1798758581147597,1798758581147597,3,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(3,'cf76e7eb-8980-4ecf-9a63-0e851d408985',1,7,0,'imported','note',0,1798758581241347,1798758581241347,5,'','','/elsewhere/notes','rounding.md','128b94c7827c0d16287b4770','4b6019c4010a9cd2dd44461e','','');
INSERT INTO memories VALUES(4,'4b3a656a-99c7-4a80-8854-ebec9c632790',2,11,1,'linked','note',0,1798758581241526,1798758581241526,6,'','','/elsewhere/away','a.md','717f1cea3359480df0da2e8c','5d348b893d0c2889dc6b711e','','');
INSERT INTO memories VALUES(5,'49449768-31a6-4246-8bdb-beda0e7671f8',3,17,0,'wiki:Ledger/Money','page',0,1798758581585169,1798758581665403,12,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(6,'2e5f9034-ef2f-470b-8af8-a0e9ddac1e27',2,14,0,'wiki:Home','page',0,1798758581616520,1798758581637325,10,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(7,'e2d1cafd-589c-47ab-81e7-5c798e686e2f',1,18,0,'user','preference',1,1798758582283039,1798758582283039,13,'','','','','f625421f243a51a6831e6dca','f625421f243a51a6831e6dca','active','');
INSERT INTO memories VALUES(8,'223cc75e-85c2-a456-bf85-48d48aab91b2',1,27,0,'pack:acme.handbook@1.0.0','pack',0,1798758583264081,1798758583264081,14,'','','Pack: acme.handbook 1.0.0','cf76e7eb-8980-4ecf-9a63-0e851d408985',NULL,NULL,'','');
INSERT INTO memories VALUES(9,'8f347b04-5b89-46f0-8f26-1f7a8fef1811',1,31,0,'diary','note',0,1798758583333552,1798758583333552,15,'','','','',NULL,NULL,'','');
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
INSERT INTO memory_chunks VALUES(14,9,0,26,6,0,'7e06f76a7fc47ffd',X'7e06f76a7fc47ffd7ffa9c6c9b2e269896ba1f8e525042dfadbf5991eb5336bf7a1027e8b291ff970f614c708c4bf5aa9b22062614b6f68cd0bbc7cece36');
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
INSERT INTO curated VALUES('transcript:2c0bc079038d0bf8d1f5fd56',1,0,'',1798758582.2967584132);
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
INSERT INTO conversations VALUES('5c5a0424ec19','build','','','','',0,NULL,1798758584.8232672214,'[]',NULL);
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    , subject_id TEXT, is_passed_on INTEGER NOT NULL DEFAULT 0, attachments_id INTEGER);
INSERT INTO messages VALUES(1,'5c5a0424ec19','say',7,'[]',4,1798758584.575537443,NULL,0,NULL);
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
INSERT INTO artifacts VALUES('a974008ca8f8','- `total.py:2` The first row is skipped (high). It shows when: the first row is skipped.','{"findings": [{"file": "total.py", "line": 2, "quote": "return sum(rows[1:])", "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "fix": "", "part": "", "caused_by_change": false, "fix_in": []}]}');
INSERT INTO artifacts VALUES('162b389b8e2e',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),'{}');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO findings VALUES(1,'1cdcf9ff5c3e','162b389b8e2e',NULL,'open','','{"file": "total.py", "line": 2, "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "quote": "return sum(rows[1:])", "reviewers": ["correctness"], "fix": "", "fix_in": []}');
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
INSERT INTO seals VALUES('7e06f76a7fc47ffd','diary',NULL,X'548721a0be8302698616f5e06ee76fc32215d1371dc6e084cc7967b7280be95d2ff892c9dd9506c775f4f7846b17440a55eeca1232045619588fd2ed');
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
INSERT INTO grants VALUES('client:my-editor','pool:70e05fdd385c4bde8fc4d852688619a9',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','wiki:Ledger',0,NULL,0);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:my-editor',NULL);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
INSERT INTO pools VALUES('70e05fdd385c4bde8fc4d852688619a9','team','local_workspace','user');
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
INSERT INTO audit VALUES(1,1798758581105654,'user','memory.write','f3162b7b-af3c-4379-bdb4-102a1124f37c','1',X'bc70f445cecf9760aecfa52d3054e992ef236e5bb55df8de69c63d87509f2fb5');
INSERT INTO audit VALUES(2,1798758581130966,'user','memory.update','f3162b7b-af3c-4379-bdb4-102a1124f37c','2',X'27742389ae7081d10228f4eb0e230d4ff9f1d4d545ff5ee51b823895e6c93db4');
INSERT INTO audit VALUES(3,1798758581149542,'user','memory.write','f8ad7eb2-84da-4b48-ae21-00d7a4c6d99c','1',X'f7e1a8ed8d92a9a02bbd96f630f1a59025a4eddcddf9052dcc249a46d8818fa7');
INSERT INTO audit VALUES(4,1798758581157823,'user','memory.forget','f8ad7eb2-84da-4b48-ae21-00d7a4c6d99c','2',X'14e7652f3f67586540a3b2187e0e60258e2ae86539b689c784dd7f4abcf78c90');
INSERT INTO audit VALUES(5,1798758581165115,'user','memory.write','21067519-b188-4190-9797-7c7127b29f11','1',X'5627ae10954e1d09c0b8dd2ec6bc934ece38c76108c2399d9e8ac40069355b90');
INSERT INTO audit VALUES(6,1798758581193874,'user','memory.purge','21067519-b188-4190-9797-7c7127b29f11','fe0f96330f21',X'09c69af6640996b6a4f21630e1532e3c3d8b5e6dd86d95f3da04d99798417031');
INSERT INTO audit VALUES(7,1798758581233100,'user','purge.receipt','fe0f96330f21','1ec7d2e09edb341e7e802d03b147868cf245ac358b4e58e5339ca6af29e24cde',X'e8b008de4ccd876d3588ad0e37a4e3f2bc09052e795a1d21503f6ee300b5a156');
INSERT INTO audit VALUES(8,1798758581496010,'user','memory.write','cf76e7eb-8980-4ecf-9a63-0e851d408985','1',X'90ecd038f3291e08eb2ccd0e298f6547b218a5ff5e3aae8157869821855dcb16');
INSERT INTO audit VALUES(9,1798758581510753,'user','source.linked','19a60fb4345874c3','',X'a4c1a1f4753c93a640db00fd81e2c75f1b95dec57ec6dd2dd4d27f5b2c0ca6a9');
INSERT INTO audit VALUES(10,1798758581527291,'user','memory.write','4b3a656a-99c7-4a80-8854-ebec9c632790','1',X'df691aec794185ad12ade07a6ac0fccbd62d7346c0f66a80eb2f5d326ad48eb1');
INSERT INTO audit VALUES(11,1798758581555735,'user','source.withheld','19a60fb4345874c3','',X'c1a9e528624b71a86cc530232f9f5bf8fccc3028d9843990699fe41d113ed9ed');
INSERT INTO audit VALUES(12,1798758581569028,'user','memory.forget','4b3a656a-99c7-4a80-8854-ebec9c632790','2',X'9d69f904374fcd29847b8da1e64eb03276676dc3ec34dab43aaf4838a9a134ef');
INSERT INTO audit VALUES(13,1798758581587237,'user','memory.write','49449768-31a6-4246-8bdb-beda0e7671f8','1',X'9a1504f66483e36062a92940061556bae1456fc84e72ff839ae6cff78666f9c9');
INSERT INTO audit VALUES(14,1798758581618020,'user','memory.write','2e5f9034-ef2f-470b-8af8-a0e9ddac1e27','1',X'c25700bcde0578592a5035a692daf8a39f6e479151997f122eb2197e2487925e');
INSERT INTO audit VALUES(15,1798758581638623,'user','memory.update','2e5f9034-ef2f-470b-8af8-a0e9ddac1e27','2',X'b0093d4ef14b7ae7cd5e98229e2aa8ffd088309cbd3c788e972aa4f92947b403');
INSERT INTO audit VALUES(16,1798758581645760,'user','memory.update','49449768-31a6-4246-8bdb-beda0e7671f8','2',X'695b4ed327e18650604186f4994b122b45b85937ce9adc8e27947597fdc7ace1');
INSERT INTO audit VALUES(17,1798758581646717,'user','page.moved','be5668dc657b2a11','081eba69a898ff90',X'f2abba93b45b4b93eb3c40f4b8592ad4c43300d05375a3cd444d1433c56efe0e');
INSERT INTO audit VALUES(18,1798758581666635,'user','memory.update','49449768-31a6-4246-8bdb-beda0e7671f8','3',X'0801db5a0d2656150484c116959d697b4c2be71c4fa2c74368c5c5d3ab8af4a2');
INSERT INTO audit VALUES(19,1798758582288575,'user','memory.write','e2d1cafd-589c-47ab-81e7-5c798e686e2f','1',X'18517255d797a994e70d45fd06bda85dba6889259d4b74e681e125c2d4f9fd0f');
INSERT INTO audit VALUES(20,1798758582535682,'client:my-editor','client.admitted','','',X'63d971ec5fae8ce21abdcb9fd3dc43e7792906efc931416c8c988fc303ad2cca');
INSERT INTO audit VALUES(21,1798758582541042,'user','grant.read','7e57d36401729bd6','248a9e469cad3a17',X'f2bd120efac46810e9dbea184b5bc43fb97c27841a1a76305d46d46d24f61ea9');
INSERT INTO audit VALUES(22,1798758582563549,'user','pool.created','88c5cd43be987394','',X'1e055c81df3bdad04c618e09afa6801f1d9b9fb5500f6060fe4b598b11bbda96');
INSERT INTO audit VALUES(23,1798758582588749,'user','grant.write','88c5cd43be987394','248a9e469cad3a17',X'40f11c42e8cd11218a3ce97c94a01efcab1aaf214fed9013ca21fda810cc9871');
INSERT INTO audit VALUES(24,1798758582606656,'user','retention.set','5a9cb6b54ea56d52','archive 30',X'6c39caaa290043f364b271c25e5dc10e979c06a9f1b034e0e866f3df71ae670a');
INSERT INTO audit VALUES(25,1798758583199676,'user','operator.created','8c6976e5b5410415','',X'1d8ddfb9ec29e1e0114182239f44599982589212f3cf8394c1c4191b8180544e');
INSERT INTO audit VALUES(26,1798758583208968,'user','authority.created','ba677b9ae05dabd5','',X'3da73463ee90dc40144d032c71bd2f9f9034bc1ddf316c1ed63234e2af07db21');
INSERT INTO audit VALUES(27,1798758583226443,'user','nid.issued','dfa47ecf6707659d','',X'7e132aa3c9ba235e5ec28569f53cbb9f181c0e6a3d4fecd2361845ff9c3c741c');
INSERT INTO audit VALUES(28,1798758583280177,'user','publisher.accepted','de0ed1328077bdc2','',X'22b9943b1368c85e7e3dbd1cea2bf21593f89d784026a4c0ad23d93e8b41cf3f');
INSERT INTO audit VALUES(29,1798758583317700,'a pack','memory.write','223cc75e-85c2-a456-bf85-48d48aab91b2','1',X'dc4bba3e64f8868371c68b8235a7ae977f9e5b25d066c5f4abedf6da4fd11cf2');
INSERT INTO audit VALUES(30,1798758583319867,'user','pack.mounted','d6c932bfbb380571','37a8eec1ce19687d',X'7f1b0311307470f4e1b9193b949804c1707da74ae0ed026b45d76d586a64ef38');
INSERT INTO audit VALUES(31,1798758583320772,'user','pack.enabled','d6c932bfbb380571','37a8eec1ce19687d',X'55963c97b343249585319e6196ccdc95e68e4257186af120b2738ef93d74a3f4');
INSERT INTO audit VALUES(32,1798758583334964,'user','memory.write','8f347b04-5b89-46f0-8f26-1f7a8fef1811','1',X'eb90572b1cf43c9ad8c31fee008ca0dc22f70c6bdb6dd50250e1e05dc3c8d2b2');
INSERT INTO audit VALUES(33,1798758583349136,'user','namespace.sealed','1d7fe146fad64b88','',X'2b1c3f98d3fd34db5ac4ca5af820e5568f8618889171c6db6e3a02508efc59fc');
INSERT INTO audit VALUES(34,1798758583403590,'user','policy.evaluated','04f8996da763b7a9','248a9e469cad3a17 read deny',X'e9cc0ef06a26953286d687411f8add48d3d4251a3b6498e488368953dacee726');
INSERT INTO audit VALUES(35,1798758583426905,'user','backup.begun','','',X'309142b861338906143600cdab7835cffa96a597f406e6b11226524348004b39');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',35,X'309142b861338906143600cdab7835cffa96a597f406e6b11226524348004b39',X'ebe1fa67fc63d361500515dc0e486abd14e4c7a032550cc474ec83ed5c51b7e7c6d209804c6616f934cd1730e4327c61f5aacde8ba8598998c870bd2c4039501');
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
INSERT INTO purges VALUES('fe0f96330f21','user',1,1,0,0,'1ec7d2e09edb341e7e802d03b147868cf245ac358b4e58e5339ca6af29e24cde',1798758581232408);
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
INSERT INTO page_sources VALUES('49449768-31a6-4246-8bdb-beda0e7671f8','f3162b7b-af3c-4379-bdb4-102a1124f37c',2);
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
INSERT INTO packs VALUES('pack:acme.handbook@1.0.0','acme.handbook','1.0.0','acme.handbook','knowledge','644e9c98e013669f371f8bcc398086c1ce991852fb476163c3bb4f3972a1d7b6','ed25519:pDkpdLKg1vUTYINoYQgVa6dtvC83Rc8kBYKNWawIiME',NULL);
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
INSERT INTO pack_mounts VALUES('default','pack:acme.handbook@1.0.0','/elsewhere/handbook.banyanpack','sha256:dae4e104dfa7b4ea3c48fd224d895c58bef317f2350fad624fb8ce79e18bf53d',1798758583319189,'user',1,0);
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO publishers VALUES('ed25519:pDkpdLKg1vUTYINoYQgVa6dtvC83Rc8kBYKNWawIiME','You');
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
INSERT INTO authority VALUES('urn:nps:ca:local.banyan:root','ed25519:vpXMrmKF1TyzvQ8nxb64iQBUJ8oI_UJyYaguPHHiD2Q');
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
INSERT INTO certificates VALUES(1,'urn:nps:agent:local.banyan:my-editor','ed25519:cp6NU_dgklmLPfn-_8YoM8VzDcP8NRTX53-X9y9ZC7U','{"frame": "0x20", "nid": "urn:nps:agent:local.banyan:my-editor", "pub_key": "ed25519:cp6NU_dgklmLPfn-_8YoM8VzDcP8NRTX53-X9y9ZC7U", "capabilities": ["memory.read", "memory.write"], "scope": {}, "issued_by": "urn:nps:ca:local.banyan:root", "serial": "0000000000000001", "issued_at": "2026-12-31T23:09:43.2252390Z", "expires_at": "2027-01-30T23:09:43.2252390Z", "signature": "ed25519:jx5dIYSMkQrDldbrdh63PPiBrfohFWFgma0T4AZ2JadnljIQTb2DGbq0qnaYSru6_pcUseuS80bX0buF2BkeBw"}',NULL,NULL);
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
INSERT INTO operators VALUES('0ea32908-1d92-4092-9ae9-5bd35fb37db0','admin','$argon2id$v=19$m=65536,t=3,p=4$puHz5wSHy3dv83yC5gkoOQ$OOLCHsJPYo/MA/rNt63Vwij9k5AA12dli8IbxSGBQhQ');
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
PRAGMA user_version=20;
