PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2026-12-31 19:29:28.622259+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2026-12-31 19:29:28.624053+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2026-12-31 19:29:28.628979+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2026-12-31 19:29:28.630300+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2026-12-31 19:29:28.631763+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2026-12-31 19:29:28.634992+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2026-12-31 19:29:28.635706+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2026-12-31 19:29:28.636248+00:00');
INSERT INTO _sqlite_migrations VALUES(9,'banyan','m009_environment','2026-12-31 19:29:28.639852+00:00');
INSERT INTO _sqlite_migrations VALUES(10,'banyan','m010_sharing','2026-12-31 19:29:28.642794+00:00');
INSERT INTO _sqlite_migrations VALUES(11,'banyan','m011_spending','2026-12-31 19:29:28.647697+00:00');
INSERT INTO _sqlite_migrations VALUES(12,'banyan','m012_stage_terms','2026-12-31 19:29:28.648808+00:00');
INSERT INTO _sqlite_migrations VALUES(13,'banyan','m013_proof','2026-12-31 19:29:28.660440+00:00');
INSERT INTO _sqlite_migrations VALUES(14,'banyan','m014_cached_weight','2026-12-31 19:29:28.662258+00:00');
INSERT INTO _sqlite_migrations VALUES(15,'banyan','m015_spellings','2026-12-31 19:29:28.662733+00:00');
INSERT INTO _sqlite_migrations VALUES(16,'banyan','m016_one_box','2026-12-31 19:29:28.667762+00:00');
INSERT INTO _sqlite_migrations VALUES(17,'banyan','m017_languages','2026-12-31 19:29:28.672378+00:00');
INSERT INTO _sqlite_migrations VALUES(18,'banyan','m018_named_turns','2026-12-31 19:29:28.672885+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO texts VALUES(1,X'89748599bf104b32780b40346f1ea2a1ed6be46e414acb217b23b306e5be0e7b',replace('# The goal\nReview the uncommitted changes\n\n# The project''s files of rules\nIt has none.\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Correctness, project standards, past lessons\n- correctness: Logic that gives a wrong result: boundaries, empty and missing values, order, state, and errors that are swallowed. Follow\nthe callers of whatever changed.\n- standards: Departures from the project''s own written rules or from what the neighbouring code plainly does.\nLeave to a linter what it would find. Name the rule or the precedent. Do not bring rules of your own.\n- lessons: Where the change goes against a note or rule from the user''s memory, if you were given any. Quote it.\n','\n',char(10)));
INSERT INTO texts VALUES(2,X'a8f01af995e1f1aa96583ca8730411e8dd6f491ba85d579c96d0f220b187c90d','{"memories": [{"id": "c4efccd6-b230-4df1-ab05-c690ce7ccda7", "version": 1, "passage": [0, 31]}], "opens": "full", "told": [], "shared": 309}');
INSERT INTO texts VALUES(3,X'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','');
INSERT INTO texts VALUES(4,X'64c47e12f988ce5c99a9fc6e4d87b857e878f5024e3f16a11d6be5ed477a78c3','{"calls": [{"id": "call_1", "name": "report", "arguments": "{\"findings\": [{\"file\": \"total.py\", \"quote\": \"return sum(rows[1:])\", \"title\": \"The first row is skipped\", \"line\": 2, \"severity\": \"high\", \"confidence\": 0.6, \"evidence\": \"It shows when: the first row is skipped.\"}]}"}], "sent": {"parts": {"instructions": 316, "tools": 1555, "messages": 296, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[1, 373]], "exact": false, "uncorrected": 2244, "window": 128000, "assumed": true, "digest": "2549eadeaa563b04"}}');
INSERT INTO texts VALUES(5,X'43740fbd21ed7ea2e926355704eca11fd6b47082e6c31bb625ac65f3cd728e8c','handing in its report');
INSERT INTO texts VALUES(6,X'645c4c9bd1e10f7dff4bc37263eb65fef09e174694e16cf6405d97e1322d58bc','{"key": "2.0"}');
INSERT INTO texts VALUES(7,X'e2c48c7c161a9b39be9cef5f24fb8a4155377a0c3e445ea8e0c7bbaf940d2730','Do talk.');
INSERT INTO texts VALUES(8,X'4490e21e0c93f205316943829e55b43105db4e886b4a8375cccfdb160a45134a','{"memories": [{"id": "c4efccd6-b230-4df1-ab05-c690ce7ccda7", "version": 1, "passage": [0, 31]}], "message": 1, "opens": "conversation", "said": "say", "images": [], "attachments": []}');
INSERT INTO texts VALUES(9,X'1e59f968e4cf921181be104348303357db3637f2c1a80cf6b1bc6e84bb958941','Let me see.');
INSERT INTO texts VALUES(10,X'28297a853b4dab95829a4470d752fcbcaefa03035d7ccb1cd5ec68d58b2a717c','{"calls": [{"id": "call_2", "name": "write_file", "arguments": "{\"path\": \"talk.txt\", \"content\": \"Talk\"}"}], "sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[4, 87]], "exact": false, "uncorrected": 4192, "window": 128000, "assumed": true, "digest": "d0b47e29a8e5ee6c"}}');
INSERT INTO texts VALUES(11,X'f34f6f7f603027fb670c2e8df88aa2108090448e7a4c38661636cf1badcea790','writing talk.txt');
INSERT INTO texts VALUES(12,X'c6769bf9ef781897b56e3492fb26a648d3946f0d033345cdb713d1b75c345bab','{"key": "5.0"}');
INSERT INTO texts VALUES(13,X'cb64fe814de8ef241d9c0793b81c02e2e3bee17cdcf6880cee82a3255f38626a','Wrote talk.txt.');
INSERT INTO texts VALUES(14,X'297983db463c467340bc4544efba55421b49528d2604ee1c2df0c5cc990bad49','{"before": "f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49", "saw": {"talk.txt": "449f5a775762cdc5"}, "key": "5.0", "tool": "write_file", "call_id": "call_2", "plain": true, "changed": ["talk.txt"]}');
INSERT INTO texts VALUES(15,X'0f761828df68d12b0d79b4f5514dda7a478a6f6d6bb04b9fe0dd81567df05f70','It adds things up.');
INSERT INTO texts VALUES(16,X'5b5b16172a1794b19d2d1ae1bc1a032d5a82d1ee204f5bc06e896d3fa0790ace','{"sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 42, "results": 13}, "messages": 3, "largest": [[4, 87], [5, 42], [7, 13]], "exact": false, "uncorrected": 4247, "window": 128000, "assumed": true, "digest": "c5d9de5afb3ea18e"}}');
INSERT INTO texts VALUES(17,X'f9437f5dd6b7be3e6a70fa7aac7e0c3e4371340939540c834615ede2c3d3776c',replace('# Your task: Greet\nDo greet.\n\n# It is one part of\n- Greet the reader\n\n# You may change\nAny file.\n\n# Checks that must pass\n- test -f hello.txt\n\n# How the checks stood before any work\n<data-f2944f5f>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n“test -f hello.txt” fails in 0.0 s, with exit code 1.\n</data-f2944f5f>','\n',char(10)));
INSERT INTO texts VALUES(18,X'e513ddbb65557f617720b9ee2c5d072ad1ad9b015a3e8446411c70e44bdeca92','{"memories": [{"id": "c4efccd6-b230-4df1-ab05-c690ce7ccda7", "version": 1, "passage": [0, 31]}], "opens": "full", "told": ["environment"]}');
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
INSERT INTO projects VALUES('89ceff978ed8','PROJECT',1798745375.8082334995);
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
    , conversation_id TEXT, effort TEXT, recipe TEXT, trial TEXT, estimated_tokens INTEGER NOT NULL DEFAULT 0, is_embedded INTEGER NOT NULL DEFAULT 0, shown_in TEXT, name TEXT, archived INTEGER NOT NULL DEFAULT 0, reviewed_head TEXT);
