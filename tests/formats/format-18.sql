PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2026-12-31 20:54:49.731256+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2026-12-31 20:54:49.738028+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2026-12-31 20:54:49.739158+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2026-12-31 20:54:49.751407+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2026-12-31 20:54:49.764620+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2026-12-31 20:54:49.784863+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2026-12-31 20:54:49.786063+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2026-12-31 20:54:49.792353+00:00');
INSERT INTO _sqlite_migrations VALUES(9,'banyan','m009_environment','2026-12-31 20:54:49.820787+00:00');
INSERT INTO _sqlite_migrations VALUES(10,'banyan','m010_sharing','2026-12-31 20:54:49.831541+00:00');
INSERT INTO _sqlite_migrations VALUES(11,'banyan','m011_spending','2026-12-31 20:54:49.847885+00:00');
INSERT INTO _sqlite_migrations VALUES(12,'banyan','m012_stage_terms','2026-12-31 20:54:49.857307+00:00');
INSERT INTO _sqlite_migrations VALUES(13,'banyan','m013_proof','2026-12-31 20:54:49.911632+00:00');
INSERT INTO _sqlite_migrations VALUES(14,'banyan','m014_cached_weight','2026-12-31 20:54:49.921955+00:00');
INSERT INTO _sqlite_migrations VALUES(15,'banyan','m015_spellings','2026-12-31 20:54:49.922735+00:00');
INSERT INTO _sqlite_migrations VALUES(16,'banyan','m016_one_box','2026-12-31 20:54:49.967185+00:00');
INSERT INTO _sqlite_migrations VALUES(17,'banyan','m017_languages','2026-12-31 20:54:49.967924+00:00');
INSERT INTO _sqlite_migrations VALUES(18,'banyan','m018_named_turns','2026-12-31 20:54:49.973686+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO texts VALUES(1,X'89748599bf104b32780b40346f1ea2a1ed6be46e414acb217b23b306e5be0e7b',replace('# The goal\nReview the uncommitted changes\n\n# The project''s files of rules\nIt has none.\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Correctness, project standards, past lessons\n- correctness: Logic that gives a wrong result: boundaries, empty and missing values, order, state, and errors that are swallowed. Follow\nthe callers of whatever changed.\n- standards: Departures from the project''s own written rules or from what the neighbouring code plainly does.\nLeave to a linter what it would find. Name the rule or the precedent. Do not bring rules of your own.\n- lessons: Where the change goes against a note or rule from the user''s memory, if you were given any. Quote it.\n','\n',char(10)));
INSERT INTO texts VALUES(2,X'7a516592c34375be77a3c854f23a736dde200467c0945d688fb58e1e9f913993','{"memories": [{"id": "5c6a5ac6-3891-4f64-bea9-c295344df03a", "version": 1, "passage": [0, 31]}], "opens": "full", "told": [], "shared": 309}');
INSERT INTO texts VALUES(3,X'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','');
INSERT INTO texts VALUES(4,X'64c47e12f988ce5c99a9fc6e4d87b857e878f5024e3f16a11d6be5ed477a78c3','{"calls": [{"id": "call_1", "name": "report", "arguments": "{\"findings\": [{\"file\": \"total.py\", \"quote\": \"return sum(rows[1:])\", \"title\": \"The first row is skipped\", \"line\": 2, \"severity\": \"high\", \"confidence\": 0.6, \"evidence\": \"It shows when: the first row is skipped.\"}]}"}], "sent": {"parts": {"instructions": 316, "tools": 1555, "messages": 296, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[1, 373]], "exact": false, "uncorrected": 2244, "window": 128000, "assumed": true, "digest": "2549eadeaa563b04"}}');
INSERT INTO texts VALUES(5,X'43740fbd21ed7ea2e926355704eca11fd6b47082e6c31bb625ac65f3cd728e8c','handing in its report');
INSERT INTO texts VALUES(6,X'645c4c9bd1e10f7dff4bc37263eb65fef09e174694e16cf6405d97e1322d58bc','{"key": "2.0"}');
INSERT INTO texts VALUES(7,X'e2c48c7c161a9b39be9cef5f24fb8a4155377a0c3e445ea8e0c7bbaf940d2730','Do talk.');
INSERT INTO texts VALUES(8,X'7ef9bdfe8b807a7c967a4031975791cd7c921f2b002e0e7e604e988951f4fcd5','{"memories": [{"id": "5c6a5ac6-3891-4f64-bea9-c295344df03a", "version": 1, "passage": [0, 31]}], "message": 1, "opens": "conversation", "said": "say", "images": [], "attachments": []}');
INSERT INTO texts VALUES(9,X'1e59f968e4cf921181be104348303357db3637f2c1a80cf6b1bc6e84bb958941','Let me see.');
INSERT INTO texts VALUES(10,X'28297a853b4dab95829a4470d752fcbcaefa03035d7ccb1cd5ec68d58b2a717c','{"calls": [{"id": "call_2", "name": "write_file", "arguments": "{\"path\": \"talk.txt\", \"content\": \"Talk\"}"}], "sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[4, 87]], "exact": false, "uncorrected": 4192, "window": 128000, "assumed": true, "digest": "d0b47e29a8e5ee6c"}}');
INSERT INTO texts VALUES(11,X'f34f6f7f603027fb670c2e8df88aa2108090448e7a4c38661636cf1badcea790','writing talk.txt');
INSERT INTO texts VALUES(12,X'c6769bf9ef781897b56e3492fb26a648d3946f0d033345cdb713d1b75c345bab','{"key": "5.0"}');
INSERT INTO texts VALUES(13,X'cb64fe814de8ef241d9c0793b81c02e2e3bee17cdcf6880cee82a3255f38626a','Wrote talk.txt.');
INSERT INTO texts VALUES(14,X'297983db463c467340bc4544efba55421b49528d2604ee1c2df0c5cc990bad49','{"before": "f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49", "saw": {"talk.txt": "449f5a775762cdc5"}, "key": "5.0", "tool": "write_file", "call_id": "call_2", "plain": true, "changed": ["talk.txt"]}');
INSERT INTO texts VALUES(15,X'0f761828df68d12b0d79b4f5514dda7a478a6f6d6bb04b9fe0dd81567df05f70','It adds things up.');
INSERT INTO texts VALUES(16,X'5b5b16172a1794b19d2d1ae1bc1a032d5a82d1ee204f5bc06e896d3fa0790ace','{"sent": {"parts": {"instructions": 513, "tools": 3592, "messages": 10, "memory": 77, "archive": 0, "replies": 42, "results": 13}, "messages": 3, "largest": [[4, 87], [5, 42], [7, 13]], "exact": false, "uncorrected": 4247, "window": 128000, "assumed": true, "digest": "c5d9de5afb3ea18e"}}');
INSERT INTO texts VALUES(17,X'f9437f5dd6b7be3e6a70fa7aac7e0c3e4371340939540c834615ede2c3d3776c',replace('# Your task: Greet\nDo greet.\n\n# It is one part of\n- Greet the reader\n\n# You may change\nAny file.\n\n# Checks that must pass\n- test -f hello.txt\n\n# How the checks stood before any work\n<data-f2944f5f>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n“test -f hello.txt” fails in 0.0 s, with exit code 1.\n</data-f2944f5f>','\n',char(10)));
INSERT INTO texts VALUES(18,X'3ee969372997496de41f78b9992d63bbcd0c3430eb82aabe849927829e631bf1','{"memories": [{"id": "5c6a5ac6-3891-4f64-bea9-c295344df03a", "version": 1, "passage": [0, 31]}], "opens": "full", "told": ["environment"]}');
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
INSERT INTO projects VALUES('a8187235f712','PROJECT',1798750503.5071246623);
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
INSERT INTO goals VALUES('3db00061e7f8','a8187235f712','Review the uncommitted changes','done','approved',NULL,1,'heavy and fast at 127.0.0.1, with no key','cfb3318975dd377016665f3761b726a138b8baef','{"is_repository": true, "head": "2f0aad4f1469eadb617d971551fc8f4980252bce", "uncommitted": ["total.py"]}','cfb3318975dd377016665f3761b726a138b8baef',NULL,NULL,NULL,NULL,NULL,1,100,20,NULL,1,NULL,1798750500.7559967041,NULL,NULL,'review',NULL,0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('f2a616e90adc','a8187235f712','Do talk.','done','conversation',NULL,1,'heavy and fast at 127.0.0.1, with no key','eec909ca7d549ba24d60838024fdb30fecb1b014','{"is_repository": true, "head": "2f0aad4f1469eadb617d971551fc8f4980252bce", "uncommitted": []}','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,NULL,NULL,NULL,NULL,2,200,40,NULL,0,'[]',1798750501.5381591319,NULL,NULL,NULL,NULL,0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('819229123011','a8187235f712','Greet the reader','done','approved',NULL,3,'heavy and fast at 127.0.0.1, with no key','0449176e5f999375996c5c64d99f38a0f7f26852','{"is_repository": true, "head": "2f0aad4f1469eadb617d971551fc8f4980252bce", "uncommitted": []}','e9ec1223667a42b01aeaa7d86d087ff47d0baf35',NULL,NULL,NULL,NULL,NULL,3,300,60,0.0017999999999999999507,0,NULL,1798750501.9488179683,NULL,NULL,NULL,'{"subject": "9c7d1b86e61bb701", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.04076584399990679, "passed": null, "red": [], "is_blocked": false, "fault": null}, {"command": "test -f hello.txt", "exit_code": 1, "seconds": 0.02420129799975257, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {"true": "looks at nothing in the project, so it cannot prove the work", "test -f hello.txt": "looks only at whether a file exists, so it cannot prove the work"}}',0,0,NULL,NULL,0,NULL);
INSERT INTO goals VALUES('ab95505d3e17','a8187235f712','Fetch the rates','blocked','approved',NULL,2,'heavy and fast at 127.0.0.1, with no key','9e3751a726795367363fac7937c70921c6cc2bd3','{"is_repository": true, "head": "2f0aad4f1469eadb617d971551fc8f4980252bce", "uncommitted": []}','9e3751a726795367363fac7937c70921c6cc2bd3',NULL,NULL,NULL,NULL,NULL,2,200,40,0.0011999999999999998948,0,NULL,1798750503.5072348118,NULL,NULL,NULL,'{"subject": "7d515efa10bd01fd", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.024859332999767503, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": [], "weak": {}}',0,0,NULL,NULL,0,NULL);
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
INSERT INTO tasks VALUES('3db00061e7f8','3db00061e7f8',NULL,0,'root','Review the uncommitted changes','{"objective": "Review the uncommitted changes", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),NULL,0,'cfb3318975dd377016665f3761b726a138b8baef','cfb3318975dd377016665f3761b726a138b8baef',0.023098048999599996022,1798750500.9382991791,1798750501.4171609878,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.4410203739989810856,0,'none','{"proof": "none", "commit": "cfb3318975dd377016665f3761b726a138b8baef", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": [], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('72ca62dbaeb7','3db00061e7f8','3db00061e7f8',1,'stage:review','Review panel','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": "review", "perspective": "", "diff_range": ["5918bf4a43ef50fe88f3c4371f8e52339cfc33ea", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','lead','done',0,0,1,0,'[]',NULL,NULL,0,'cfb3318975dd377016665f3761b726a138b8baef',NULL,0.073075508998954319395,1798750500.9612495899,1798750501.383282423,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.41792232499938108958,0,NULL,NULL);
INSERT INTO tasks VALUES('14fb8c7f5242','3db00061e7f8','72ca62dbaeb7',2,'stage:review/correctness','Correctness, project standards, past lessons','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tier": "heavy"}, "stage_kind": "review", "perspective": "correctness+standards+lessons", "diff_range": ["5918bf4a43ef50fe88f3c4371f8e52339cfc33ea", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": "", "is_rival": false}','adviser','done',0,0,1,0,'[]',NULL,NULL,0,'cfb3318975dd377016665f3761b726a138b8baef',NULL,0.34484681600042677018,1798750501.0015740394,1798750501.3453509807,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.34484681600042677018,0,NULL,NULL);
INSERT INTO tasks VALUES('f2a616e90adc','f2a616e90adc',NULL,0,'root','Do talk.','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 20000000}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','assistant','done',0,0,1,0,'[]',NULL,NULL,0,NULL,NULL,0.32233701800032577011,1798750501.5818140507,1798750501.8888435363,NULL,NULL,0,NULL,NULL,NULL,240,0.0,0.32233701800032577011,0,NULL,NULL);
INSERT INTO tasks VALUES('819229123011','819229123011',NULL,0,'root','Greet the reader','{"objective": "Greet the reader", "after": [], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','done',0,0,1,1,'[]','Greet: Finished.',NULL,0,'0449176e5f999375996c5c64d99f38a0f7f26852','e9ec1223667a42b01aeaa7d86d087ff47d0baf35',0.073266451001472887583,1798750502.5464243888,1798750503.3059742451,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.56415561800167779438,0,'checked','{"proof": "checked", "commit": "e9ec1223667a42b01aeaa7d86d087ff47d0baf35", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctrue\u201d looks at nothing in the project.", "\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 1, "uncovered": [{"path": "hello.txt", "line": 1, "why": "No check is known to notice this.", "is_tried": true}], "seconds_allowed": 60}');
INSERT INTO tasks VALUES('847ab63e7541','819229123011','819229123011',1,'greet','Greet','{"objective": "Do greet.", "after": [], "writes": [], "protect": [], "checks": ["test -f hello.txt"], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','done',0,0,1,1,'[]','Finished.',NULL,0,'0449176e5f999375996c5c64d99f38a0f7f26852','bfd4d2af913890a80e5772e1cf46e37562d613c0',0.49088916700020490679,1798750502.5636045932,1798750503.2300360203,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.49088916700020490679,0,'checked','{"proof": "checked", "commit": "e9ec1223667a42b01aeaa7d86d087ff47d0baf35", "command": "", "mended": 0, "still_passing": null, "changed_tests": [], "reasons": ["\u201ctest -f hello.txt\u201d looks only at whether a file exists."], "document_checks": [], "parts": 0, "uncovered": [], "seconds_allowed": 0}');
INSERT INTO tasks VALUES('ab95505d3e17','ab95505d3e17',NULL,0,'root','Fetch the rates','{"objective": "Fetch the rates", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','lead','running',0,1,1,0,'[]',NULL,NULL,0,'9e3751a726795367363fac7937c70921c6cc2bd3',NULL,0.0,1798750504.0282480716,NULL,NULL,NULL,0,NULL,NULL,NULL,240,0.0011999999999999998948,0.28834057799940637778,0,NULL,NULL);
INSERT INTO tasks VALUES('42fcbf8e1451','ab95505d3e17','ab95505d3e17',1,'fetch','Fetch','{"objective": "Do fetch.", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "reads": [], "findings": "", "budget": {}, "stage_kind": null, "perspective": "", "diff_range": [], "agent": "", "is_rival": false}','executor','blocked',0,0,1,0,'[]',NULL,NULL,0,'9e3751a726795367363fac7937c70921c6cc2bd3','af30221a38d50506bff460e8acde0ac25abef56a',0.28834057799940637778,1798750504.0744578838,NULL,NULL,NULL,0,NULL,'1a09bd84db8b',NULL,240,0.0011999999999999998948,0.28834057799940637778,0,NULL,NULL);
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
INSERT INTO events VALUES(1,1798750489.9926123618,'trust.changed',NULL,NULL,'{}');
INSERT INTO events VALUES(2,1798750490.0760891437,'rule.saved',NULL,NULL,'{}');
INSERT INTO events VALUES(3,1798750498.6592633723,'learning',NULL,NULL,'{}');
INSERT INTO events VALUES(4,1798750500.7695419788,'goal.created','3db00061e7f8',NULL,'{}');
INSERT INTO events VALUES(5,1798750500.7707424164,'goal.grown','3db00061e7f8','3db00061e7f8','{"added": ["72ca62dbaeb7"], "background": false}');
INSERT INTO events VALUES(6,1798750500.7708809375,'task.state','3db00061e7f8','3db00061e7f8','{"state": "waiting"}');
INSERT INTO events VALUES(7,1798750500.7709743976,'goal.state','3db00061e7f8',NULL,'{"state": "running"}');
INSERT INTO events VALUES(8,1798750500.8297817707,'goal.claimed','3db00061e7f8',NULL,'{}');
INSERT INTO events VALUES(9,1798750500.938382864,'task.state','3db00061e7f8','3db00061e7f8','{"state": "running"}');
INSERT INTO events VALUES(10,1798750500.9388246536,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "ready"}');
INSERT INTO events VALUES(11,1798750500.9612953663,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(12,1798750500.9952206611,'goal.grown','3db00061e7f8','72ca62dbaeb7','{"added": ["14fb8c7f5242"], "background": false}');
INSERT INTO events VALUES(13,1798750500.9952843189,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "running"}');
INSERT INTO events VALUES(14,1798750500.9956605435,'task.state','3db00061e7f8','14fb8c7f5242','{"state": "ready"}');
INSERT INTO events VALUES(15,1798750501.0016143321,'task.state','3db00061e7f8','14fb8c7f5242','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(16,1798750501.1891400814,'step','3db00061e7f8','14fb8c7f5242','{"step": 1, "step_kind": "prompt"}');
INSERT INTO events VALUES(17,1798750501.3233606815,'step','3db00061e7f8','14fb8c7f5242','{"step": 2, "step_kind": "reply"}');
INSERT INTO events VALUES(18,1798750501.3412737846,'step','3db00061e7f8','14fb8c7f5242','{"step": 3, "step_kind": "intent"}');
INSERT INTO events VALUES(19,1798750501.3454842567,'task.state','3db00061e7f8','14fb8c7f5242','{"state": "done"}');
INSERT INTO events VALUES(20,1798750501.3461236953,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "ready"}');
INSERT INTO events VALUES(21,1798750501.3504378795,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(22,1798750501.3833825587,'task.state','3db00061e7f8','72ca62dbaeb7','{"state": "done"}');
INSERT INTO events VALUES(23,1798750501.383743763,'task.state','3db00061e7f8','3db00061e7f8','{"state": "ready"}');
INSERT INTO events VALUES(24,1798750501.3965632915,'task.state','3db00061e7f8','3db00061e7f8','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(25,1798750501.4167053699,'attempt','3db00061e7f8','3db00061e7f8','{"outcome": "passed"}');
INSERT INTO events VALUES(26,1798750501.4172608852,'task.state','3db00061e7f8','3db00061e7f8','{"state": "done"}');
INSERT INTO events VALUES(27,1798750501.4513669014,'goal.state','3db00061e7f8',NULL,'{"state": "done"}');
INSERT INTO events VALUES(28,1798750501.4627311229,'goal.released','3db00061e7f8',NULL,'{}');
INSERT INTO events VALUES(29,1798750501.5388026237,'goal.created','f2a616e90adc',NULL,'{}');
INSERT INTO events VALUES(30,1798750501.539154291,'conversation.changed','f2a616e90adc',NULL,'{}');
INSERT INTO events VALUES(31,1798750501.5504899024,'task.state','f2a616e90adc','f2a616e90adc','{"state": "ready"}');
INSERT INTO events VALUES(32,1798750501.5505971909,'goal.state','f2a616e90adc',NULL,'{"state": "running"}');
INSERT INTO events VALUES(33,1798750501.5510263442,'message.queued','f2a616e90adc','f2a616e90adc','{}');
INSERT INTO events VALUES(34,1798750501.5809812545,'goal.claimed','f2a616e90adc',NULL,'{}');
INSERT INTO events VALUES(35,1798750501.5818567276,'task.state','f2a616e90adc','f2a616e90adc','{"state": "running"}');
INSERT INTO events VALUES(36,1798750501.7543025016,'step','f2a616e90adc','f2a616e90adc','{"step": 4, "step_kind": "prompt"}');
INSERT INTO events VALUES(37,1798750501.8129837513,'step','f2a616e90adc','f2a616e90adc','{"step": 5, "step_kind": "reply"}');
INSERT INTO events VALUES(38,1798750501.815814495,'step','f2a616e90adc','f2a616e90adc','{"step": 6, "step_kind": "intent"}');
INSERT INTO events VALUES(39,1798750501.8639540672,'step','f2a616e90adc','f2a616e90adc','{"step": 7, "step_kind": "result"}');
INSERT INTO events VALUES(40,1798750501.8836314678,'step','f2a616e90adc','f2a616e90adc','{"step": 8, "step_kind": "reply"}');
INSERT INTO events VALUES(41,1798750501.8888995647,'task.state','f2a616e90adc','f2a616e90adc','{"state": "done"}');
INSERT INTO events VALUES(42,1798750501.9023172855,'goal.state','f2a616e90adc',NULL,'{"state": "done"}');
INSERT INTO events VALUES(43,1798750501.9026739597,'request.opened','f2a616e90adc','f2a616e90adc','{"request": "18bfac037205", "request_kind": "merge"}');
INSERT INTO events VALUES(44,1798750501.9101336002,'goal.released','f2a616e90adc',NULL,'{}');
INSERT INTO events VALUES(45,1798750501.9493365287,'goal.created','819229123011',NULL,'{}');
INSERT INTO events VALUES(46,1798750501.9509315491,'task.state','819229123011','819229123011','{"state": "waiting"}');
INSERT INTO events VALUES(47,1798750501.9510588645,'goal.state','819229123011',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(48,1798750501.9512610435,'request.opened','819229123011','819229123011','{"request": "3209082bfbad", "request_kind": "plan"}');
INSERT INTO events VALUES(49,1798750502.0864565372,'trial','819229123011',NULL,'{"finished": false}');
INSERT INTO events VALUES(50,1798750502.3130924701,'check','819229123011','819229123011','{"check": 1, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(51,1798750502.3547539711,'check','819229123011','819229123011','{"check": 2, "phase": "trial", "passed": false}');
INSERT INTO events VALUES(52,1798750502.3552589416,'trial','819229123011',NULL,'{"finished": true}');
INSERT INTO events VALUES(53,1798750502.4000442027,'request.closed','819229123011','819229123011','{"request": "3209082bfbad", "state": "approved"}');
INSERT INTO events VALUES(54,1798750502.4025447368,'goal.state','819229123011',NULL,'{"state": "running"}');
INSERT INTO events VALUES(55,1798750502.4736139773,'goal.claimed','819229123011',NULL,'{}');
INSERT INTO events VALUES(56,1798750502.5464923381,'task.state','819229123011','819229123011','{"state": "running"}');
INSERT INTO events VALUES(57,1798750502.5469830036,'task.state','819229123011','847ab63e7541','{"state": "ready"}');
INSERT INTO events VALUES(58,1798750502.5636453628,'task.state','819229123011','847ab63e7541','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(59,1798750502.6237518787,'step','819229123011','847ab63e7541','{"step": 9, "step_kind": "prompt"}');
INSERT INTO events VALUES(60,1798750502.6732611655,'step','819229123011','847ab63e7541','{"step": 10, "step_kind": "reply"}');
INSERT INTO events VALUES(61,1798750502.681212902,'step','819229123011','847ab63e7541','{"step": 11, "step_kind": "intent"}');
INSERT INTO events VALUES(62,1798750502.6819291115,'request.opened','819229123011','847ab63e7541','{"request": "1f5a431e1056", "request_kind": "question"}');
INSERT INTO events VALUES(63,1798750502.6820337772,'task.state','819229123011','847ab63e7541','{"state": "blocked"}');
INSERT INTO events VALUES(64,1798750502.6899368763,'goal.state','819229123011',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(65,1798750502.6925826073,'goal.released','819229123011',NULL,'{}');
INSERT INTO events VALUES(66,1798750502.7231252193,'request.closed','819229123011','847ab63e7541','{"request": "1f5a431e1056", "state": "answered"}');
INSERT INTO events VALUES(67,1798750502.7234590054,'decision','819229123011','819229123011','{"decision": 1}');
INSERT INTO events VALUES(68,1798750502.723726511,'task.state','819229123011','847ab63e7541','{"state": "ready"}');
INSERT INTO events VALUES(69,1798750502.7239153385,'goal.state','819229123011',NULL,'{"state": "running"}');
INSERT INTO events VALUES(70,1798750502.7850413321,'goal.claimed','819229123011',NULL,'{}');
INSERT INTO events VALUES(71,1798750502.8596100807,'task.state','819229123011','847ab63e7541','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(72,1798750502.8844172955,'step','819229123011','847ab63e7541','{"step": 12, "step_kind": "result"}');
INSERT INTO events VALUES(73,1798750502.9399516582,'step','819229123011','847ab63e7541','{"step": 13, "step_kind": "reply"}');
INSERT INTO events VALUES(74,1798750502.9467649459,'step','819229123011','847ab63e7541','{"step": 14, "step_kind": "intent"}');
INSERT INTO events VALUES(75,1798750502.9823639392,'step','819229123011','847ab63e7541','{"step": 15, "step_kind": "result"}');
INSERT INTO events VALUES(76,1798750503.0222918987,'step','819229123011','847ab63e7541','{"step": 16, "step_kind": "reply"}');
INSERT INTO events VALUES(77,1798750503.0238363743,'step','819229123011','847ab63e7541','{"step": 17, "step_kind": "intent"}');
INSERT INTO events VALUES(78,1798750503.0343000888,'task.state','819229123011','847ab63e7541','{"state": "verifying"}');
INSERT INTO events VALUES(79,1798750503.0434298515,'check','819229123011','847ab63e7541','{"check": 3, "phase": "before", "passed": false}');
INSERT INTO events VALUES(80,1798750503.1202769279,'check','819229123011','847ab63e7541','{"check": 4, "phase": "work", "passed": true}');
INSERT INTO events VALUES(81,1798750503.2298116684,'attempt','819229123011','847ab63e7541','{"outcome": "passed"}');
INSERT INTO events VALUES(82,1798750503.2301440238,'task.state','819229123011','847ab63e7541','{"state": "done"}');
INSERT INTO events VALUES(83,1798750503.2305433749,'task.state','819229123011','819229123011','{"state": "ready"}');
INSERT INTO events VALUES(84,1798750503.2318620682,'task.state','819229123011','819229123011','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(85,1798750503.2375714779,'check','819229123011','819229123011','{"check": 5, "phase": "before", "passed": true}');
INSERT INTO events VALUES(86,1798750503.2643971443,'check','819229123011','819229123011','{"check": 6, "phase": "final", "passed": true}');
INSERT INTO events VALUES(87,1798750503.2690565586,'check','819229123011','819229123011','{"check": 7, "phase": "final", "passed": true}');
INSERT INTO events VALUES(88,1798750503.3057143688,'attempt','819229123011','819229123011','{"outcome": "passed"}');
INSERT INTO events VALUES(89,1798750503.3060417175,'task.state','819229123011','819229123011','{"state": "done"}');
INSERT INTO events VALUES(90,1798750503.3489990234,'goal.state','819229123011',NULL,'{"state": "done"}');
INSERT INTO events VALUES(91,1798750503.3493442535,'request.opened','819229123011','819229123011','{"request": "d0f2aee73d0a", "request_kind": "merge"}');
INSERT INTO events VALUES(92,1798750503.3567883968,'goal.released','819229123011',NULL,'{}');
INSERT INTO events VALUES(93,1798750503.5077102184,'goal.created','ab95505d3e17',NULL,'{}');
INSERT INTO events VALUES(94,1798750503.51293087,'task.state','ab95505d3e17','ab95505d3e17','{"state": "waiting"}');
INSERT INTO events VALUES(95,1798750503.513002634,'goal.state','ab95505d3e17',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(96,1798750503.5131249427,'request.opened','ab95505d3e17','ab95505d3e17','{"request": "954178cea5eb", "request_kind": "plan"}');
INSERT INTO events VALUES(97,1798750503.6726911067,'trial','ab95505d3e17',NULL,'{"finished": false}');
INSERT INTO events VALUES(98,1798750503.8077018261,'check','ab95505d3e17','ab95505d3e17','{"check": 8, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(99,1798750503.8079519272,'trial','ab95505d3e17',NULL,'{"finished": true}');
INSERT INTO events VALUES(100,1798750503.8624885081,'request.closed','ab95505d3e17','ab95505d3e17','{"request": "954178cea5eb", "state": "approved"}');
INSERT INTO events VALUES(101,1798750503.8627622127,'goal.state','ab95505d3e17',NULL,'{"state": "running"}');
INSERT INTO events VALUES(102,1798750503.9171950817,'goal.claimed','ab95505d3e17',NULL,'{}');
INSERT INTO events VALUES(103,1798750504.0283250808,'task.state','ab95505d3e17','ab95505d3e17','{"state": "running"}');
INSERT INTO events VALUES(104,1798750504.0288448333,'task.state','ab95505d3e17','42fcbf8e1451','{"state": "ready"}');
INSERT INTO events VALUES(105,1798750504.0745043754,'task.state','ab95505d3e17','42fcbf8e1451','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(106,1798750504.1676263809,'step','ab95505d3e17','42fcbf8e1451','{"step": 18, "step_kind": "prompt"}');
INSERT INTO events VALUES(107,1798750504.2606287001,'step','ab95505d3e17','42fcbf8e1451','{"step": 19, "step_kind": "reply"}');
INSERT INTO events VALUES(108,1798750504.2650268077,'step','ab95505d3e17','42fcbf8e1451','{"step": 20, "step_kind": "intent"}');
INSERT INTO events VALUES(109,1798750504.2989230156,'step','ab95505d3e17','42fcbf8e1451','{"step": 21, "step_kind": "result"}');
INSERT INTO events VALUES(110,1798750504.3486962318,'step','ab95505d3e17','42fcbf8e1451','{"step": 22, "step_kind": "reply"}');
INSERT INTO events VALUES(111,1798750504.3509159088,'request.opened','ab95505d3e17','42fcbf8e1451','{"request": "1a09bd84db8b", "request_kind": "command"}');
INSERT INTO events VALUES(112,1798750504.3510422706,'task.state','ab95505d3e17','42fcbf8e1451','{"state": "blocked"}');
INSERT INTO events VALUES(113,1798750504.3840799331,'goal.state','ab95505d3e17',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(114,1798750504.3939402103,'goal.released','ab95505d3e17',NULL,'{}');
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
INSERT INTO steps VALUES(1,'14fb8c7f5242',1,1798750501.1887748241,'prompt',1,2,'cfb3318975dd377016665f3761b726a138b8baef',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(2,'14fb8c7f5242',1,1798750501.3230957985,'reply',3,4,'cfb3318975dd377016665f3761b726a138b8baef',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(3,'14fb8c7f5242',1,1798750501.3406255245,'intent',5,6,'cfb3318975dd377016665f3761b726a138b8baef',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(4,'f2a616e90adc',1,1798750501.7536730766,'prompt',7,8,'eec909ca7d549ba24d60838024fdb30fecb1b014',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(5,'f2a616e90adc',1,1798750501.8128612041,'reply',9,10,'eec909ca7d549ba24d60838024fdb30fecb1b014',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(6,'f2a616e90adc',1,1798750501.8157069683,'intent',11,12,'eec909ca7d549ba24d60838024fdb30fecb1b014',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(7,'f2a616e90adc',1,1798750501.8637094497,'result',13,14,'eec909ca7d549ba24d60838024fdb30fecb1b014','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(8,'f2a616e90adc',1,1798750501.883498907,'reply',15,16,'eec909ca7d549ba24d60838024fdb30fecb1b014',NULL,'heavy',100,20,0,NULL,0,0);
INSERT INTO steps VALUES(9,'847ab63e7541',1,1798750502.6235647201,'prompt',17,18,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(10,'847ab63e7541',1,1798750502.6731266975,'reply',3,19,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(11,'847ab63e7541',1,1798750502.6810846328,'intent',20,21,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(12,'847ab63e7541',1,1798750502.8842527866,'result',23,24,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(13,'847ab63e7541',1,1798750502.9398515224,'reply',3,25,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(14,'847ab63e7541',1,1798750502.9466528892,'intent',26,27,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(15,'847ab63e7541',1,1798750502.982165575,'result',28,29,'0449176e5f999375996c5c64d99f38a0f7f26852','bfd4d2af913890a80e5772e1cf46e37562d613c0',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(16,'847ab63e7541',1,1798750503.0221710204,'reply',3,30,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(17,'847ab63e7541',1,1798750503.023749113,'intent',31,32,'0449176e5f999375996c5c64d99f38a0f7f26852',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(18,'42fcbf8e1451',1,1798750504.1674177646,'prompt',33,18,'9e3751a726795367363fac7937c70921c6cc2bd3',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(19,'42fcbf8e1451',1,1798750504.2604756354,'reply',3,34,'9e3751a726795367363fac7937c70921c6cc2bd3',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
INSERT INTO steps VALUES(20,'42fcbf8e1451',1,1798750504.2649083137,'intent',35,36,'9e3751a726795367363fac7937c70921c6cc2bd3',NULL,NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(21,'42fcbf8e1451',1,1798750504.2986729144,'result',37,38,'9e3751a726795367363fac7937c70921c6cc2bd3','af30221a38d50506bff460e8acde0ac25abef56a',NULL,0,0,0,NULL,0,0);
INSERT INTO steps VALUES(22,'42fcbf8e1451',1,1798750504.348077774,'reply',3,39,'9e3751a726795367363fac7937c70921c6cc2bd3',NULL,'fast',100,20,0,0.00059999999999999994743,0,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
INSERT INTO attempts VALUES(1,'3db00061e7f8',1,'0','passed',3);
INSERT INTO attempts VALUES(2,'847ab63e7541',1,'847ab63e7541/1/16.0','passed',3);
INSERT INTO attempts VALUES(3,'819229123011',1,'0','passed',3);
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
INSERT INTO check_runs VALUES(1,'819229123011','819229123011',1,'trial','true',0,3,0.040765843999906792305,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798750502.3126239776,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(2,'819229123011','819229123011',1,'trial','test -f hello.txt',1,3,0.024201297999752569012,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798750502.3545854091,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(3,'819229123011','847ab63e7541',1,'before','test -f hello.txt',1,3,0.024201297999752569012,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798750503.0431296824,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(4,'819229123011','847ab63e7541',1,'work','test -f hello.txt',0,3,0.0093523209998238598927,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798750503.1198801994,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(5,'819229123011','819229123011',1,'before','true',0,3,0.040765843999906792305,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798750503.2373800277,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(6,'819229123011','819229123011',1,'final','true',0,3,0.011510902000736678019,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798750503.2640411853,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(7,'819229123011','819229123011',1,'final','test -f hello.txt',0,3,0.0093523209998238598927,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798750503.2688648701,'64110fa91aa19b5d',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(8,'ab95505d3e17','ab95505d3e17',1,'trial','true',0,3,0.024859332999767502769,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798750503.8073604106,'64110fa91aa19b5d',NULL,NULL,NULL);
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
INSERT INTO requests VALUES('18bfac037205','merge','f2a616e90adc','f2a616e90adc',NULL,'Merge: Do talk.','{}','open',NULL,1798750501.9026038647,NULL);
INSERT INTO requests VALUES('3209082bfbad','plan','819229123011','819229123011',NULL,'Plan: Greet the reader','{}','approved',NULL,1798750501.9511618614,1798750502.3999228477);
INSERT INTO requests VALUES('1f5a431e1056','question','819229123011','847ab63e7541','847ab63e7541/1/10.0','Which greeting?','{"recommendation": "Hello", "alternatives": [], "evidence": "", "disputed": "", "binding": true}','answered','Hello',1798750502.6818683147,1798750502.7230172157);
INSERT INTO requests VALUES('d0f2aee73d0a','merge','819229123011','819229123011',NULL,'Merge: Greet the reader','{}','open',NULL,1798750503.3492498397,NULL);
INSERT INTO requests VALUES('954178cea5eb','plan','ab95505d3e17','ab95505d3e17',NULL,'Plan: Fetch the rates','{}','approved',NULL,1798750503.5130527019,1798750503.8623971939);
INSERT INTO requests VALUES('1a09bd84db8b','command','ab95505d3e17','42fcbf8e1451','42fcbf8e1451/1/22.0','Run with network: echo fetched','{"effect": "network", "subject": "echo fetched", "preview": "", "sandboxed": true, "rule_words": [["echo", "fetched"]], "installs": false}','open',NULL,1798750504.3508064746,NULL);
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
INSERT INTO rules VALUES(1,'a8187235f712',NULL,1,'command','["git", "status"]');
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
INSERT INTO spend VALUES('2026-12-31','3db00061e7f8','heavy',1,100,20,0,NULL,0,0);
INSERT INTO spend VALUES('2026-12-31','819229123011','fast',3,300,60,0,0.0017999999999999999507,0,0);
INSERT INTO spend VALUES('2026-12-31','ab95505d3e17','fast',2,200,40,0,0.0011999999999999998948,0,0);
INSERT INTO spend VALUES('2026-12-31','f2a616e90adc','heavy',2,200,40,0,NULL,0,0);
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
INSERT INTO decisions VALUES(1,'819229123011','819229123011','fcf5370a8668a2e0',1,22,23,NULL,'847ab63e7541/1/10.0',1798750502.7234022617);
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "Money", "tags": ["money"]}','Invoices are stored in dollars.');
INSERT INTO memory_texts VALUES(2,'{"title": "Money", "tags": ["money"]}','Invoices are stored in cents.');
INSERT INTO memory_texts VALUES(3,'{}','The printer is broken.');
INSERT INTO memory_texts VALUES(4,'{}','Mended');
INSERT INTO memory_texts VALUES(5,'{"title": "rounding", "source": "/elsewhere/notes", "location": "rounding.md", "origin": ["b39e197c66eceef39594a7d8", "4b6019c4010a9cd2dd44461e", "67c894dda308fd36f9eb9f66"]}','Round half to even.');
INSERT INTO memory_texts VALUES(6,'{"title": "a", "source": "/elsewhere/away", "location": "a.md", "origin": ["699bb48e9e51a47568144d48", "5d348b893d0c2889dc6b711e", "36d653f703296e35fcac183b"]}','Soon gone.');
INSERT INTO memory_texts VALUES(7,'{}','It is no longer in its linked folder.');
INSERT INTO memory_texts VALUES(8,'{"title": "Amounts"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(9,'{"title": "Home", "links": ["Amounts"]}','See [[Amounts]].');
INSERT INTO memory_texts VALUES(10,'{"title": "Home", "links": ["Money"]}','See [[Money]].');
INSERT INTO memory_texts VALUES(11,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(12,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(13,'{"title": "I always prefer", "origin": ["f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca"], "card": {"standing": "active", "citations": [{"label": "chat-1.txt", "quote": "I always prefer tabs to spaces.", "voice": "user", "task_id": ""}], "is_rule": true}}','I always prefer tabs to spaces.');
INSERT INTO memory_texts VALUES(14,'{"title": "rounding", "source": "Pack: acme.handbook 1.0.0", "location": "3a5a3426-2a9e-4a65-9ed4-fd360ef2c443", "metadata": {"pack_id": "acme.handbook", "pack_version": "1.0.0", "record_id": "memory_958b0ad5533cff75"}}','Round half to even.');
INSERT INTO memory_texts VALUES(15,X'ceaf0bfd00e1b9b3c06d19b9e643b88e3eceb160e4c6de539747f3137e6bbe9748fc384a8d68',X'ceaf0bfd00e1b9b35e23220154aeb0eae0f6d81498286b32a0db790371bfedc0c66e73265880b267d3650597e28fd055877870eb902943f2e820710ee7e4');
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
INSERT INTO memory_events VALUES(1,'01a2cde2-6791-7db9-8223-ffb5ea2a9705',1,'6f154907-00db-4c19-a951-91f261453b4d',1,'write','user',1798750496657792,'default','note',0,1798750496657136,1798750496657136,1,'');
INSERT INTO memory_events VALUES(2,'01a2cde2-67d6-7733-980c-c2f33ee179f2',1,'6f154907-00db-4c19-a951-91f261453b4d',2,'update','user',1798750496726264,'default','note',0,1798750496657136,1798750496726144,2,'');
INSERT INTO memory_events VALUES(3,'01a2cde2-67f0-7b81-a17b-602980db5493',2,'b508b16a-c1b9-4291-b4f1-6f35fecdd599',1,'write','user',1798750496752466,'default','note',0,1798750496747734,1798750496747734,3,'');
INSERT INTO memory_events VALUES(4,'01a2cde2-6805-71dd-b67d-77f6ed50cfa9',2,'b508b16a-c1b9-4291-b4f1-6f35fecdd599',2,'forget','user',1798750496773416,'default','note',0,1798750496747734,1798750496747734,4,'');
INSERT INTO memory_events VALUES(5,'01a2cde2-6af4-7f91-8775-e654708a4ac9',3,'3a5a3426-2a9e-4a65-9ed4-fd360ef2c443',1,'write','user',1798750497524393,'imported','note',0,1798750496939523,1798750496939523,5,'');
INSERT INTO memory_events VALUES(6,'01a2cde2-6b06-7436-8c5f-9ce8eff822b7',4,'51533e62-e94f-4d6e-91bf-e79f71754f15',1,'write','user',1798750497542254,'linked','note',0,1798750496939693,1798750496939693,6,'');
INSERT INTO memory_events VALUES(7,'01a2cde2-6b57-7239-a82f-bd0ad76e5446',4,'51533e62-e94f-4d6e-91bf-e79f71754f15',2,'forget','user',1798750497623297,'linked','note',0,1798750496939693,1798750496939693,7,'');
INSERT INTO memory_events VALUES(8,'01a2cde2-6b84-7a27-a8fb-5744578010e4',5,'7b25255b-20ce-4f18-8d3a-6a5727c8d2d6',1,'write','user',1798750497668573,'wiki:Ledger/Amounts','page',0,1798750497653467,1798750497653467,8,'');
INSERT INTO memory_events VALUES(9,'01a2cde2-6ba1-76d8-bd19-81af30726efe',6,'01edde08-74d3-4694-b9a2-72018f3a8d5d',1,'write','user',1798750497697510,'wiki:Home','page',0,1798750497696758,1798750497696758,9,'');
INSERT INTO memory_events VALUES(10,'01a2cde2-6bc4-704a-86ab-084937000cda',6,'01edde08-74d3-4694-b9a2-72018f3a8d5d',2,'update','user',1798750497732403,'wiki:Home','page',0,1798750497696758,1798750497724009,10,'');
INSERT INTO memory_events VALUES(11,'01a2cde2-6bc7-7df8-92f0-d6b98af12641',5,'7b25255b-20ce-4f18-8d3a-6a5727c8d2d6',2,'update','user',1798750497735356,'wiki:Ledger/Money','page',0,1798750497653467,1798750497735167,11,'');
INSERT INTO memory_events VALUES(12,'01a2cde2-6beb-79b9-b14d-d07c1a191950',5,'7b25255b-20ce-4f18-8d3a-6a5727c8d2d6',3,'update','user',1798750497771765,'wiki:Ledger/Money','page',0,1798750497653467,1798750497771459,12,'');
INSERT INTO memory_events VALUES(13,'01a2cde2-6f45-75a7-8ab5-f769d16c73b1',7,'5c6a5ac6-3891-4f64-bea9-c295344df03a',1,'write','user',1798750498629961,'user','preference',1,1798750498629234,1798750498629234,13,'');
INSERT INTO memory_events VALUES(14,'01a2cde2-74dc-7399-8d6f-9af7c7faf161',8,'a5db1ffc-b202-5552-80fa-73d06e8f22d4',1,'write','a pack',1798750500060787,'pack:acme.handbook@1.0.0','pack',0,1798750499903666,1798750499903666,14,'');
INSERT INTO memory_events VALUES(15,'01a2cde2-750c-7823-995b-8523bb503732',9,'97ccc2a7-cb1c-4bff-a8ee-727a3e638691',1,'write','user',1798750500108193,'diary','note',0,1798750500107244,1798750500107244,15,'');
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
INSERT INTO memories VALUES(1,'6f154907-00db-4c19-a951-91f261453b4d',2,2,0,'default','note',0,1798750496657136,1798750496726144,2,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(2,'b508b16a-c1b9-4291-b4f1-6f35fecdd599',2,4,1,'default','note',0,1798750496747734,1798750496747734,3,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(3,'3a5a3426-2a9e-4a65-9ed4-fd360ef2c443',1,7,0,'imported','note',0,1798750496939523,1798750496939523,5,'','','/elsewhere/notes','rounding.md','b39e197c66eceef39594a7d8','4b6019c4010a9cd2dd44461e','','');
INSERT INTO memories VALUES(4,'51533e62-e94f-4d6e-91bf-e79f71754f15',2,11,1,'linked','note',0,1798750496939693,1798750496939693,6,'','','/elsewhere/away','a.md','699bb48e9e51a47568144d48','5d348b893d0c2889dc6b711e','','');
INSERT INTO memories VALUES(5,'7b25255b-20ce-4f18-8d3a-6a5727c8d2d6',3,17,0,'wiki:Ledger/Money','page',0,1798750497653467,1798750497771459,12,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(6,'01edde08-74d3-4694-b9a2-72018f3a8d5d',2,14,0,'wiki:Home','page',0,1798750497696758,1798750497724009,10,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(7,'5c6a5ac6-3891-4f64-bea9-c295344df03a',1,18,0,'user','preference',1,1798750498629234,1798750498629234,13,'','','','','f625421f243a51a6831e6dca','f625421f243a51a6831e6dca','active','');
INSERT INTO memories VALUES(8,'a5db1ffc-b202-5552-80fa-73d06e8f22d4',1,27,0,'pack:acme.handbook@1.0.0','pack',0,1798750499903666,1798750499903666,14,'','','Pack: acme.handbook 1.0.0','3a5a3426-2a9e-4a65-9ed4-fd360ef2c443',NULL,NULL,'','');
INSERT INTO memories VALUES(9,'97ccc2a7-cb1c-4bff-a8ee-727a3e638691',1,31,0,'diary','note',0,1798750500107244,1798750500107244,15,'','','','',NULL,NULL,'','');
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
INSERT INTO memory_chunks VALUES(14,9,0,26,6,0,'ceaf0bfd00e1b9b3',X'ceaf0bfd00e1b9b323b28677b414b95d6e8fe8c79cf720c4b3b9d8fb626c926155b91c69352d5529ceda748598e932beb0d53196822bb457403b13eb8704');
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
INSERT INTO curated VALUES('transcript:097e6ba93dc44fe837210de5',1,0,'',1798750498.6591162681);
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
INSERT INTO conversations VALUES('f2a616e90adc','build','','','','',0,NULL,1798750501.9021422863,'[]',NULL);
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    , subject_id TEXT, is_passed_on INTEGER NOT NULL DEFAULT 0, attachments_id INTEGER);
INSERT INTO messages VALUES(1,'f2a616e90adc','say',7,'[]',4,1798750501.5509467125,NULL,0,NULL);
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
INSERT INTO artifacts VALUES('14fb8c7f5242','- `total.py:2` The first row is skipped (high). It shows when: the first row is skipped.','{"findings": [{"file": "total.py", "line": 2, "quote": "return sum(rows[1:])", "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "fix": "", "part": "", "caused_by_change": false, "fix_in": []}]}');
INSERT INTO artifacts VALUES('72ca62dbaeb7',replace('**Not ready: 1 serious finding to fix first.**\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.\n\nReviewed for: Correctness, project standards, past lessons.','\n',char(10)),'{}');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO findings VALUES(1,'3db00061e7f8','72ca62dbaeb7',NULL,'open','','{"file": "total.py", "line": 2, "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "quote": "return sum(rows[1:])", "reviewers": ["correctness"], "fix": "", "fix_in": []}');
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
INSERT INTO seals VALUES('ceaf0bfd00e1b9b3','diary',NULL,X'46ab760caf201c978fc8613cedc56fd692350c873f2ede1985c5c3a41578739771c135850851dabf5d6bd06720aa458883f8ab2974ac6587afef0834');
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
INSERT INTO grants VALUES('client:my-editor','pool:4c7dc299e49148ec87c0b0ff8dee9a2c',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','wiki:Ledger',0,NULL,0);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:my-editor',NULL);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
INSERT INTO pools VALUES('4c7dc299e49148ec87c0b0ff8dee9a2c','team','local_workspace','user');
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
INSERT INTO audit VALUES(1,1798750496703935,'user','memory.write','6f154907-00db-4c19-a951-91f261453b4d','1',X'3c067a4dbb964fb4b21a284c3da52173f5a42a4d0df51a9bd00db22c87d1d74c');
INSERT INTO audit VALUES(2,1798750496727790,'user','memory.update','6f154907-00db-4c19-a951-91f261453b4d','2',X'd86d7c15e5e05a78b1d128d6e9a3e6d809810fe8e9b210a65e77f2cbc0f18eb6');
INSERT INTO audit VALUES(3,1798750496753495,'user','memory.write','b508b16a-c1b9-4291-b4f1-6f35fecdd599','1',X'e23a8fcb3182cbec927da7abd27711b7807296911419f2798f8d477a4ed93b0e');
INSERT INTO audit VALUES(4,1798750496774420,'user','memory.forget','b508b16a-c1b9-4291-b4f1-6f35fecdd599','2',X'3d99cd9e661a362202b6ace0302799ab567b49c258a2580244378e0da5f27304');
INSERT INTO audit VALUES(5,1798750496801612,'user','memory.write','ffff89c9-21d4-4234-85d6-5788508cb21a','1',X'1e6e9bb839d6eac3d2f4d6ff7a5da83604da4a95b8d4518a933489ef0e05fd8b');
INSERT INTO audit VALUES(6,1798750496861660,'user','memory.purge','ffff89c9-21d4-4234-85d6-5788508cb21a','dc43416849b4',X'a820c79c7a9d2dae22e9c71e09cf92a5a40264df88df7eeeaf8f562908def6d9');
INSERT INTO audit VALUES(7,1798750496937247,'user','purge.receipt','dc43416849b4','449c35d88ffea1946b70a82a23e3062d584bcb0b8bc6f97734010e4283ebb50b',X'140682ba714b832a1a21353b8a8744bedc11347cbfabcead383a2a0193707507');
INSERT INTO audit VALUES(8,1798750497525572,'user','memory.write','3a5a3426-2a9e-4a65-9ed4-fd360ef2c443','1',X'8a6ea740d5739e2e0b59fbe81928e91f672af2147001d0829eef0ce143ca952e');
INSERT INTO audit VALUES(9,1798750497534515,'user','source.linked','e16149d99e2b672b','',X'706eaf32d2c5f12ef62aeada7568bb7837ead53bd67ecabb4288844ebf47fbd7');
INSERT INTO audit VALUES(10,1798750497548798,'user','memory.write','51533e62-e94f-4d6e-91bf-e79f71754f15','1',X'465dc8d5d2f45ee0d1e263c9405683271898c68cbe85b41fad6b045b914fc5e6');
INSERT INTO audit VALUES(11,1798750497606913,'user','source.withheld','e16149d99e2b672b','',X'0ee0598abbb7984ac0a491ff81c4b63fa4361ddd53f5bc334c06cb672a8e41c3');
INSERT INTO audit VALUES(12,1798750497631574,'user','memory.forget','51533e62-e94f-4d6e-91bf-e79f71754f15','2',X'eade22aa3a8460777bb4255b87e5a81a21c6d9c23176195baecf61b3fc66d0ba');
INSERT INTO audit VALUES(13,1798750497669524,'user','memory.write','7b25255b-20ce-4f18-8d3a-6a5727c8d2d6','1',X'06cc25679a0d7c772bbb31bdaba6250bf1daa7a8f8ea9f79d5ec022275c5d4e6');
INSERT INTO audit VALUES(14,1798750497698874,'user','memory.write','01edde08-74d3-4694-b9a2-72018f3a8d5d','1',X'97bf7ffb7e44def3ed2e8b4c49f7a78a22bc50b96514307a5cd42df59f948629');
INSERT INTO audit VALUES(15,1798750497734309,'user','memory.update','01edde08-74d3-4694-b9a2-72018f3a8d5d','2',X'2fcfce993ee48537aefbf70aa652c59d2b689618e5c292e5ae8e6044d150e98f');
INSERT INTO audit VALUES(16,1798750497741016,'user','memory.update','7b25255b-20ce-4f18-8d3a-6a5727c8d2d6','2',X'd177b297ac1a781cada94c80692ff80d31e203a34aa6c8e05ef4f9c76752e59c');
INSERT INTO audit VALUES(17,1798750497742801,'user','page.moved','be5668dc657b2a11','081eba69a898ff90',X'66010a438bac7c18a984ea50a428689d7dc3cccf838e7c5301369b0050fe457a');
INSERT INTO audit VALUES(18,1798750497776587,'user','memory.update','7b25255b-20ce-4f18-8d3a-6a5727c8d2d6','3',X'ca438bfe5babb21d7ad40e4cc2ed85ec2c06bc9eb928db37dc81c0895f9f252e');
INSERT INTO audit VALUES(19,1798750498630939,'user','memory.write','5c6a5ac6-3891-4f64-bea9-c295344df03a','1',X'f880fe4e508b8d6518587de8f16b3bfbbdce9ede6e2bf09bfa1ab2dd7e867a52');
INSERT INTO audit VALUES(20,1798750498875567,'client:my-editor','client.admitted','','',X'28406e228f3bf605d37fbd4ad91b5cdbb4f6589cb346c90f1213d04d3aea2f2d');
INSERT INTO audit VALUES(21,1798750498876648,'user','grant.read','7e57d36401729bd6','248a9e469cad3a17',X'47d1d881624d320f26dcf8f2733ab0847c3f6b63f1c2706cf855b4709e41038a');
INSERT INTO audit VALUES(22,1798750498895688,'user','pool.created','5d14214752d6fd7a','',X'58060f25ecd28cb7b9de29a5bc8d794a7567e602ad2b0eccdea8b346aa5994a4');
INSERT INTO audit VALUES(23,1798750498913126,'user','grant.write','5d14214752d6fd7a','248a9e469cad3a17',X'bfb1386076755a6c837629b56e29e88ab81cfa05cb1cea2533f5192bde502d7e');
INSERT INTO audit VALUES(24,1798750498940931,'user','retention.set','5a9cb6b54ea56d52','archive 30',X'45c42c28a880bbe8f84294506e31e12063a4189865735dcb3dffcf966d70cb81');
INSERT INTO audit VALUES(25,1798750499750213,'user','operator.created','8c6976e5b5410415','',X'16c5662d120ab99a34631726bc847f3f322e0d234e9de6e32b11077bbc929bb9');
INSERT INTO audit VALUES(26,1798750499771803,'user','authority.created','ba677b9ae05dabd5','',X'e278506c45c2797534a906cbe24080f80205de9119c3cb71409d0d4d66f602a0');
INSERT INTO audit VALUES(27,1798750499813132,'user','nid.issued','dfa47ecf6707659d','',X'5b056c91328bf7e6bead2baa7a35084fa2c10498126e1abb1be1f9f14648351d');
INSERT INTO audit VALUES(28,1798750499948375,'user','publisher.accepted','e1c883d7b3132a52','',X'a8debca14773debc092ac65c3a6d928670f2687585016fc135448b0b602d3461');
INSERT INTO audit VALUES(29,1798750500062118,'a pack','memory.write','a5db1ffc-b202-5552-80fa-73d06e8f22d4','1',X'996b2467f223b43a5a15d550b2c6124e5ea3ec65e463d14c79a684d931a9cdce');
INSERT INTO audit VALUES(30,1798750500066967,'user','pack.mounted','d6c932bfbb380571','37a8eec1ce19687d',X'2e30ed0fd2765ed5382efc0a1830a1f2f58f0e5e83870611cbb544ecf02c6394');
INSERT INTO audit VALUES(31,1798750500078114,'user','pack.enabled','d6c932bfbb380571','37a8eec1ce19687d',X'c644c42beba25113d6f469aecdc5168befba53413d8364ffb4acadc4f274a2d3');
INSERT INTO audit VALUES(32,1798750500109446,'user','memory.write','97ccc2a7-cb1c-4bff-a8ee-727a3e638691','1',X'18b514e67f211dfe9b3e9eaba5e1f0ba63243120b011e999b5182cf27015f644');
INSERT INTO audit VALUES(33,1798750500160897,'user','namespace.sealed','1d7fe146fad64b88','',X'17621c9f79fb92b133025612257b5bf2a45a3fa35b42a7d4f0a913664968acec');
INSERT INTO audit VALUES(34,1798750500271662,'user','policy.evaluated','04f8996da763b7a9','248a9e469cad3a17 read deny',X'7863fb235f0da92d4f2879234e97602758c5c6fe7416f197b57132c48039e9bb');
INSERT INTO audit VALUES(35,1798750500317907,'user','backup.begun','','',X'80accb7f8b5220363bba19a18d85fbd6f383d83c86f7db43f184d51e306a239d');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',35,X'80accb7f8b5220363bba19a18d85fbd6f383d83c86f7db43f184d51e306a239d',X'fe68cc9a14045e113a7a29b961c52a19c3c152327353ad23b31fd313914541c82acb8a6742ad92ccfc4e429289c3b08be5d778d32b95d89e7b8a03aca8251902');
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
INSERT INTO purges VALUES('dc43416849b4','user',1,1,0,0,'449c35d88ffea1946b70a82a23e3062d584bcb0b8bc6f97734010e4283ebb50b',1798750496936496);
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
INSERT INTO page_sources VALUES('7b25255b-20ce-4f18-8d3a-6a5727c8d2d6','6f154907-00db-4c19-a951-91f261453b4d',2);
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
INSERT INTO packs VALUES('pack:acme.handbook@1.0.0','acme.handbook','1.0.0','acme.handbook','knowledge','b57cd99d399aa7a5607b1c188b7895347c70bcdbaaef926054089fc2f84abd9f','ed25519:4T6erLQOK3ttlixkU3MjML6pbiVjW0gItP3tNHJ9MM8',NULL);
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
INSERT INTO pack_mounts VALUES('default','pack:acme.handbook@1.0.0','/elsewhere/handbook.banyanpack','sha256:86c6b93ad92066694a21a079143af976b14b03b3e9de579014a44427fa0ee7fc',1798750500066095,'user',1,0);
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO publishers VALUES('ed25519:4T6erLQOK3ttlixkU3MjML6pbiVjW0gItP3tNHJ9MM8','You');
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
INSERT INTO authority VALUES('urn:nps:ca:local.banyan:root','ed25519:TuPcJUsfptT8e2yMsakFdY8mmcZBna1k-t1U5wyESrY');
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
INSERT INTO certificates VALUES(1,'urn:nps:agent:local.banyan:my-editor','ed25519:dDQSTdz8vu7SJ3Wz4rN5riX8E5azig5WNKzfKlmmzM0','{"frame": "0x20", "nid": "urn:nps:agent:local.banyan:my-editor", "pub_key": "ed25519:dDQSTdz8vu7SJ3Wz4rN5riX8E5azig5WNKzfKlmmzM0", "capabilities": ["memory.read", "memory.write"], "scope": {}, "issued_by": "urn:nps:ca:local.banyan:root", "serial": "0000000000000001", "issued_at": "2026-12-31T20:54:59.8107620Z", "expires_at": "2027-01-30T20:54:59.8107620Z", "signature": "ed25519:6bfzgaD1Q1QY0b_X88yHBk6mLjKSLTuQZP8MMDrBvVpiZS7VoFn37l4qPh9JhDZvrM8VwogyWdjNCf5oCGsnBA"}',NULL,NULL);
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
INSERT INTO operators VALUES('3f362b89-fd95-4f58-99d9-07b3623c497c','admin','$argon2id$v=19$m=65536,t=3,p=4$7ml8/J4egnx4EMYZAJVe4w$+Fwkk0/4yhmECKGhRequdl+nffUJXcQMv55bvLL1pYo');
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