INSERT INTO goals VALUES('b239608eee44','89ceff978ed8','Review the uncommitted changes','done','approved',NULL,1,'heavy and fast at 127.0.0.1, with no key','5b7b381ce9f536b4a9b3d305b402ee8104cf1742','{"is_repository": true, "head": "6ee211a29659cd3c6b7ba0e524f7d6316831b117", "uncommitted": ["total.py"]}','5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,NULL,NULL,NULL,NULL,1,100,20,NULL,1,NULL,1798745373.7151112556,NULL,NULL,'review',NULL,0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('502cba8da59e','89ceff978ed8','Do talk.','done','conversation',NULL,1,'heavy and fast at 127.0.0.1, with no key','8aa3e909f2f8b3e2d39965f99f46a914273a8327','{"is_repository": true, "head": "6ee211a29659cd3c6b7ba0e524f7d6316831b117", "uncommitted": []}','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,NULL,NULL,NULL,NULL,2,200,40,NULL,0,'[]',1798745374.1512978076,NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('780b5c3d3450','89ceff978ed8','Greet the reader','done','approved',NULL,3,'heavy and fast at 127.0.0.1, with no key','8aa3e909f2f8b3e2d39965f99f46a914273a8327','{"is_repository": true, "head": "6ee211a29659cd3c6b7ba0e524f7d6316831b117", "uncommitted": []}','9f5cf3a8a7ddd948365780a20cec858d38dc22e8',NULL,NULL,NULL,NULL,NULL,3,300,60,0.0017999999999999999507,0,NULL,1798745374.4866988658,NULL,NULL,NULL,'{"subject": "9c7d1b86e61bb701", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.03312741600029767, "passed": null, "red": [], "is_blocked": false, "fault": null}, {"command": "test -f hello.txt", "exit_code": 1, "seconds": 0.0325045089998639, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {"true": "looks at nothing in the project, so it cannot prove the work", "test -f hello.txt": "looks only at whether a file exists, so it cannot prove the work"}}',0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('f151a7e0f6f1','89ceff978ed8','Fetch the rates','blocked','approved',NULL,2,'heavy and fast at 127.0.0.1, with no key','077d012293e473476d4d8dd9b05eb84b6a96d282','{"is_repository": true, "head": "6ee211a29659cd3c6b7ba0e524f7d6316831b117", "uncommitted": []}','077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,NULL,NULL,NULL,NULL,2,200,40,0.0011999999999999998948,0,NULL,1798745375.808325529,NULL,NULL,NULL,'{"subject": "7d515efa10bd01fd", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.02182998900025268, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {}}',0,0,NULL,NULL,0,NULL);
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
INSERT INTO tasks VALUES('b239608eee44','b239608eee44',NULL,0,'root','Review the uncommitted changes','{"objective": "Review the uncommitted changes", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),NULL,0,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742','5b7b381ce9f536b4a9b3d305b402ee8104cf1742',0.01173808900011863443,1798745373.833129406,1798745374.0997569561,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.22794361300020682392,0,'none','{"proof": "none", "commit": "5b7b381ce9f536b4a9b3d305b402ee8104cf1742", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": [], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('78831d1678f6','b239608eee44','b239608eee44',1,'stage:review','Review panel','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": "review", "perspective": "", "diff_range": ["c8cbcd01ebe297428b54dfe12c9a8eae30dc5ffb", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','lead','done',0,0,1,0,'[]',NULL,NULL,0,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,0.079557991000001493375,1798745373.8670310974,1798745374.0855522155,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.21620552400008818949,0,NULL,NULL);
INSERT INTO tasks VALUES('39d211b5bc48','b239608eee44','78831d1678f6',2,'stage:review/correctness','Correctness, project standards, past lessons','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tier": "heavy"}, "stage_kind": "review", "perspective": "correctness+standards+lessons", "diff_range": ["c8cbcd01ebe297428b54dfe12c9a8eae30dc5ffb", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','adviser','done',0,0,1,0,'[]',NULL,NULL,0,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,0.13664753300008669611,1798745373.8950884341,1798745374.0313374996,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.13664753300008669611,0,NULL,NULL);
INSERT INTO tasks VALUES('502cba8da59e','502cba8da59e',NULL,0,'root','Do talk.','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 20000000}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','assistant','done',0,0,1,0,'[]',NULL,NULL,0,NULL,NULL,0.28092692799964424921,1798745374.1756529808,1798745374.4446122646,NULL,NULL,0,NULL,NULL,NULL,240,0.0,0.28092692799964424921,0,NULL,NULL);
INSERT INTO tasks VALUES('780b5c3d3450','780b5c3d3450',NULL,0,'root','Greet the reader','{"objective": "Greet the reader", "after": [], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]','Greet: Finished.',NULL,0,'8aa3e909f2f8b3e2d39965f99f46a914273a8327','9f5cf3a8a7ddd948365780a20cec858d38dc22e8',0.071374594000189972575,1798745374.9755327701,1798745375.6184139251,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.44095094100066489772,0,'checked','{"proof": "checked", "commit": "9f5cf3a8a7ddd948365780a20cec858d38dc22e8", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctrue\u201d looks at nothing in the project.", "\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 1, "uncovered": [{"path": "hello.txt", "line": 1, "why": "No check is known to notice this.", "is_tried": true}], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('b9f64c955de4','780b5c3d3450','780b5c3d3450',1,'greet','Greet','{"objective": "Do greet.", "after": [], "writes": [], "protect": [], "checks": ["test -f hello.txt"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','done',0,0,1,1,'[]','Finished.',NULL,0,'8aa3e909f2f8b3e2d39965f99f46a914273a8327','bfd4d2af913890a80e5772e1cf46e37562d613c0',0.36957634700047492515,1798745374.9862725734,1798745375.5472455024,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.36957634700047492515,0,'checked','{"proof": "checked", "commit": "9f5cf3a8a7ddd948365780a20cec858d38dc22e8", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 0}');
INSERT INTO tasks VALUES('f151a7e0f6f1','f151a7e0f6f1',NULL,0,'root','Fetch the rates','{"objective": "Fetch the rates", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','running',0,1,1,0,'[]',NULL,NULL,0,'077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,0.0,1798745376.1686344146,NULL,NULL,NULL,0,NULL,NULL,NULL,240,0.0011999999999999998948,0.12765317700041123316,0,NULL,NULL);
INSERT INTO tasks VALUES('08941c2a82ca','f151a7e0f6f1','f151a7e0f6f1',1,'fetch','Fetch','{"objective": "Do fetch.", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','blocked',0,0,1,0,'[]',NULL,NULL,0,'077d012293e473476d4d8dd9b05eb84b6a96d282','af30221a38d50506bff460e8acde0ac25abef56a',0.12765317700041123316,1798745376.1827547549,NULL,NULL,NULL,0,NULL,'1250c3d17f90',NULL,240,0.0011999999999999998948,0.12765317700041123316,0,NULL,NULL);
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
INSERT INTO events VALUES(1,1798745368.680355072,'trust.changed',NULL,NULL,'{}');
INSERT INTO events VALUES(2,1798745368.7413790226,'rule.saved',NULL,NULL,'{}');
INSERT INTO events VALUES(3,1798745372.9830694198,'learning',NULL,NULL,'{}');
INSERT INTO events VALUES(4,1798745373.7155451774,'goal.created','b239608eee44',NULL,'{}');
INSERT INTO events VALUES(5,1798745373.7160332203,'goal.grown','b239608eee44','b239608eee44','{"added": ["78831d1678f6"], "background": false}');
INSERT INTO events VALUES(6,1798745373.7161126136,'task.state','b239608eee44','b239608eee44','{"state": "waiting"}');
INSERT INTO events VALUES(7,1798745373.7163472175,'goal.state','b239608eee44',NULL,'{"state": "running"}');
INSERT INTO events VALUES(8,1798745373.7294490337,'goal.claimed','b239608eee44',NULL,'{}');
INSERT INTO events VALUES(9,1798745373.833218336,'task.state','b239608eee44','b239608eee44','{"state": "running"}');
INSERT INTO events VALUES(10,1798745373.8336257934,'task.state','b239608eee44','78831d1678f6','{"state": "ready"}');
INSERT INTO events VALUES(11,1798745373.8670754433,'task.state','b239608eee44','78831d1678f6','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(12,1798745373.8934581279,'goal.grown','b239608eee44','78831d1678f6','{"added": ["39d211b5bc48"], "background": false}');
INSERT INTO events VALUES(13,1798745373.8935153484,'task.state','b239608eee44','78831d1678f6','{"state": "running"}');
INSERT INTO events VALUES(14,1798745373.8938212395,'task.state','b239608eee44','39d211b5bc48','{"state": "ready"}');
INSERT INTO events VALUES(15,1798745373.8951234817,'task.state','b239608eee44','39d211b5bc48','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(16,1798745374.002434492,'step','b239608eee44','39d211b5bc48','{"step": 1, "step_kind": "prompt"}');
INSERT INTO events VALUES(17,1798745374.0266122817,'step','b239608eee44','39d211b5bc48','{"step": 2, "step_kind": "reply"}');
INSERT INTO events VALUES(18,1798745374.0306763649,'step','b239608eee44','39d211b5bc48','{"step": 3, "step_kind": "intent"}');
INSERT INTO events VALUES(19,1798745374.031414032,'task.state','b239608eee44','39d211b5bc48','{"state": "done"}');
INSERT INTO events VALUES(20,1798745374.0317504405,'task.state','b239608eee44','78831d1678f6','{"state": "ready"}');
INSERT INTO events VALUES(21,1798745374.0347065925,'task.state','b239608eee44','78831d1678f6','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(22,1798745374.0856230258,'task.state','b239608eee44','78831d1678f6','{"state": "done"}');
INSERT INTO events VALUES(23,1798745374.0858650207,'task.state','b239608eee44','b239608eee44','{"state": "ready"}');
INSERT INTO events VALUES(24,1798745374.088761568,'task.state','b239608eee44','b239608eee44','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(25,1798745374.0994937419,'attempt','b239608eee44','b239608eee44','{"outcome": "passed"}');
INSERT INTO events VALUES(26,1798745374.0998191833,'task.state','b239608eee44','b239608eee44','{"state": "done"}');
INSERT INTO events VALUES(27,1798745374.117386341,'goal.state','b239608eee44',NULL,'{"state": "done"}');
INSERT INTO events VALUES(28,1798745374.1204776763,'goal.released','b239608eee44',NULL,'{}');
INSERT INTO events VALUES(29,1798745374.1525378227,'goal.created','502cba8da59e',NULL,'{}');
INSERT INTO events VALUES(30,1798745374.1528475284,'conversation.changed','502cba8da59e',NULL,'{}');
INSERT INTO events VALUES(31,1798745374.1544668674,'task.state','502cba8da59e','502cba8da59e','{"state": "ready"}');
INSERT INTO events VALUES(32,1798745374.1545331478,'goal.state','502cba8da59e',NULL,'{"state": "running"}');
INSERT INTO events VALUES(33,1798745374.1547822952,'message.queued','502cba8da59e','502cba8da59e','{}');
INSERT INTO events VALUES(34,1798745374.1750237941,'goal.claimed','502cba8da59e',NULL,'{}');
INSERT INTO events VALUES(35,1798745374.1756939888,'task.state','502cba8da59e','502cba8da59e','{"state": "running"}');
INSERT INTO events VALUES(36,1798745374.3456318379,'step','502cba8da59e','502cba8da59e','{"step": 4, "step_kind": "prompt"}');
INSERT INTO events VALUES(37,1798745374.3706536292,'step','502cba8da59e','502cba8da59e','{"step": 5, "step_kind": "reply"}');
INSERT INTO events VALUES(38,1798745374.37307024,'step','502cba8da59e','502cba8da59e','{"step": 6, "step_kind": "intent"}');
INSERT INTO events VALUES(39,1798745374.4266536236,'step','502cba8da59e','502cba8da59e','{"step": 7, "step_kind": "result"}');
INSERT INTO events VALUES(40,1798745374.4428105354,'step','502cba8da59e','502cba8da59e','{"step": 8, "step_kind": "reply"}');
INSERT INTO events VALUES(41,1798745374.4446482658,'task.state','502cba8da59e','502cba8da59e','{"state": "done"}');
INSERT INTO events VALUES(42,1798745374.4554402827,'goal.state','502cba8da59e',NULL,'{"state": "done"}');
INSERT INTO events VALUES(43,1798745374.4557511806,'request.opened','502cba8da59e','502cba8da59e','{"request": "4983d7d8052a", "request_kind": "merge"}');
INSERT INTO events VALUES(44,1798745374.4582118988,'goal.released','502cba8da59e',NULL,'{}');
INSERT INTO events VALUES(45,1798745374.4871973991,'goal.created','780b5c3d3450',NULL,'{}');
INSERT INTO events VALUES(46,1798745374.488607645,'task.state','780b5c3d3450','780b5c3d3450','{"state": "waiting"}');
INSERT INTO events VALUES(47,1798745374.488674879,'goal.state','780b5c3d3450',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(48,1798745374.4887812138,'request.opened','780b5c3d3450','780b5c3d3450','{"request": "83b07e70d7d2", "request_kind": "plan"}');
INSERT INTO events VALUES(49,1798745374.6233773231,'trial','780b5c3d3450',NULL,'{"finished": false}');
INSERT INTO events VALUES(50,1798745374.7719500064,'check','780b5c3d3450','780b5c3d3450','{"check": 1, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(51,1798745374.8119428157,'check','780b5c3d3450','780b5c3d3450','{"check": 2, "phase": "trial", "passed": false}');
INSERT INTO events VALUES(52,1798745374.8124637604,'trial','780b5c3d3450',NULL,'{"finished": true}');
INSERT INTO events VALUES(53,1798745374.8399174213,'request.closed','780b5c3d3450','780b5c3d3450','{"request": "83b07e70d7d2", "state": "approved"}');
INSERT INTO events VALUES(54,1798745374.8442909717,'goal.state','780b5c3d3450',NULL,'{"state": "running"}');
INSERT INTO events VALUES(55,1798745374.878788948,'goal.claimed','780b5c3d3450',NULL,'{}');
INSERT INTO events VALUES(56,1798745374.9756140709,'task.state','780b5c3d3450','780b5c3d3450','{"state": "running"}');
INSERT INTO events VALUES(57,1798745374.9761252403,'task.state','780b5c3d3450','b9f64c955de4','{"state": "ready"}');
INSERT INTO events VALUES(58,1798745374.9863121509,'task.state','780b5c3d3450','b9f64c955de4','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(59,1798745375.0171086787,'step','780b5c3d3450','b9f64c955de4','{"step": 9, "step_kind": "prompt"}');
INSERT INTO events VALUES(60,1798745375.0440208911,'step','780b5c3d3450','b9f64c955de4','{"step": 10, "step_kind": "reply"}');
INSERT INTO events VALUES(61,1798745375.0474267005,'step','780b5c3d3450','b9f64c955de4','{"step": 11, "step_kind": "intent"}');
INSERT INTO events VALUES(62,1798745375.048085928,'request.opened','780b5c3d3450','b9f64c955de4','{"request": "52e9781f35da", "request_kind": "question"}');
INSERT INTO events VALUES(63,1798745375.048743248,'task.state','780b5c3d3450','b9f64c955de4','{"state": "blocked"}');
INSERT INTO events VALUES(64,1798745375.0584390162,'goal.state','780b5c3d3450',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(65,1798745375.0639071464,'goal.released','780b5c3d3450',NULL,'{}');
INSERT INTO events VALUES(66,1798745375.0821094512,'request.closed','780b5c3d3450','b9f64c955de4','{"request": "52e9781f35da", "state": "answered"}');
INSERT INTO events VALUES(67,1798745375.0824244022,'decision','780b5c3d3450','780b5c3d3450','{"decision": 1}');
INSERT INTO events VALUES(68,1798745375.0827033519,'task.state','780b5c3d3450','b9f64c955de4','{"state": "ready"}');
INSERT INTO events VALUES(69,1798745375.0828807354,'goal.state','780b5c3d3450',NULL,'{"state": "running"}');
INSERT INTO events VALUES(70,1798745375.1164827346,'goal.claimed','780b5c3d3450',NULL,'{}');
INSERT INTO events VALUES(71,1798745375.2418878078,'task.state','780b5c3d3450','b9f64c955de4','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(72,1798745375.2815604209,'step','780b5c3d3450','b9f64c955de4','{"step": 12, "step_kind": "result"}');
INSERT INTO events VALUES(73,1798745375.3037507533,'step','780b5c3d3450','b9f64c955de4','{"step": 13, "step_kind": "reply"}');
INSERT INTO events VALUES(74,1798745375.3067088127,'step','780b5c3d3450','b9f64c955de4','{"step": 14, "step_kind": "intent"}');
INSERT INTO events VALUES(75,1798745375.3492479323,'step','780b5c3d3450','b9f64c955de4','{"step": 15, "step_kind": "result"}');
INSERT INTO events VALUES(76,1798745375.3604400158,'step','780b5c3d3450','b9f64c955de4','{"step": 16, "step_kind": "reply"}');
INSERT INTO events VALUES(77,1798745375.361811161,'step','780b5c3d3450','b9f64c955de4','{"step": 17, "step_kind": "intent"}');
INSERT INTO events VALUES(78,1798745375.3692340851,'task.state','780b5c3d3450','b9f64c955de4','{"state": "verifying"}');
INSERT INTO events VALUES(79,1798745375.3791439532,'check','780b5c3d3450','b9f64c955de4','{"check": 3, "phase": "before", "passed": false}');
INSERT INTO events VALUES(80,1798745375.4791071415,'check','780b5c3d3450','b9f64c955de4','{"check": 4, "phase": "work", "passed": true}');
INSERT INTO events VALUES(81,1798745375.5470428466,'attempt','780b5c3d3450','b9f64c955de4','{"outcome": "passed"}');
INSERT INTO events VALUES(82,1798745375.5473229885,'task.state','780b5c3d3450','b9f64c955de4','{"state": "done"}');
INSERT INTO events VALUES(83,1798745375.5476553439,'task.state','780b5c3d3450','780b5c3d3450','{"state": "ready"}');
INSERT INTO events VALUES(84,1798745375.5488846301,'task.state','780b5c3d3450','780b5c3d3450','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(85,1798745375.5503840446,'check','780b5c3d3450','780b5c3d3450','{"check": 5, "phase": "before", "passed": true}');
INSERT INTO events VALUES(86,1798745375.5857150554,'check','780b5c3d3450','780b5c3d3450','{"check": 6, "phase": "final", "passed": true}');
INSERT INTO events VALUES(87,1798745375.5875627994,'check','780b5c3d3450','780b5c3d3450','{"check": 7, "phase": "final", "passed": true}');
INSERT INTO events VALUES(88,1798745375.6181488037,'attempt','780b5c3d3450','780b5c3d3450','{"outcome": "passed"}');
INSERT INTO events VALUES(89,1798745375.6184818745,'task.state','780b5c3d3450','780b5c3d3450','{"state": "done"}');
INSERT INTO events VALUES(90,1798745375.6743466854,'goal.state','780b5c3d3450',NULL,'{"state": "done"}');
INSERT INTO events VALUES(91,1798745375.674634695,'request.opened','780b5c3d3450','780b5c3d3450','{"request": "fde3c9c40b13", "request_kind": "merge"}');
INSERT INTO events VALUES(92,1798745375.6783969402,'goal.released','780b5c3d3450',NULL,'{}');
INSERT INTO events VALUES(93,1798745375.8087346553,'goal.created','f151a7e0f6f1',NULL,'{}');
INSERT INTO events VALUES(94,1798745375.8096516131,'task.state','f151a7e0f6f1','f151a7e0f6f1','{"state": "waiting"}');
INSERT INTO events VALUES(95,1798745375.8097088336,'goal.state','f151a7e0f6f1',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(96,1798745375.8098018169,'request.opened','f151a7e0f6f1','f151a7e0f6f1','{"request": "d6fbd8719934", "request_kind": "plan"}');
INSERT INTO events VALUES(97,1798745375.9308025837,'trial','f151a7e0f6f1',NULL,'{"finished": false}');
INSERT INTO events VALUES(98,1798745376.0152976512,'check','f151a7e0f6f1','f151a7e0f6f1','{"check": 8, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(99,1798745376.0155446528,'trial','f151a7e0f6f1',NULL,'{"finished": true}');
INSERT INTO events VALUES(100,1798745376.0548360347,'request.closed','f151a7e0f6f1','f151a7e0f6f1','{"request": "d6fbd8719934", "state": "approved"}');
INSERT INTO events VALUES(101,1798745376.0550832748,'goal.state','f151a7e0f6f1',NULL,'{"state": "running"}');
INSERT INTO events VALUES(102,1798745376.0926086902,'goal.claimed','f151a7e0f6f1',NULL,'{}');
INSERT INTO events VALUES(103,1798745376.1687033177,'task.state','f151a7e0f6f1','f151a7e0f6f1','{"state": "running"}');
INSERT INTO events VALUES(104,1798745376.1692152023,'task.state','f151a7e0f6f1','08941c2a82ca','{"state": "ready"}');
INSERT INTO events VALUES(105,1798745376.1827957629,'task.state','f151a7e0f6f1','08941c2a82ca','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(106,1798745376.2340130805,'step','f151a7e0f6f1','08941c2a82ca','{"step": 18, "step_kind": "prompt"}');
INSERT INTO events VALUES(107,1798745376.2605998515,'step','f151a7e0f6f1','08941c2a82ca','{"step": 19, "step_kind": "reply"}');
INSERT INTO events VALUES(108,1798745376.2626335621,'step','f151a7e0f6f1','08941c2a82ca','{"step": 20, "step_kind": "intent"}');
INSERT INTO events VALUES(109,1798745376.2896258831,'step','f151a7e0f6f1','08941c2a82ca','{"step": 21, "step_kind": "result"}');
INSERT INTO events VALUES(110,1798745376.3068184851,'step','f151a7e0f6f1','08941c2a82ca','{"step": 22, "step_kind": "reply"}');
INSERT INTO events VALUES(111,1798745376.3088810444,'request.opened','f151a7e0f6f1','08941c2a82ca','{"request": "1250c3d17f90", "request_kind": "command"}');
INSERT INTO events VALUES(112,1798745376.3090021609,'task.state','f151a7e0f6f1','08941c2a82ca','{"state": "blocked"}');
INSERT INTO events VALUES(113,1798745376.3177554607,'goal.state','f151a7e0f6f1',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(114,1798745376.3209443092,'goal.released','f151a7e0f6f1',NULL,'{}');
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
INSERT INTO steps VALUES(1,'39d211b5bc48',1,1798745374.0021524428,'prompt',1,2,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(2,'39d211b5bc48',1,1798745374.0264444351,'reply',3,4,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(3,'39d211b5bc48',1,1798745374.0305485725,'intent',5,6,'5b7b381ce9f536b4a9b3d305b402ee8104cf1742',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(4,'502cba8da59e',1,1798745374.3453314303,'prompt',7,8,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(5,'502cba8da59e',1,1798745374.3705513476,'reply',9,10,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(6,'502cba8da59e',1,1798745374.3729805945,'intent',11,12,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(7,'502cba8da59e',1,1798745374.4263999462,'result',13,14,'8aa3e909f2f8b3e2d39965f99f46a914273a8327','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(8,'502cba8da59e',1,1798745374.4427111148,'reply',15,16,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(9,'b9f64c955de4',1,1798745375.0169241428,'prompt',17,18,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(10,'b9f64c955de4',1,1798745375.0439238548,'reply',3,19,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(11,'b9f64c955de4',1,1798745375.0473408699,'intent',20,21,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(12,'b9f64c955de4',1,1798745375.2814016341,'result',23,24,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(13,'b9f64c955de4',1,1798745375.3036539554,'reply',3,25,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(14,'b9f64c955de4',1,1798745375.3066132069,'intent',26,27,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(15,'b9f64c955de4',1,1798745375.3490314483,'result',28,29,'8aa3e909f2f8b3e2d39965f99f46a914273a8327','bfd4d2af913890a80e5772e1cf46e37562d613c0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(16,'b9f64c955de4',1,1798745375.3603384494,'reply',3,30,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(17,'b9f64c955de4',1,1798745375.3617343902,'intent',31,32,'8aa3e909f2f8b3e2d39965f99f46a914273a8327',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(18,'08941c2a82ca',1,1798745376.2338349819,'prompt',33,18,'077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(19,'08941c2a82ca',1,1798745376.2605011463,'reply',3,34,'077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(20,'08941c2a82ca',1,1798745376.2625467777,'intent',35,36,'077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(21,'08941c2a82ca',1,1798745376.2894287109,'result',37,38,'077d012293e473476d4d8dd9b05eb84b6a96d282','af30221a38d50506bff460e8acde0ac25abef56a',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(22,'08941c2a82ca',1,1798745376.3067197799,'reply',3,39,'077d012293e473476d4d8dd9b05eb84b6a96d282',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
INSERT INTO attempts VALUES(1,'b239608eee44',1,'0','passed',3);
INSERT INTO attempts VALUES(2,'b9f64c955de4',1,'b9f64c955de4/1/16.0','passed',3);
INSERT INTO attempts VALUES(3,'780b5c3d3450',1,'0','passed',3);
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
    , environment TEXT, tests TEXT, fault TEXT, excuse TEXT);
INSERT INTO check_runs VALUES(1,'780b5c3d3450','780b5c3d3450',1,'trial','true',0,3,0.033127416000297671416,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798745374.7715916633,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(2,'780b5c3d3450','780b5c3d3450',1,'trial','test -f hello.txt',1,3,0.032504508999863901408,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798745374.8117747307,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(3,'780b5c3d3450','b9f64c955de4',1,'before','test -f hello.txt',1,3,0.032504508999863901408,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798745375.378856182,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(4,'780b5c3d3450','b9f64c955de4',1,'work','test -f hello.txt',0,3,0.018212264999874605564,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798745375.4788341521,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(5,'780b5c3d3450','780b5c3d3450',1,'before','true',0,3,0.033127416000297671416,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798745375.5501749515,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(6,'780b5c3d3450','780b5c3d3450',1,'final','true',0,3,0.028308932000072672963,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798745375.5854451655,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(7,'780b5c3d3450','780b5c3d3450',1,'final','test -f hello.txt',0,3,0.018212264999874605564,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798745375.58741045,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(8,'f151a7e0f6f1','f151a7e0f6f1',1,'trial','true',0,3,0.021829989000252680853,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798745376.0149807929,'64110fa91aa19b5d',NULL,NULL,NULL);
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
INSERT INTO requests VALUES('4983d7d8052a','merge','502cba8da59e','502cba8da59e',NULL,'Merge: Do talk.','{}','open',NULL,1798745374.4556918143,NULL);
INSERT INTO requests VALUES('83b07e70d7d2','plan','780b5c3d3450','780b5c3d3450',NULL,'Plan: Greet the reader','{}','approved',NULL,1798745374.4887273311,1798745374.83983016);
INSERT INTO requests VALUES('52e9781f35da','question','780b5c3d3450','b9f64c955de4','b9f64c955de4/1/10.0','Which greeting?','{"recommendation": "Hello", "alternatives": [], "evidence": "", "disputed": "", "binding": true}','answered','Hello',1798745375.0480322837,1798745375.0820198059);
INSERT INTO requests VALUES('fde3c9c40b13','merge','780b5c3d3450','780b5c3d3450',NULL,'Merge: Greet the reader','{}','open',NULL,1798745375.6745643615,NULL);
INSERT INTO requests VALUES('d6fbd8719934','plan','f151a7e0f6f1','f151a7e0f6f1',NULL,'Plan: Fetch the rates','{}','approved',NULL,1798745375.8097543716,1798745376.0547485351);
INSERT INTO requests VALUES('1250c3d17f90','command','f151a7e0f6f1','08941c2a82ca','08941c2a82ca/1/22.0','Run with network: echo fetched','{"effect": "network", "subject": "echo fetched", "preview": "", "sandboxed": true, "rule_words": [["echo", "fetched"]], "installs": false}','open',NULL,1798745376.3087785244,NULL);
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
INSERT INTO rules VALUES(1,'89ceff978ed8',NULL,1,'command','["git", "status"]');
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
INSERT INTO spend VALUES('2026-12-31','502cba8da59e','heavy',2,200,40,0,NULL,0,0);
INSERT INTO spend VALUES('2026-12-31','780b5c3d3450','fast',3,300,60,0,0.0017999999999999999507,0,0);
INSERT INTO spend VALUES('2026-12-31','b239608eee44','heavy',1,100,20,0,NULL,0,0);
INSERT INTO spend VALUES('2026-12-31','f151a7e0f6f1','fast',2,200,40,0,0.0011999999999999998948,0,0);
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
INSERT INTO decisions VALUES(1,'780b5c3d3450','780b5c3d3450','fcf5370a8668a2e0',1,22,23,NULL,'b9f64c955de4/1/10.0',1798745375.082378149);
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "Money", "tags": ["money"]}','Invoices are stored in dollars.');
INSERT INTO memory_texts VALUES(2,'{"title": "Money", "tags": ["money"]}','Invoices are stored in cents.');
INSERT INTO memory_texts VALUES(3,'{}','The printer is broken.');
INSERT INTO memory_texts VALUES(4,'{}','Mended');
INSERT INTO memory_texts VALUES(5,'{"title": "rounding", "source": "/elsewhere/notes", "location": "rounding.md", "origin": ["4ef7ef0d1bb34cfb2d51170a", "4b6019c4010a9cd2dd44461e", "67c894dda308fd36f9eb9f66"]}','Round half to even.');
INSERT INTO memory_texts VALUES(6,'{"title": "a", "source": "/elsewhere/away", "location": "a.md", "origin": ["5d9595b1bc7f8051b26d2808", "5d348b893d0c2889dc6b711e", "36d653f703296e35fcac183b"]}','Soon gone.');
INSERT INTO memory_texts VALUES(7,'{}','It is no longer in its linked folder.');
INSERT INTO memory_texts VALUES(8,'{"title": "Amounts"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(9,'{"title": "Home", "links": ["Amounts"]}','See [[Amounts]].');
INSERT INTO memory_texts VALUES(10,'{"title": "Home", "links": ["Money"]}','See [[Money]].');
INSERT INTO memory_texts VALUES(11,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(12,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(13,'{"title": "I always prefer", "origin": ["f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca"], "card": {"standing": "active", "citations": [{"label": "chat-1.txt", "quote": "I always prefer tabs to spaces.", "voice": "user", "task_id": ""}], "is_rule": true}}','I always prefer tabs to spaces.');
INSERT INTO memory_texts VALUES(14,'{"title": "rounding", "source": "Pack: acme.handbook 1.0.0", "location": "ffc3e759-5095-473b-bdd5-60c8dbf8d9ed", "metadata": {"pack_id": "acme.handbook", "pack_version": "1.0.0", "record_id": "memory_e41c7e879a947288"}}','Round half to even.');
INSERT INTO memory_texts VALUES(15,X'2169b0c1e6c70430d080b64c7badba081ee1f467bad588523f4ae31fe1e6b21ccb806f2e9171',X'2169b0c1e6c70430a0d2bf6d62f0b1546d6bd047d993b4038a8235cf9def0ff0eff1e71865321416544f0ddd935f13829a5eae80c321250b9288fcd9c2e3');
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
INSERT INTO memory_events VALUES(1,'01a2cd94-3725-7b62-bc5c-63b4b144f7bb',1,'679f3610-0298-4d21-9841-45100a6f53ed',1,'write','user',1798745372453187,'default','note',0,1798745372452615,1798745372452615,1,'');
INSERT INTO memory_events VALUES(2,'01a2cd94-3743-750d-8289-ae853375a9ca',1,'679f3610-0298-4d21-9841-45100a6f53ed',2,'update','user',1798745372483762,'default','note',0,1798745372452615,1798745372483669,2,'');
INSERT INTO memory_events VALUES(3,'01a2cd94-374d-7257-8ad7-e0ce899b9007',2,'bb4b5692-b916-4c56-9d11-3505a4c5b0cd',1,'write','user',1798745372493307,'default','note',0,1798745372492766,1798745372492766,3,'');
INSERT INTO memory_events VALUES(4,'01a2cd94-3752-7126-aec0-4d0f3e0c6e1d',2,'bb4b5692-b916-4c56-9d11-3505a4c5b0cd',2,'forget','user',1798745372498790,'default','note',0,1798745372492766,1798745372492766,4,'');
INSERT INTO memory_events VALUES(5,'01a2cd94-3805-7ac4-b5d7-159b75b267f6',3,'ffc3e759-5095-473b-bdd5-60c8dbf8d9ed',1,'write','user',1798745372677815,'imported','note',0,1798745372536831,1798745372536831,5,'');
INSERT INTO memory_events VALUES(6,'01a2cd94-3810-787a-be22-b2a7c75c5032',4,'086d0a71-0cbf-4bf6-bd8b-eca08ced158a',1,'write','user',1798745372688506,'linked','note',0,1798745372536969,1798745372536969,6,'');
INSERT INTO memory_events VALUES(7,'01a2cd94-3822-7466-8026-4f80af007e29',4,'086d0a71-0cbf-4bf6-bd8b-eca08ced158a',2,'forget','user',1798745372706688,'linked','note',0,1798745372536969,1798745372536969,7,'');
INSERT INTO memory_events VALUES(8,'01a2cd94-382b-79d2-a1e1-894b9362feaa',5,'9104b7ca-4db8-4d25-ae74-4fe93bdf52d8',1,'write','user',1798745372715107,'wiki:Ledger/Amounts','page',0,1798745372714401,1798745372714401,8,'');
INSERT INTO memory_events VALUES(9,'01a2cd94-3836-78c4-83b6-b7e1d969999c',6,'d1f35db8-c060-4aeb-96ad-c6b988878074',1,'write','user',1798745372726344,'wiki:Home','page',0,1798745372725988,1798745372725988,9,'');
INSERT INTO memory_events VALUES(10,'01a2cd94-383d-7872-8e9a-3ba606e80e34',6,'d1f35db8-c060-4aeb-96ad-c6b988878074',2,'update','user',1798745372733126,'wiki:Home','page',0,1798745372725988,1798745372732992,10,'');
INSERT INTO memory_events VALUES(11,'01a2cd94-383e-74c5-ad18-46aa9516a162',5,'9104b7ca-4db8-4d25-ae74-4fe93bdf52d8',2,'update','user',1798745372734538,'wiki:Ledger/Money','page',0,1798745372714401,1798745372734451,11,'');
INSERT INTO memory_events VALUES(12,'01a2cd94-3845-7059-9911-139806b3705b',5,'9104b7ca-4db8-4d25-ae74-4fe93bdf52d8',3,'update','user',1798745372741031,'wiki:Ledger/Money','page',0,1798745372714401,1798745372740875,12,'');
INSERT INTO memory_events VALUES(13,'01a2cd94-3934-72e4-a4ac-fce515471225',7,'c4efccd6-b230-4df1-ab05-c690ce7ccda7',1,'write','user',1798745372980103,'user','preference',1,1798745372979786,1798745372979786,13,'');
INSERT INTO memory_events VALUES(14,'01a2cd94-3ae9-721f-bbe8-968fbcb1c869',8,'944f575b-b2bc-2d55-8403-96b6a23f286a',1,'write','a pack',1798745373417875,'pack:acme.handbook@1.0.0','pack',0,1798745373383741,1798745373383741,14,'');
INSERT INTO memory_events VALUES(15,'01a2cd94-3af5-7bc8-936a-9f2b32efb6a7',9,'14da020e-c9c0-4b25-8cb7-4c4837cc308d',1,'write','user',1798745373429806,'diary','note',0,1798745373429375,1798745373429375,15,'');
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
INSERT INTO memories VALUES(1,'679f3610-0298-4d21-9841-45100a6f53ed',2,2,0,'default','note',0,1798745372452615,1798745372483669,2,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(2,'bb4b5692-b916-4c56-9d11-3505a4c5b0cd',2,4,1,'default','note',0,1798745372492766,1798745372492766,3,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(3,'ffc3e759-5095-473b-bdd5-60c8dbf8d9ed',1,7,0,'imported','note',0,1798745372536831,1798745372536831,5,'','','/elsewhere/notes','rounding.md','4ef7ef0d1bb34cfb2d51170a','4b6019c4010a9cd2dd44461e','','');
INSERT INTO memories VALUES(4,'086d0a71-0cbf-4bf6-bd8b-eca08ced158a',2,11,1,'linked','note',0,1798745372536969,1798745372536969,6,'','','/elsewhere/away','a.md','5d9595b1bc7f8051b26d2808','5d348b893d0c2889dc6b711e','','');
INSERT INTO memories VALUES(5,'9104b7ca-4db8-4d25-ae74-4fe93bdf52d8',3,17,0,'wiki:Ledger/Money','page',0,1798745372714401,1798745372740875,12,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(6,'d1f35db8-c060-4aeb-96ad-c6b988878074',2,14,0,'wiki:Home','page',0,1798745372725988,1798745372732992,10,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(7,'c4efccd6-b230-4df1-ab05-c690ce7ccda7',1,18,0,'user','preference',1,1798745372979786,1798745372979786,13,'','','','','f625421f243a51a6831e6dca','f625421f243a51a6831e6dca','active','');
INSERT INTO memories VALUES(8,'944f575b-b2bc-2d55-8403-96b6a23f286a',1,27,0,'pack:acme.handbook@1.0.0','pack',0,1798745373383741,1798745373383741,14,'','','Pack: acme.handbook 1.0.0','ffc3e759-5095-473b-bdd5-60c8dbf8d9ed',NULL,NULL,'','');
INSERT INTO memories VALUES(9,'14da020e-c9c0-4b25-8cb7-4c4837cc308d',1,31,0,'diary','note',0,1798745373429375,1798745373429375,15,'','','','',NULL,NULL,'','');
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
INSERT INTO memory_chunks VALUES(14,9,0,26,6,0,'2169b0c1e6c70430',X'2169b0c1e6c704302d1ec061cada1e81e48cf6d131233b00dc7bff5052d49638406133acf456f42f2f9246ccd8ed89c5c99e27a420ac82f2e1716190471a');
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
INSERT INTO curated VALUES('transcript:17ad04dc574cfb7f7a878240',1,0,'',1798745372.9830040931);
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
INSERT INTO conversations VALUES('502cba8da59e','build','','','','',0,NULL,1798745374.4552943706,'[]',NULL);
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    , attachments_id INTEGER);
INSERT INTO messages VALUES(1,'502cba8da59e','say',7,'[]',4,1798745374.1547346114,NULL);
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
INSERT INTO artifacts VALUES('39d211b5bc48','- `total.py:2` The first row is skipped (high). It shows when: the first row is skipped.','{"findings": [{"file": "total.py", "line": 2, "quote": "return sum(rows[1:])", "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "fix": "", "part": "", "caused_by_change": false, "fix_in": []}]}');
INSERT INTO artifacts VALUES('78831d1678f6',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),'{}');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO findings VALUES(1,'b239608eee44','78831d1678f6',NULL,'open','','{"file": "total.py", "line": 2, "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "quote": "return sum(rows[1:])", "reviewers": ["correctness"], "fix": "", "fix_in": []}');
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
INSERT INTO seals VALUES('2169b0c1e6c70430','diary',NULL,X'c556688ff488171247bde7bc82edd33d265e3a09b196698a6ffda5690889f718c822fed56750e21586fd777c33a6b540184cdc0cb04c6ffaeb97ffb4');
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
INSERT INTO grants VALUES('client:my-editor','pool:4efdeecd0095443a81b3985a0560f438',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','wiki:Ledger',0,NULL,0);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:my-editor',NULL);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
INSERT INTO pools VALUES('4efdeecd0095443a81b3985a0560f438','team','local_workspace','user');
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
INSERT INTO audit VALUES(1,1798745372477388,'user','memory.write','679f3610-0298-4d21-9841-45100a6f53ed','1',X'b767bd2b0ed58626dbaeb82bba0c2795082cb70349ddb942a8cd84e61a2bd7be');
INSERT INTO audit VALUES(2,1798745372484778,'user','memory.update','679f3610-0298-4d21-9841-45100a6f53ed','2',X'ea4f033a4a058895e4ef863c45b33d08290c8ee8099a9dcf33373896fd5c65a0');
INSERT INTO audit VALUES(3,1798745372494092,'user','memory.write','bb4b5692-b916-4c56-9d11-3505a4c5b0cd','1',X'f7cd8a49cf95de69400875549242d1e1e4e41b945f1ff23fdc25b8f29eab53a1');
INSERT INTO audit VALUES(4,1798745372499614,'user','memory.forget','bb4b5692-b916-4c56-9d11-3505a4c5b0cd','2',X'aab2d55b77dcadbe5663159e8bc309d42421a9ea71ff86d190fb66b3cd8a24f8');
INSERT INTO audit VALUES(5,1798745372505817,'user','memory.write','41d74beb-caf6-4358-93ea-b7bdd46596e7','1',X'5096ae77ca322b844e904a4d8ad14fc28f435f53bc562657816f9e9eda3c35cc');
INSERT INTO audit VALUES(6,1798745372521300,'user','memory.purge','41d74beb-caf6-4358-93ea-b7bdd46596e7','7a0ca11b521a',X'ee13fd857d2e8c11379064a99641e33497ec755650b53585b68546e37c0e8631');
INSERT INTO audit VALUES(7,1798745372535549,'user','purge.receipt','7a0ca11b521a','ceb55ce97d3ba4f7258965427646a5c3518d451a756471dd62657112b04c870c',X'dd6250b7ad77c572098b5df27b6a1966a1cf1344543e62dfcc38757a1aa21cc6');
INSERT INTO audit VALUES(8,1798745372678648,'user','memory.write','ffc3e759-5095-473b-bdd5-60c8dbf8d9ed','1',X'4265f57555abbaa64dabbc852c5c1685221adeeebdf0bef9c995f2fcac25b54b');
INSERT INTO audit VALUES(9,1798745372684947,'user','source.linked','7b011933264730e6','',X'cf224d53f5c935a802c089ab2a9ef3f5e901e978ea80fcc44f788ba3f185fbf8');
INSERT INTO audit VALUES(10,1798745372689454,'user','memory.write','086d0a71-0cbf-4bf6-bd8b-eca08ced158a','1',X'f052a580649702c9b1b7a367146d4d42c0669f7b81a7c788ae64cb81df46c6a7');
INSERT INTO audit VALUES(11,1798745372705002,'user','source.withheld','7b011933264730e6','',X'b08dec5ded81b7ae1db3f1dbfb7174f7640adbfc8660912fda49dc986947f157');
INSERT INTO audit VALUES(12,1798745372707436,'user','memory.forget','086d0a71-0cbf-4bf6-bd8b-eca08ced158a','2',X'6656fbcd5680a1f4519175d6ffe866ffc2489f3644b3bd5ec835d47acb7d2174');
INSERT INTO audit VALUES(13,1798745372715851,'user','memory.write','9104b7ca-4db8-4d25-ae74-4fe93bdf52d8','1',X'2a4a953efd37a48f6eafa4b143ab9c8ec147e4c9d8a26e787db13c8f9307d3c9');
INSERT INTO audit VALUES(14,1798745372727232,'user','memory.write','d1f35db8-c060-4aeb-96ad-c6b988878074','1',X'81e9e8c8214648748db65818d5494320e966816153083a0dc3fa6587bcec75b1');
INSERT INTO audit VALUES(15,1798745372734040,'user','memory.update','d1f35db8-c060-4aeb-96ad-c6b988878074','2',X'b6a97bc7718791a265b8651dedc460f2625a0a62d299b42d3fbe4960e7a5a914');
INSERT INTO audit VALUES(16,1798745372735042,'user','memory.update','9104b7ca-4db8-4d25-ae74-4fe93bdf52d8','2',X'0d8da57f815fc596ec0e59e045bfd308c8ad2df6f30aad62ebf70cb1b3a0ce70');
INSERT INTO audit VALUES(17,1798745372735750,'user','page.moved','be5668dc657b2a11','081eba69a898ff90',X'09df8cdb2ec7ec633caaf263f0968da8df57380198a1359078bb4ba7859f06ca');
INSERT INTO audit VALUES(18,1798745372742000,'user','memory.update','9104b7ca-4db8-4d25-ae74-4fe93bdf52d8','3',X'2f1d7e4d7d84f4fe501ee125f009986d3098967346d6c8dac637ee440a2f37ff');
INSERT INTO audit VALUES(19,1798745372980933,'user','memory.write','c4efccd6-b230-4df1-ab05-c690ce7ccda7','1',X'87fffc6d9791afa000b166c2e51d8130e820445f2118af994f984c2bad1b36e1');
INSERT INTO audit VALUES(20,1798745373069625,'client:my-editor','client.admitted','','',X'64deba883bbc57c593c5966b7bfcbc2b45ddaee208e4fe3d3ff77ce8b74f5c51');
INSERT INTO audit VALUES(21,1798745373070198,'user','grant.read','7e57d36401729bd6','248a9e469cad3a17',X'56932158694d62aef4a6d6baaff883ae2d1765ab46af488bc87f5987c773710c');
INSERT INTO audit VALUES(22,1798745373078912,'user','pool.created','82f5f9280e4f1957','',X'aee60dfae1a4c952891eac4be0aa7fdcc26f66635531db4a41e35a05dedbf768');
INSERT INTO audit VALUES(23,1798745373084070,'user','grant.write','82f5f9280e4f1957','248a9e469cad3a17',X'62875bc244511424878e367b5b4751f24ddc30e3b0b1632b04be832c252bbf87');
INSERT INTO audit VALUES(24,1798745373089438,'user','retention.set','5a9cb6b54ea56d52','archive 30',X'9b1d34a1c5a466680434eddd909399f9e325ebe6cb97163de4f60f8d32f5eaf5');
INSERT INTO audit VALUES(25,1798745373343064,'user','operator.created','8c6976e5b5410415','',X'221614a0dbf75ec3e1e1f008ccab612c09429d6d2a1126332b65779bac5c7485');
INSERT INTO audit VALUES(26,1798745373350236,'user','authority.created','ba677b9ae05dabd5','',X'ca6a60bfaa1d50ce152ceafbc7c001900494c0a054ae8f6fe8554008a0d12e95');
INSERT INTO audit VALUES(27,1798745373358939,'user','nid.issued','dfa47ecf6707659d','',X'943bc4f4a739f81177cdc8a3b2396266aad0f73e3da81bd345a4e23ec3e65b88');
INSERT INTO audit VALUES(28,1798745373396941,'user','publisher.accepted','8b67512767c43b8f','',X'402b04d0cae2e26c3493068f6c875346bcef52848ea8a228fffbe4c2225ad8e4');
INSERT INTO audit VALUES(29,1798745373418670,'a pack','memory.write','944f575b-b2bc-2d55-8403-96b6a23f286a','1',X'8b915906a3479772daef84286ed5dc3b5b5b8804de83e29980f2495225a55e1e');
INSERT INTO audit VALUES(30,1798745373420074,'user','pack.mounted','d6c932bfbb380571','37a8eec1ce19687d',X'9c4357861b75139f5121fdb4b9ed52246e52c28c76b126f3f66ede7288be518f');
INSERT INTO audit VALUES(31,1798745373420783,'user','pack.enabled','d6c932bfbb380571','37a8eec1ce19687d',X'bd9fecfaa836462fba8f1560f0d2ce50fa5c5dadc387d5bff624d4b4b0fea564');
INSERT INTO audit VALUES(32,1798745373430497,'user','memory.write','14da020e-c9c0-4b25-8cb7-4c4837cc308d','1',X'7c053cb7d7f27a397c3ea0dafa677275c915d06e492a47e9fbe5b44a7728d334');
INSERT INTO audit VALUES(33,1798745373437529,'user','namespace.sealed','1d7fe146fad64b88','',X'187d53f617a7f4d73ec6c0537b01ede02ba4455ad01b1f91fc62c7aceb45341d');
INSERT INTO audit VALUES(34,1798745373461048,'user','policy.evaluated','04f8996da763b7a9','248a9e469cad3a17 read deny',X'2945e388f011d0c0df5b282a33601264ad45af3bdd081ace3fcc78dfc684c7ff');
INSERT INTO audit VALUES(35,1798745373468006,'user','backup.begun','','',X'fd465dd2d83ce03392f182e86d82aac45a356175ffcbf6e08803cd55ede86d3a');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',35,X'fd465dd2d83ce03392f182e86d82aac45a356175ffcbf6e08803cd55ede86d3a',X'f061e005b6d93140ff11e0bb3588154cf148bff33ffb548f90983ce4d46b72f3bf08f9002c0b8669ea7f741c58857d0ae85d90401ed66dcde52429a3b95b4f02');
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
INSERT INTO purges VALUES('7a0ca11b521a','user',1,1,0,0,'ceb55ce97d3ba4f7258965427646a5c3518d451a756471dd62657112b04c870c',1798745372534947);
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
INSERT INTO page_sources VALUES('9104b7ca-4db8-4d25-ae74-4fe93bdf52d8','679f3610-0298-4d21-9841-45100a6f53ed',2);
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
INSERT INTO packs VALUES('pack:acme.handbook@1.0.0','acme.handbook','1.0.0','acme.handbook','knowledge','1c143355c310419743f4856826b09bf4bd62f4f71bee8dd362547e1aa341b47c','ed25519:AHtNgB8_73MdSIwRVxW7tawEpqo77UL1NwxciUPAsMs',NULL);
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
INSERT INTO pack_mounts VALUES('default','pack:acme.handbook@1.0.0','/elsewhere/handbook.banyanpack','sha256:fef1c5525f2bb2c1fcb284d3c1383a7568da4e6cf8e1da4d7ad55e30ef1f782a',1798745373419665,'user',1,0);
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO publishers VALUES('ed25519:AHtNgB8_73MdSIwRVxW7tawEpqo77UL1NwxciUPAsMs','You');
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
INSERT INTO authority VALUES('urn:nps:ca:local.banyan:root','ed25519:H8zZ8AFCiTkKHLME0kD_BdnItIV-hzoXkel-2UNtlcc');
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
INSERT INTO certificates VALUES(1,'urn:nps:agent:local.banyan:my-editor','ed25519:jdq6GEevri-1QL1SIYKbgDlh7BAAclS8q-ER04LIcxs','{"frame": "0x20", "nid": "urn:nps:agent:local.banyan:my-editor", "pub_key": "ed25519:jdq6GEevri-1QL1SIYKbgDlh7BAAclS8q-ER04LIcxs", "capabilities": ["memory.read", "memory.write"], "scope": {}, "issued_by": "urn:nps:ca:local.banyan:root", "serial": "0000000000000001", "issued_at": "2026-12-31T19:29:33.3576260Z", "expires_at": "2027-01-30T19:29:33.3576260Z", "signature": "ed25519:esvybUIx-SgGOmW-AOSt5_oTML-eIw7yYv59BEgAGjPaLTXGrec_QhnLYpW9kTwQviaf2eIKdGBHLcwWilnVCg"}',NULL,NULL);
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
INSERT INTO operators VALUES('a8068c66-1b3e-4c16-b461-10ddd16dc8f8','admin','$argon2id$v=19$m=65536,t=3,p=4$YcckV+XTqa+De1mzVO28nw$cqA85VCXnOPs2IYymYZO5vVcwWrGhHAsTEtPXHbAx/M');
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
CREATE TRIGGER memory_events_refuse_delete BEFORE DELETE ON memory_events
        WHEN EXISTS (SELECT 1 FROM memory_texts WHERE id = OLD.text)
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only, until a memory is purged'); END;
CREATE TRIGGER memory_events_refuse_update BEFORE UPDATE ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END;
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=18;
