PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2026-12-29 23:41:24.438485+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2026-12-29 23:41:24.441406+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2026-12-29 23:41:24.442360+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2026-12-29 23:41:24.445010+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2026-12-29 23:41:24.447860+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2026-12-29 23:41:24.454082+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2026-12-29 23:41:24.455477+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2026-12-29 23:41:24.456431+00:00');
INSERT INTO _sqlite_migrations VALUES(9,'banyan','m009_environment','2026-12-29 23:41:24.462825+00:00');
INSERT INTO _sqlite_migrations VALUES(10,'banyan','m010_sharing','2026-12-29 23:41:24.467825+00:00');
INSERT INTO _sqlite_migrations VALUES(11,'banyan','m011_spending','2026-12-29 23:41:24.476560+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
INSERT INTO texts VALUES(1,X'44ec6d8f64127695d54c78021f666a7b852a14cfe4123e93418c07097d5194e0',replace('# The goal\nReview the uncommitted changes\n\n# Changed files\n<data-b6bef252>\ntotal.py\n</data-b6bef252>\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Correctness\nLogic that gives a wrong result: boundaries, empty and missing values, order, state, and errors that are swallowed. Follow\nthe callers of whatever changed.\n','\n',char(10)));
INSERT INTO texts VALUES(2,X'7e9672fd3c4a16ff72b846d36da95f061f906a64404b12351bcdff6b78611826','{"memories": [], "told": [], "opens": "full"}');
INSERT INTO texts VALUES(3,X'b2b126b25bfc0672d5da41f882e2ccc3832e95f47a21aa45cdea9c94eb8b2bbe',replace('# The goal\nReview the uncommitted changes\n\n# Changed files\n<data-b6bef252>\ntotal.py\n</data-b6bef252>\n\n# The change\n<data-f7240ec7>\ndiff --git a/total.py b/total.py\nindex d2bbd93..9e641fc 100644\n--- a/total.py\n+++ b/total.py\n@@ -1,2 +1,2 @@\n def total(rows):\n-    return sum(rows)\n+    return sum(rows[1:])\n\n</data-f7240ec7>\n\n# Your part: Project standards\nDepartures from the project''s own written rules (AGENTS.md, CLAUDE.md, CONTRIBUTING, linter settings) or from what the\nneighbouring code plainly does. Name the rule or the precedent. Do not bring rules of your own.\n','\n',char(10)));
INSERT INTO texts VALUES(4,X'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855','');
INSERT INTO texts VALUES(5,X'461cc685abffca4b7e688247bdfb2be229aa61a7e469b725fbe8036cbca0df10','{"calls": [{"id": "call_1", "name": "report", "arguments": "{\"findings\": [{\"file\": \"total.py\", \"quote\": \"return sum(rows[1:])\", \"title\": \"The first row is skipped\", \"line\": 2, \"severity\": \"high\", \"confidence\": 0.6, \"evidence\": \"It shows when: the first row is skipped.\"}]}"}], "sent": {"parts": {"instructions": 278, "tools": 1403, "messages": 176, "memory": 0, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[1, 176]], "exact": false, "uncorrected": 1857, "window": 128000, "assumed": true, "digest": "24a1b0c1fd013660"}}');
INSERT INTO texts VALUES(6,X'43740fbd21ed7ea2e926355704eca11fd6b47082e6c31bb625ac65f3cd728e8c','handing in its report');
INSERT INTO texts VALUES(7,X'40646e5e668aabf2050e7e66932bebc2e6d0a1ea042fee7a9fcd2e7fc1320dba','{"key": "3.0"}');
INSERT INTO texts VALUES(8,X'7e1c68e6273e1f7ee98ea8edaaf16655d8f34025ddeed9b2763d7a6888564bf9','{"calls": [{"id": "call_2", "name": "report", "arguments": "{\"findings\": []}"}], "sent": {"parts": {"instructions": 278, "tools": 1403, "messages": 198, "memory": 0, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[2, 198]], "exact": false, "uncorrected": 1879, "window": 100000, "assumed": false, "digest": "e551f76815a54e6e"}}');
INSERT INTO texts VALUES(9,X'c6769bf9ef781897b56e3492fb26a648d3946f0d033345cdb713d1b75c345bab','{"key": "5.0"}');
INSERT INTO texts VALUES(10,X'e2c48c7c161a9b39be9cef5f24fb8a4155377a0c3e445ea8e0c7bbaf940d2730','Do talk.');
INSERT INTO texts VALUES(11,X'3e6b9527e048f7814482b34ef633871b94872fdb33b3c25b98c7bd9563cf04cc','{"said": "say", "message": 1, "opens": "conversation"}');
INSERT INTO texts VALUES(12,X'1e59f968e4cf921181be104348303357db3637f2c1a80cf6b1bc6e84bb958941','Let me see.');
INSERT INTO texts VALUES(13,X'ab84163c4757cff765a843ad9e75562e4152ff0708be07915cc71f9a189cd010','{"calls": [{"id": "call_3", "name": "write_file", "arguments": "{\"path\": \"talk.txt\", \"content\": \"Talk\"}"}], "sent": {"parts": {"instructions": 416, "tools": 3253, "messages": 10, "memory": 0, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[7, 10]], "exact": false, "uncorrected": 3679, "window": 128000, "assumed": true, "digest": "75b11ee4a37e11e5"}}');
INSERT INTO texts VALUES(14,X'f34f6f7f603027fb670c2e8df88aa2108090448e7a4c38661636cf1badcea790','writing talk.txt');
INSERT INTO texts VALUES(15,X'9fbe9d802c74e50a67c3e71310d10f5fa235dc01fa2b6d690d7a42941f905079','{"key": "8.0"}');
INSERT INTO texts VALUES(16,X'cb64fe814de8ef241d9c0793b81c02e2e3bee17cdcf6880cee82a3255f38626a','Wrote talk.txt.');
INSERT INTO texts VALUES(17,X'fbf25cde1d7479604ca379ecb5719d2407360d2aaac20beed3caafde4470fc50','{"key": "8.0", "tool": "write_file", "call_id": "call_3", "plain": true, "changed": ["talk.txt"], "saw": {"talk.txt": "449f5a775762cdc5"}, "before": "f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49"}');
INSERT INTO texts VALUES(18,X'0f761828df68d12b0d79b4f5514dda7a478a6f6d6bb04b9fe0dd81567df05f70','It adds things up.');
INSERT INTO texts VALUES(19,X'e812df9cb97b717298b971eeca990e2bbfc9122ffd6f2131ac59c749cfbc20db','{"sent": {"parts": {"instructions": 416, "tools": 3253, "messages": 10, "memory": 0, "archive": 0, "replies": 42, "results": 13}, "messages": 3, "largest": [[8, 42], [10, 13], [7, 10]], "exact": false, "uncorrected": 3734, "window": 128000, "assumed": true, "digest": "bf594ff30772b1e3"}}');
INSERT INTO texts VALUES(20,X'f9437f5dd6b7be3e6a70fa7aac7e0c3e4371340939540c834615ede2c3d3776c',replace('# Your task: Greet\nDo greet.\n\n# It is one part of\n- Greet the reader\n\n# You may change\nAny file.\n\n# Checks that must pass\n- test -f hello.txt\n\n# How the checks stood before any work\n<data-f2944f5f>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n“test -f hello.txt” fails in 0.0 s, with exit code 1.\n</data-f2944f5f>','\n',char(10)));
INSERT INTO texts VALUES(21,X'e85c75c6931a4ad9bec5c5247efa6e0befb0ef243262b702636efca4786917dd','{"memories": [], "told": ["environment"], "opens": "full"}');
INSERT INTO texts VALUES(22,X'f4bbdc3a621629314ab1ce788d70f267f8af14e8f1d82b305e8b2e875e1ca73a','{"calls": [{"id": "call_4", "name": "ask", "arguments": "{\"question\": \"Which greeting?\", \"recommendation\": \"Hello\"}"}], "sent": {"parts": {"instructions": 594, "tools": 3669, "messages": 116, "memory": 0, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[12, 116]], "exact": false, "uncorrected": 4379, "window": 100000, "assumed": false, "digest": "af413061f3ee1b40"}}');
INSERT INTO texts VALUES(23,X'186205a679ce196406b63acf7050a3aa9f1ff3ed29475c00c56978c479581f16','asking a question');
INSERT INTO texts VALUES(24,X'17c10fae0676972cfda64c10111cbc859f0a697df78c805c2a772286d9e6362d','{"key": "13.0", "topic": "fcf5370a8668a2e0"}');
INSERT INTO texts VALUES(25,X'f758678abe921bc3c5034e7b134cd5792dcc54e2cc2f6e22ee17b3305ced448e','Which greeting?');
INSERT INTO texts VALUES(26,X'185f8db32271fe25f561a6fc938b2e264306ec304eda518007d1764826381969','Hello');
INSERT INTO texts VALUES(27,X'4f69f493cce3033d7a9ccbdf60fa078ee58458944fc16b662f7f66d76a01fb16','{"key": "13.0", "tool": "ask", "call_id": "call_4", "plain": true, "told": ["decision/1"]}');
INSERT INTO texts VALUES(28,X'abfade254b21e74b22a836e1241759463c88c4e79605bbb460ed7f025b3380a9','{"calls": [{"id": "call_5", "name": "write_file", "arguments": "{\"path\": \"hello.txt\", \"content\": \"Hello\"}"}], "sent": {"parts": {"instructions": 594, "tools": 3669, "messages": 116, "memory": 0, "archive": 0, "replies": 42, "results": 9}, "messages": 3, "largest": [[12, 116], [13, 42], [15, 9]], "exact": false, "uncorrected": 4430, "window": 100000, "assumed": false, "digest": "bf0dc15bdc26083c"}}');
INSERT INTO texts VALUES(29,X'402eca8dfd0d2e874ea06b523069707355b52d673cc04ef1076ab7fee7176b12','writing hello.txt');
INSERT INTO texts VALUES(30,X'72a3b66fe8eba0325ad203298c5848adb24278516b3a8e3269930d8082040279','{"key": "16.0"}');
INSERT INTO texts VALUES(31,X'06c80d190769bc4703b70cf88480a38e824a9e6ba48f542eb316903a791f8bcd','Wrote hello.txt.');
INSERT INTO texts VALUES(32,X'4c8da25950fecc17f656f02225d6e0846711fe805413ffdd97cb7d761a3fb72e','{"key": "16.0", "tool": "write_file", "call_id": "call_5", "plain": true, "changed": ["hello.txt"]}');
INSERT INTO texts VALUES(33,X'47a7efe3acd0937527e7a5c57211851e8772e751c173574fc8b2c247a2e650e8','{"calls": [{"id": "call_6", "name": "finish", "arguments": "{\"summary\": \"Finished.\"}"}], "sent": {"parts": {"instructions": 594, "tools": 3669, "messages": 116, "memory": 0, "archive": 0, "replies": 81, "results": 22}, "messages": 5, "largest": [[12, 116], [13, 42], [16, 39], [18, 13], [15, 9]], "exact": false, "uncorrected": 4482, "window": 100000, "assumed": false, "digest": "5d3f953dfd963dc7"}}');
INSERT INTO texts VALUES(34,X'fd70a0cdb730c17d61e42e507580286cd2a4849c5e133dcaf385fcd7642b5fa5','handing in the work');
INSERT INTO texts VALUES(35,X'85bfbeb917ac52ec1ef4401c1871fec918caab0f79d89ba9d349cdeb5a5d2eec','{"key": "19.0", "lessons": []}');
INSERT INTO texts VALUES(36,X'dbafc5f2d56185a847ec11bfa6dc1289476f7fb800d1ae394acab52f4f936f93',replace('# Your task: Fetch\nDo fetch.\n\n# It is one part of\n- Fetch the rates\n\n# You may change\nAny file.\n\n# How the checks stood before any work\n<data-2187af8b>\nToolchain: Python 3.11.7.\n“true” passes in 0.0 s.\n</data-2187af8b>','\n',char(10)));
INSERT INTO texts VALUES(37,X'6afdcc751d76e400c7d9a56dbfdb6bfc315b5e30af404dfb199aed443d44c40e','{"calls": [{"id": "call_7", "name": "write_file", "arguments": "{\"path\": \"half.txt\", \"content\": \"Half\"}"}], "sent": {"parts": {"instructions": 594, "tools": 3669, "messages": 82, "memory": 0, "archive": 0, "replies": 0, "results": 0}, "messages": 1, "largest": [[21, 82]], "exact": false, "uncorrected": 4345, "window": 100000, "assumed": false, "digest": "fef227fa3efdb7d8"}}');
INSERT INTO texts VALUES(38,X'6c6f7e8b9ca855c49e64a1e58d19729d41327ed226a2682cff1fc32d5534e2dd','writing half.txt');
INSERT INTO texts VALUES(39,X'6fc2e51cadfa31324956704ee123208813e93ed9223acc473f003c9c0420fe19','{"key": "22.0"}');
INSERT INTO texts VALUES(40,X'28b0a6b537b1d0b3349fec4e28c372969882d97c9f6939e35001aa9525e97671','Wrote half.txt.');
INSERT INTO texts VALUES(41,X'45f684d9cbd3f12097703f5424036ad9ffb76517278190951a7cdb3aa02abd98','{"key": "22.0", "tool": "write_file", "call_id": "call_7", "plain": true, "changed": ["half.txt"]}');
INSERT INTO texts VALUES(42,X'7f0717753018d3a99437237165f4afdb50df5f8273f02c42abb82f1f73672976','{"calls": [{"id": "call_8", "name": "run", "arguments": "{\"command\": \"echo fetched\", \"network\": true}"}], "sent": {"parts": {"instructions": 594, "tools": 3669, "messages": 82, "memory": 0, "archive": 0, "replies": 38, "results": 13}, "messages": 3, "largest": [[21, 82], [22, 38], [24, 13]], "exact": false, "uncorrected": 4396, "window": 100000, "assumed": false, "digest": "0d12b35f6baf790d"}}');
CREATE TABLE projects (id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, opened_at REAL NOT NULL);
INSERT INTO projects VALUES('1312b9e93f0a','PROJECT',1798587694.1396780014);
CREATE TABLE goals (
        id TEXT PRIMARY KEY,
        project_id TEXT NOT NULL REFERENCES projects,
        text TEXT NOT NULL,
        state TEXT NOT NULL,
        stage TEXT NOT NULL,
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
    , conversation_id TEXT, effort TEXT, recipe TEXT, trial TEXT, estimated_tokens INTEGER NOT NULL DEFAULT 0);
INSERT INTO goals VALUES('f63b7e44dbbe','1312b9e93f0a','Review the uncommitted changes','done','approved',NULL,1,'heavy and fast at 127.0.0.1, with no key','28c49dc4605ddcfc7a72224e25bd24a28f087bea','{"is_repository": true, "head": "662f50c31dc6bd55c8a7a7fb9629db445f0de8f8", "uncommitted": ["total.py"]}','28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,NULL,NULL,NULL,NULL,2,200,40,0.00059999999999999994743,1,NULL,1798587691.6226050853,NULL,NULL,'review',NULL,0);
INSERT INTO goals VALUES('affa117aacaf','1312b9e93f0a','Do talk.','done','conversation',NULL,1,'heavy and fast at 127.0.0.1, with no key','247cd9286fd681cdae2b1a70fe52317337753358','{"is_repository": true, "head": "662f50c31dc6bd55c8a7a7fb9629db445f0de8f8", "uncommitted": []}','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,NULL,NULL,NULL,NULL,2,200,40,NULL,0,'[]',1798587692.1838779449,NULL,NULL,NULL,NULL,0);
INSERT INTO goals VALUES('65aff1155f13','1312b9e93f0a','Greet the reader','done','approved',NULL,3,'heavy and fast at 127.0.0.1, with no key','291fed7abaee1097629ffbfbb777bf0aee3ca783','{"is_repository": true, "head": "662f50c31dc6bd55c8a7a7fb9629db445f0de8f8", "uncommitted": []}','afed82c14998456c8412e17ba3adf141207b825b',NULL,NULL,NULL,NULL,NULL,3,300,60,0.0017999999999999999507,0,NULL,1798587692.5842518806,NULL,NULL,NULL,'{"subject": "b79e0957eeb8c571", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.03380204800032516, "passed": null, "red": [], "is_blocked": false, "fault": null}, {"command": "test -f hello.txt", "exit_code": 1, "seconds": 0.027282457999717735, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": []}',0);
INSERT INTO goals VALUES('e72415bdcf51','1312b9e93f0a','Fetch the rates','blocked','approved',NULL,2,'heavy and fast at 127.0.0.1, with no key','84e7403fa940af83b44e72a65586ca65da2077a3','{"is_repository": true, "head": "662f50c31dc6bd55c8a7a7fb9629db445f0de8f8", "uncommitted": []}','84e7403fa940af83b44e72a65586ca65da2077a3',NULL,NULL,NULL,NULL,NULL,2,200,40,0.0011999999999999998948,0,NULL,1798587694.1398546695,NULL,NULL,NULL,'{"subject": "fb36e26f29ae2a88", "is_finished": true, "toolchain": ["Python 3.11.7"], "test_commands": ["true"], "checks": [{"command": "true", "exit_code": 0, "seconds": 0.022788407000007282, "passed": null, "red": [], "is_blocked": false, "fault": null}], "problem": "", "unmatched_protect": [], "unmatched_writes": [], "registries": [], "withheld": []}',0);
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
        verified INTEGER NOT NULL DEFAULT 0,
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
    , estimated_tokens INTEGER NOT NULL DEFAULT 0);
INSERT INTO tasks VALUES('f63b7e44dbbe','f63b7e44dbbe',NULL,0,'root','Review the uncommitted changes','{"objective": "Review the uncommitted changes", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "duty": "", "angle": "", "about": [], "agent": ""}','lead','done',0,0,1,1,0,'[]',replace('Reviewed for: Correctness, Project standards.\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.','\n',char(10)),NULL,0,'28c49dc4605ddcfc7a72224e25bd24a28f087bea','28c49dc4605ddcfc7a72224e25bd24a28f087bea',0.0064109859995369333773,1798587691.711032629,1798587692.1120069027,NULL,NULL,0,NULL,NULL,NULL,240,0.00059999999999999994743,0.63877060400045593269,0);
INSERT INTO tasks VALUES('6f0c4171f71a','f63b7e44dbbe','f63b7e44dbbe',1,'stage:review','Review panel','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {}, "duty": "review", "angle": "", "about": ["7806c7019b81cdd9018390389bd4048c13d97938", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": ""}','lead','done',0,0,1,0,0,'[]',NULL,NULL,0,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,0.08268849200067052152,1798587691.7282147408,1798587692.1001043319,NULL,NULL,0,NULL,NULL,NULL,240,0.00059999999999999994743,0.63235961800091899931,0);
INSERT INTO tasks VALUES('6ffe0d8a0b9f','f63b7e44dbbe','6f0c4171f71a',2,'stage:review/correctness','Correctness','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {"tier": "heavy"}, "duty": "review", "angle": "correctness", "about": ["7806c7019b81cdd9018390389bd4048c13d97938", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": ""}','adviser','done',0,0,1,0,0,'[]',NULL,NULL,0,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,0.26488640000025043264,1798587691.7612223625,1798587692.0265080928,NULL,NULL,0,NULL,NULL,NULL,120,0.0,0.26488640000025043264,0);
INSERT INTO tasks VALUES('0381e94f4d74','f63b7e44dbbe','6f0c4171f71a',3,'stage:review/standards','Project standards','{"objective": "Review the change to: total.py", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {}, "duty": "review", "angle": "standards", "about": ["7806c7019b81cdd9018390389bd4048c13d97938", "85d663e0dd4e56b8c2379bb84d19a49a95810d34"], "agent": ""}','adviser','done',0,0,1,0,0,'[]',NULL,NULL,0,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,0.28478472599999804515,1798587691.7623767853,1798587692.0467686653,NULL,NULL,0,NULL,NULL,NULL,120,0.00059999999999999994743,0.28478472599999804515,0);
INSERT INTO tasks VALUES('affa117aacaf','affa117aacaf',NULL,0,'root','Do talk.','{"objective": "", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {"tokens": 20000000}, "duty": "", "angle": "", "about": [], "agent": ""}','assistant','done',0,0,1,0,0,'[]',NULL,NULL,0,NULL,NULL,0.2892286729993429617,1798587692.2301394939,1798587692.5098512172,NULL,NULL,0,NULL,NULL,NULL,240,0.0,0.2892286729993429617,0);
INSERT INTO tasks VALUES('65aff1155f13','65aff1155f13',NULL,0,'root','Greet the reader','{"objective": "Greet the reader", "after": [], "writes": [], "protect": [], "checks": ["true"], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "duty": "", "angle": "", "about": [], "agent": ""}','lead','done',0,0,1,1,1,'[]','Greet: Finished.',NULL,0,'291fed7abaee1097629ffbfbb777bf0aee3ca783','afed82c14998456c8412e17ba3adf141207b825b',0.05848482900000817608,1798587693.2874782084,1798587693.9590399264,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.4482182640003884444,0);
INSERT INTO tasks VALUES('0a2dad7471a8','65aff1155f13','65aff1155f13',1,'greet','Greet','{"objective": "Do greet.", "after": [], "writes": [], "protect": [], "checks": ["test -f hello.txt"], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {}, "duty": "", "angle": "", "about": [], "agent": ""}','executor','done',0,0,1,1,1,'[]','Finished.',NULL,0,'291fed7abaee1097629ffbfbb777bf0aee3ca783','bfd4d2af913890a80e5772e1cf46e37562d613c0',0.38973343500038026832,1798587693.3111295699,1798587693.9045546055,NULL,NULL,0,NULL,NULL,NULL,360,0.0017999999999999999507,0.38973343500038026832,0);
INSERT INTO tasks VALUES('e72415bdcf51','e72415bdcf51',NULL,0,'root','Fetch the rates','{"objective": "Fetch the rates", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {"tokens": 10000000, "seconds": 7200.0, "depth": 4}, "duty": "", "angle": "", "about": [], "agent": ""}','lead','running',0,1,1,0,0,'[]',NULL,NULL,0,'84e7403fa940af83b44e72a65586ca65da2077a3',NULL,0.0,1798587694.6875765323,NULL,NULL,NULL,0,NULL,NULL,NULL,240,0.0011999999999999998948,0.13791592100005800602,0);
INSERT INTO tasks VALUES('7ad91dbf41f9','e72415bdcf51','e72415bdcf51',1,'fetch','Fetch','{"objective": "Do fetch.", "after": [], "writes": [], "protect": [], "checks": [], "changes_dependencies": false, "granted": [], "artifact": "", "budget": {}, "duty": "", "angle": "", "about": [], "agent": ""}','executor','blocked',0,0,1,0,0,'[]',NULL,NULL,0,'84e7403fa940af83b44e72a65586ca65da2077a3','af30221a38d50506bff460e8acde0ac25abef56a',0.13791592100005800602,1798587694.7057447433,NULL,NULL,NULL,0,NULL,'24948375b02c',NULL,240,0.0011999999999999998948,0.13791592100005800602,0);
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
INSERT INTO events VALUES(1,1798587684.4865822792,'trust.changed',NULL,NULL,'{}');
INSERT INTO events VALUES(2,1798587684.5572359561,'rule.saved',NULL,NULL,'{}');
INSERT INTO events VALUES(3,1798587690.6910028457,'learning',NULL,NULL,'{}');
INSERT INTO events VALUES(4,1798587691.6234362125,'goal.created','f63b7e44dbbe',NULL,'{}');
INSERT INTO events VALUES(5,1798587691.6243767738,'goal.grown','f63b7e44dbbe','f63b7e44dbbe','{"added": ["6f0c4171f71a"], "background": false}');
INSERT INTO events VALUES(6,1798587691.6245551108,'task.state','f63b7e44dbbe','f63b7e44dbbe','{"state": "waiting"}');
INSERT INTO events VALUES(7,1798587691.6246905327,'goal.state','f63b7e44dbbe',NULL,'{"state": "running"}');
INSERT INTO events VALUES(8,1798587691.6478772163,'goal.claimed','f63b7e44dbbe',NULL,'{}');
INSERT INTO events VALUES(9,1798587691.7111916542,'task.state','f63b7e44dbbe','f63b7e44dbbe','{"state": "running"}');
INSERT INTO events VALUES(10,1798587691.7120344638,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "ready"}');
INSERT INTO events VALUES(11,1798587691.7282931804,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(12,1798587691.7574203014,'goal.grown','f63b7e44dbbe','6f0c4171f71a','{"added": ["6ffe0d8a0b9f", "0381e94f4d74"], "background": false}');
INSERT INTO events VALUES(13,1798587691.7575538158,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "running"}');
INSERT INTO events VALUES(14,1798587691.7582080364,'task.state','f63b7e44dbbe','6ffe0d8a0b9f','{"state": "ready"}');
INSERT INTO events VALUES(15,1798587691.7584300041,'task.state','f63b7e44dbbe','0381e94f4d74','{"state": "ready"}');
INSERT INTO events VALUES(16,1798587691.7612900734,'task.state','f63b7e44dbbe','6ffe0d8a0b9f','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(17,1798587691.7624390125,'task.state','f63b7e44dbbe','0381e94f4d74','{"state": "running", "worker": 2}');
INSERT INTO events VALUES(18,1798587691.9386408329,'step','f63b7e44dbbe','6ffe0d8a0b9f','{"step": 1, "step_kind": "prompt"}');
INSERT INTO events VALUES(19,1798587691.9736549854,'step','f63b7e44dbbe','0381e94f4d74','{"step": 2, "step_kind": "prompt"}');
INSERT INTO events VALUES(20,1798587692.019626379,'step','f63b7e44dbbe','6ffe0d8a0b9f','{"step": 3, "step_kind": "reply"}');
INSERT INTO events VALUES(21,1798587692.0252256393,'step','f63b7e44dbbe','6ffe0d8a0b9f','{"step": 4, "step_kind": "intent"}');
INSERT INTO events VALUES(22,1798587692.0266706943,'task.state','f63b7e44dbbe','6ffe0d8a0b9f','{"state": "done"}');
INSERT INTO events VALUES(23,1798587692.0428905486,'step','f63b7e44dbbe','0381e94f4d74','{"step": 5, "step_kind": "reply"}');
INSERT INTO events VALUES(24,1798587692.0458593368,'step','f63b7e44dbbe','0381e94f4d74','{"step": 6, "step_kind": "intent"}');
INSERT INTO events VALUES(25,1798587692.0468475818,'task.state','f63b7e44dbbe','0381e94f4d74','{"state": "done"}');
INSERT INTO events VALUES(26,1798587692.0472209454,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "ready"}');
INSERT INTO events VALUES(27,1798587692.0518896579,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(28,1798587692.1002616882,'task.state','f63b7e44dbbe','6f0c4171f71a','{"state": "done"}');
INSERT INTO events VALUES(29,1798587692.1007308959,'task.state','f63b7e44dbbe','f63b7e44dbbe','{"state": "ready"}');
INSERT INTO events VALUES(30,1798587692.1069006919,'task.state','f63b7e44dbbe','f63b7e44dbbe','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(31,1798587692.1115393638,'attempt','f63b7e44dbbe','f63b7e44dbbe','{"outcome": "passed"}');
INSERT INTO events VALUES(32,1798587692.112142086,'task.state','f63b7e44dbbe','f63b7e44dbbe','{"state": "done"}');
INSERT INTO events VALUES(33,1798587692.1336007117,'goal.state','f63b7e44dbbe',NULL,'{"state": "done"}');
INSERT INTO events VALUES(34,1798587692.1420500278,'goal.released','f63b7e44dbbe',NULL,'{}');
INSERT INTO events VALUES(35,1798587692.184685707,'goal.created','affa117aacaf',NULL,'{}');
INSERT INTO events VALUES(36,1798587692.1853911876,'conversation.changed','affa117aacaf',NULL,'{}');
INSERT INTO events VALUES(37,1798587692.1880719661,'task.state','affa117aacaf','affa117aacaf','{"state": "ready"}');
INSERT INTO events VALUES(38,1798587692.1882157325,'goal.state','affa117aacaf',NULL,'{"state": "running"}');
INSERT INTO events VALUES(39,1798587692.1888196468,'message.queued','affa117aacaf','affa117aacaf','{}');
INSERT INTO events VALUES(40,1798587692.2291042805,'goal.claimed','affa117aacaf',NULL,'{}');
INSERT INTO events VALUES(41,1798587692.2302458286,'task.state','affa117aacaf','affa117aacaf','{"state": "running"}');
INSERT INTO events VALUES(42,1798587692.394879818,'step','affa117aacaf','affa117aacaf','{"step": 7, "step_kind": "prompt"}');
INSERT INTO events VALUES(43,1798587692.4508628844,'step','affa117aacaf','affa117aacaf','{"step": 8, "step_kind": "reply"}');
INSERT INTO events VALUES(44,1798587692.4564132691,'step','affa117aacaf','affa117aacaf','{"step": 9, "step_kind": "intent"}');
INSERT INTO events VALUES(45,1798587692.4906609058,'step','affa117aacaf','affa117aacaf','{"step": 10, "step_kind": "result"}');
INSERT INTO events VALUES(46,1798587692.5069298744,'step','affa117aacaf','affa117aacaf','{"step": 11, "step_kind": "reply"}');
INSERT INTO events VALUES(47,1798587692.5099151134,'task.state','affa117aacaf','affa117aacaf','{"state": "done"}');
INSERT INTO events VALUES(48,1798587692.5160074233,'goal.state','affa117aacaf',NULL,'{"state": "done"}');
INSERT INTO events VALUES(49,1798587692.5165667533,'request.opened','affa117aacaf','affa117aacaf','{"request": "38c7f49d6b5d", "request_kind": "merge"}');
INSERT INTO events VALUES(50,1798587692.522364378,'goal.released','affa117aacaf',NULL,'{}');
INSERT INTO events VALUES(51,1798587692.5850257873,'goal.created','65aff1155f13',NULL,'{}');
INSERT INTO events VALUES(52,1798587692.5869879722,'task.state','65aff1155f13','65aff1155f13','{"state": "waiting"}');
INSERT INTO events VALUES(53,1798587692.5871100425,'goal.state','65aff1155f13',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(54,1798587692.5872919559,'request.opened','65aff1155f13','65aff1155f13','{"request": "f7efff099c47", "request_kind": "plan"}');
INSERT INTO events VALUES(55,1798587692.7026853561,'trial','65aff1155f13',NULL,'{"finished": false}');
INSERT INTO events VALUES(56,1798587693.0735599995,'check','65aff1155f13','65aff1155f13','{"check": 1, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(57,1798587693.1218185425,'check','65aff1155f13','65aff1155f13','{"check": 2, "phase": "trial", "passed": false}');
INSERT INTO events VALUES(58,1798587693.1225833892,'trial','65aff1155f13',NULL,'{"finished": true}');
INSERT INTO events VALUES(59,1798587693.1591289043,'request.closed','65aff1155f13','65aff1155f13','{"request": "f7efff099c47", "state": "approved"}');
INSERT INTO events VALUES(60,1798587693.1596274375,'goal.state','65aff1155f13',NULL,'{"state": "running"}');
INSERT INTO events VALUES(61,1798587693.2187521457,'goal.claimed','65aff1155f13',NULL,'{}');
INSERT INTO events VALUES(62,1798587693.287656784,'task.state','65aff1155f13','65aff1155f13','{"state": "running"}');
INSERT INTO events VALUES(63,1798587693.2885799407,'task.state','65aff1155f13','0a2dad7471a8','{"state": "ready"}');
INSERT INTO events VALUES(64,1798587693.3111984729,'task.state','65aff1155f13','0a2dad7471a8','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(65,1798587693.3830864429,'step','65aff1155f13','0a2dad7471a8','{"step": 12, "step_kind": "prompt"}');
INSERT INTO events VALUES(66,1798587693.436057806,'step','65aff1155f13','0a2dad7471a8','{"step": 13, "step_kind": "reply"}');
INSERT INTO events VALUES(67,1798587693.4383537769,'step','65aff1155f13','0a2dad7471a8','{"step": 14, "step_kind": "intent"}');
INSERT INTO events VALUES(68,1798587693.4393184184,'request.opened','65aff1155f13','0a2dad7471a8','{"request": "aeea867cd693", "request_kind": "question"}');
INSERT INTO events VALUES(69,1798587693.4394800663,'task.state','65aff1155f13','0a2dad7471a8','{"state": "blocked"}');
INSERT INTO events VALUES(70,1798587693.4536905288,'goal.state','65aff1155f13',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(71,1798587693.4660565852,'goal.released','65aff1155f13',NULL,'{}');
INSERT INTO events VALUES(72,1798587693.4902062416,'request.closed','65aff1155f13','0a2dad7471a8','{"request": "aeea867cd693", "state": "answered"}');
INSERT INTO events VALUES(73,1798587693.4908914566,'decision','65aff1155f13','65aff1155f13','{"decision": 1}');
INSERT INTO events VALUES(74,1798587693.4914691448,'task.state','65aff1155f13','0a2dad7471a8','{"state": "ready"}');
INSERT INTO events VALUES(75,1798587693.4918372631,'goal.state','65aff1155f13',NULL,'{"state": "running"}');
INSERT INTO events VALUES(76,1798587693.5559029579,'goal.claimed','65aff1155f13',NULL,'{}');
INSERT INTO events VALUES(77,1798587693.6440773009,'task.state','65aff1155f13','0a2dad7471a8','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(78,1798587693.6748702525,'step','65aff1155f13','0a2dad7471a8','{"step": 15, "step_kind": "result"}');
INSERT INTO events VALUES(79,1798587693.7071425914,'step','65aff1155f13','0a2dad7471a8','{"step": 16, "step_kind": "reply"}');
INSERT INTO events VALUES(80,1798587693.7103424072,'step','65aff1155f13','0a2dad7471a8','{"step": 17, "step_kind": "intent"}');
INSERT INTO events VALUES(81,1798587693.7330584526,'step','65aff1155f13','0a2dad7471a8','{"step": 18, "step_kind": "result"}');
INSERT INTO events VALUES(82,1798587693.7619667052,'step','65aff1155f13','0a2dad7471a8','{"step": 19, "step_kind": "reply"}');
INSERT INTO events VALUES(83,1798587693.7717859744,'step','65aff1155f13','0a2dad7471a8','{"step": 20, "step_kind": "intent"}');
INSERT INTO events VALUES(84,1798587693.7741401195,'task.state','65aff1155f13','0a2dad7471a8','{"state": "verifying"}');
INSERT INTO events VALUES(85,1798587693.7834599018,'check','65aff1155f13','0a2dad7471a8','{"check": 3, "phase": "before", "passed": false}');
INSERT INTO events VALUES(86,1798587693.9030463694,'check','65aff1155f13','0a2dad7471a8','{"check": 4, "phase": "work", "passed": true}');
INSERT INTO events VALUES(87,1798587693.9043030738,'attempt','65aff1155f13','0a2dad7471a8','{"outcome": "passed"}');
INSERT INTO events VALUES(88,1798587693.9046735763,'task.state','65aff1155f13','0a2dad7471a8','{"state": "done"}');
INSERT INTO events VALUES(89,1798587693.9054524898,'task.state','65aff1155f13','65aff1155f13','{"state": "ready"}');
INSERT INTO events VALUES(90,1798587693.9076211452,'task.state','65aff1155f13','65aff1155f13','{"state": "verifying", "worker": 1}');
INSERT INTO events VALUES(91,1798587693.9097414015,'check','65aff1155f13','65aff1155f13','{"check": 5, "phase": "before", "passed": true}');
INSERT INTO events VALUES(92,1798587693.9526658057,'check','65aff1155f13','65aff1155f13','{"check": 6, "phase": "final", "passed": true}');
INSERT INTO events VALUES(93,1798587693.9539744853,'check','65aff1155f13','65aff1155f13','{"check": 7, "phase": "final", "passed": true}');
INSERT INTO events VALUES(94,1798587693.9587044715,'attempt','65aff1155f13','65aff1155f13','{"outcome": "passed"}');
INSERT INTO events VALUES(95,1798587693.9591376781,'task.state','65aff1155f13','65aff1155f13','{"state": "done"}');
INSERT INTO events VALUES(96,1798587693.992493391,'goal.state','65aff1155f13',NULL,'{"state": "done"}');
INSERT INTO events VALUES(97,1798587693.9928424358,'request.opened','65aff1155f13','65aff1155f13','{"request": "70fd7c2de56e", "request_kind": "merge"}');
INSERT INTO events VALUES(98,1798587693.9974904061,'goal.released','65aff1155f13',NULL,'{}');
INSERT INTO events VALUES(99,1798587694.1406779288,'goal.created','e72415bdcf51',NULL,'{}');
INSERT INTO events VALUES(100,1798587694.1428275108,'task.state','e72415bdcf51','e72415bdcf51','{"state": "waiting"}');
INSERT INTO events VALUES(101,1798587694.142986536,'goal.state','e72415bdcf51',NULL,'{"state": "awaiting_approval"}');
INSERT INTO events VALUES(102,1798587694.143194437,'request.opened','e72415bdcf51','e72415bdcf51','{"request": "2c6de6e856d7", "request_kind": "plan"}');
INSERT INTO events VALUES(103,1798587694.2657461167,'trial','e72415bdcf51',NULL,'{"finished": false}');
INSERT INTO events VALUES(104,1798587694.5287635325,'check','e72415bdcf51','e72415bdcf51','{"check": 8, "phase": "trial", "passed": true}');
INSERT INTO events VALUES(105,1798587694.5292055607,'trial','e72415bdcf51',NULL,'{"finished": true}');
INSERT INTO events VALUES(106,1798587694.5719447135,'request.closed','e72415bdcf51','e72415bdcf51','{"request": "2c6de6e856d7", "state": "approved"}');
INSERT INTO events VALUES(107,1798587694.5725555419,'goal.state','e72415bdcf51',NULL,'{"state": "running"}');
INSERT INTO events VALUES(108,1798587694.6155579089,'goal.claimed','e72415bdcf51',NULL,'{}');
INSERT INTO events VALUES(109,1798587694.6877322196,'task.state','e72415bdcf51','e72415bdcf51','{"state": "running"}');
INSERT INTO events VALUES(110,1798587694.6886353492,'task.state','e72415bdcf51','7ad91dbf41f9','{"state": "ready"}');
INSERT INTO events VALUES(111,1798587694.7058165073,'task.state','e72415bdcf51','7ad91dbf41f9','{"state": "running", "worker": 1}');
INSERT INTO events VALUES(112,1798587694.7595145702,'step','e72415bdcf51','7ad91dbf41f9','{"step": 21, "step_kind": "prompt"}');
INSERT INTO events VALUES(113,1798587694.7962076663,'step','e72415bdcf51','7ad91dbf41f9','{"step": 22, "step_kind": "reply"}');
INSERT INTO events VALUES(114,1798587694.7996332644,'step','e72415bdcf51','7ad91dbf41f9','{"step": 23, "step_kind": "intent"}');
INSERT INTO events VALUES(115,1798587694.8220448493,'step','e72415bdcf51','7ad91dbf41f9','{"step": 24, "step_kind": "result"}');
INSERT INTO events VALUES(116,1798587694.8401443958,'step','e72415bdcf51','7ad91dbf41f9','{"step": 25, "step_kind": "reply"}');
INSERT INTO events VALUES(117,1798587694.8435339927,'request.opened','e72415bdcf51','7ad91dbf41f9','{"request": "24948375b02c", "request_kind": "command"}');
INSERT INTO events VALUES(118,1798587694.8437647819,'task.state','e72415bdcf51','7ad91dbf41f9','{"state": "blocked"}');
INSERT INTO events VALUES(119,1798587694.8514780997,'goal.state','e72415bdcf51',NULL,'{"state": "blocked"}');
INSERT INTO events VALUES(120,1798587694.8561806678,'goal.released','e72415bdcf51',NULL,'{}');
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
    , estimated_tokens INTEGER NOT NULL DEFAULT 0);
INSERT INTO steps VALUES(1,'6ffe0d8a0b9f',1,1798587691.93815279,'prompt',1,2,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(2,'0381e94f4d74',1,1798587691.9734418391,'prompt',3,2,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(3,'6ffe0d8a0b9f',1,1798587692.0193908214,'reply',4,5,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,'heavy',100,20,0,NULL,0);
INSERT INTO steps VALUES(4,'6ffe0d8a0b9f',1,1798587692.022137165,'intent',6,7,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(5,'0381e94f4d74',1,1798587692.0426046847,'reply',4,8,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,'fast',100,20,0,0.00059999999999999994743,0);
INSERT INTO steps VALUES(6,'0381e94f4d74',1,1798587692.0456871986,'intent',6,9,'28c49dc4605ddcfc7a72224e25bd24a28f087bea',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(7,'affa117aacaf',1,1798587692.3945307731,'prompt',10,11,'247cd9286fd681cdae2b1a70fe52317337753358',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(8,'affa117aacaf',1,1798587692.4506263732,'reply',12,13,'247cd9286fd681cdae2b1a70fe52317337753358',NULL,'heavy',100,20,0,NULL,0);
INSERT INTO steps VALUES(9,'affa117aacaf',1,1798587692.4561576843,'intent',14,15,'247cd9286fd681cdae2b1a70fe52317337753358',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(10,'affa117aacaf',1,1798587692.4904003143,'result',16,17,'247cd9286fd681cdae2b1a70fe52317337753358','feb0d68155b06e67f11385cfbecf39f8ce0269b0',NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(11,'affa117aacaf',1,1798587692.5067384242,'reply',18,19,'247cd9286fd681cdae2b1a70fe52317337753358',NULL,'heavy',100,20,0,NULL,0);
INSERT INTO steps VALUES(12,'0a2dad7471a8',1,1798587693.3827087878,'prompt',20,21,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(13,'0a2dad7471a8',1,1798587693.4359049796,'reply',4,22,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,'fast',100,20,0,0.00059999999999999994743,0);
INSERT INTO steps VALUES(14,'0a2dad7471a8',1,1798587693.4381585121,'intent',23,24,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(15,'0a2dad7471a8',1,1798587693.6745741367,'result',26,27,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(16,'0a2dad7471a8',1,1798587693.706962347,'reply',4,28,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,'fast',100,20,0,0.00059999999999999994743,0);
INSERT INTO steps VALUES(17,'0a2dad7471a8',1,1798587693.7101306915,'intent',29,30,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(18,'0a2dad7471a8',1,1798587693.732698679,'result',31,32,'291fed7abaee1097629ffbfbb777bf0aee3ca783','bfd4d2af913890a80e5772e1cf46e37562d613c0',NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(19,'0a2dad7471a8',1,1798587693.7617871761,'reply',4,33,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,'fast',100,20,0,0.00059999999999999994743,0);
INSERT INTO steps VALUES(20,'0a2dad7471a8',1,1798587693.7715611457,'intent',34,35,'291fed7abaee1097629ffbfbb777bf0aee3ca783',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(21,'7ad91dbf41f9',1,1798587694.7591652869,'prompt',36,21,'84e7403fa940af83b44e72a65586ca65da2077a3',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(22,'7ad91dbf41f9',1,1798587694.7960026264,'reply',4,37,'84e7403fa940af83b44e72a65586ca65da2077a3',NULL,'fast',100,20,0,0.00059999999999999994743,0);
INSERT INTO steps VALUES(23,'7ad91dbf41f9',1,1798587694.7994511127,'intent',38,39,'84e7403fa940af83b44e72a65586ca65da2077a3',NULL,NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(24,'7ad91dbf41f9',1,1798587694.8217215538,'result',40,41,'84e7403fa940af83b44e72a65586ca65da2077a3','af30221a38d50506bff460e8acde0ac25abef56a',NULL,0,0,0,NULL,0);
INSERT INTO steps VALUES(25,'7ad91dbf41f9',1,1798587694.8399610519,'reply',4,42,'84e7403fa940af83b44e72a65586ca65da2077a3',NULL,'fast',100,20,0,0.00059999999999999994743,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
INSERT INTO attempts VALUES(1,'f63b7e44dbbe',1,'0','passed',4);
INSERT INTO attempts VALUES(2,'0a2dad7471a8',1,'0a2dad7471a8/1/19.0','passed',4);
INSERT INTO attempts VALUES(3,'65aff1155f13',1,'0','passed',4);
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
INSERT INTO check_runs VALUES(1,'65aff1155f13','65aff1155f13',1,'trial','true',0,4,0.033802048000325157772,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798587693.0728647709,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(2,'65aff1155f13','65aff1155f13',1,'trial','test -f hello.txt',1,4,0.027282457999717735219,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798587693.1214914322,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(3,'65aff1155f13','0a2dad7471a8',1,'before','test -f hello.txt',1,4,0.027282457999717735219,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798587693.7828795909,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(4,'65aff1155f13','0a2dad7471a8',1,'work','test -f hello.txt',0,4,0.017008845999953337013,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798587693.9025568962,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(5,'65aff1155f13','65aff1155f13',1,'before','true',0,4,0.033802048000325157772,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798587693.9095504284,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(6,'65aff1155f13','65aff1155f13',1,'final','true',0,4,0.034154058000240183901,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798587693.9522647857,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(7,'65aff1155f13','65aff1155f13',1,'final','test -f hello.txt',0,4,0.017008845999953337013,'bfd4d2af913890a80e5772e1cf46e37562d613c0',1798587693.9537775516,'f0172336ea81cbfd',NULL,NULL,NULL);
INSERT INTO check_runs VALUES(8,'e72415bdcf51','e72415bdcf51',1,'trial','true',0,4,0.022788407000007282476,'f65e99f2d9afc6a6b87c0e3c13c58ce6f0522d49',1798587694.5281310081,'f0172336ea81cbfd',NULL,NULL,NULL);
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
INSERT INTO requests VALUES('38c7f49d6b5d','merge','affa117aacaf','affa117aacaf',NULL,'Merge: Do talk.','{}','open',NULL,1798587692.5164616108,NULL);
INSERT INTO requests VALUES('f7efff099c47','plan','65aff1155f13','65aff1155f13',NULL,'Plan: Greet the reader','{}','approved',NULL,1798587692.5871887207,1798587693.158980608);
INSERT INTO requests VALUES('aeea867cd693','question','65aff1155f13','0a2dad7471a8','0a2dad7471a8/1/13.0','Which greeting?','{"recommendation": "Hello", "alternatives": [], "evidence": "", "disputed": "", "binding": true}','answered','Hello',1798587693.4392070769,1798587693.4899609089);
INSERT INTO requests VALUES('70fd7c2de56e','merge','65aff1155f13','65aff1155f13',NULL,'Merge: Greet the reader','{}','open',NULL,1798587693.9927451611,NULL);
INSERT INTO requests VALUES('2c6de6e856d7','plan','e72415bdcf51','e72415bdcf51',NULL,'Plan: Fetch the rates','{}','approved',NULL,1798587694.1430759429,1798587694.5718052387);
INSERT INTO requests VALUES('24948375b02c','command','e72415bdcf51','7ad91dbf41f9','7ad91dbf41f9/1/25.0','Run with network: echo fetched','{"rule_words": [["echo", "fetched"]], "installs": false, "effect": "network", "subject": "echo fetched", "preview": "", "sandboxed": true}','open',NULL,1798587694.8433730602,NULL);
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
INSERT INTO rules VALUES(1,'1312b9e93f0a',NULL,1,'command','["git", "status"]');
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
        usd REAL, estimated_tokens INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (day, goal_id, model)
    ) WITHOUT ROWID;
INSERT INTO spend VALUES('2026-12-29','65aff1155f13','fast',3,300,60,0,0.0017999999999999999507,0);
INSERT INTO spend VALUES('2026-12-29','affa117aacaf','heavy',2,200,40,0,NULL,0);
INSERT INTO spend VALUES('2026-12-29','e72415bdcf51','fast',2,200,40,0,0.0011999999999999998948,0);
INSERT INTO spend VALUES('2026-12-29','f63b7e44dbbe','fast',1,100,20,0,0.00059999999999999994743,0);
INSERT INTO spend VALUES('2026-12-29','f63b7e44dbbe','heavy',1,100,20,0,NULL,0);
INSERT INTO spend VALUES('2026-12-29','learning','fast',1,100,20,0,0.00059999999999999994743,0);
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
INSERT INTO decisions VALUES(1,'65aff1155f13','65aff1155f13','fcf5370a8668a2e0',1,25,26,NULL,'0a2dad7471a8/1/13.0',1798587693.4907956123);
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "Money", "tags": ["money"]}','Invoices are stored in dollars.');
INSERT INTO memory_texts VALUES(2,'{"title": "Money", "tags": ["money"]}','Invoices are stored in cents.');
INSERT INTO memory_texts VALUES(3,'{}','The printer is broken.');
INSERT INTO memory_texts VALUES(4,'{}','Mended');
INSERT INTO memory_texts VALUES(5,'{"title": "rounding", "source": "/elsewhere/notes", "location": "rounding.md", "origin": ["707ae8c4342ec0b9ae96aa02", "4b6019c4010a9cd2dd44461e", "67c894dda308fd36f9eb9f66"]}','Round half to even.');
INSERT INTO memory_texts VALUES(6,'{"title": "a", "source": "/elsewhere/away", "location": "a.md", "origin": ["ba347359d7d4996f7a8b6902", "5d348b893d0c2889dc6b711e", "36d653f703296e35fcac183b"]}','Soon gone.');
INSERT INTO memory_texts VALUES(7,'{}','It is no longer in its linked folder.');
INSERT INTO memory_texts VALUES(8,'{"title": "Amounts"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(9,'{"title": "Home", "links": ["Amounts"]}','See [[Amounts]].');
INSERT INTO memory_texts VALUES(10,'{"title": "Home", "links": ["Money"]}','See [[Money]].');
INSERT INTO memory_texts VALUES(11,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(12,'{"title": "Money"}',replace('## Money\n\nInvoices are stored in cents.\n','\n',char(10)));
INSERT INTO memory_texts VALUES(13,'{"title": "I always prefer", "origin": ["f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca", "f625421f243a51a6831e6dca"], "card": {"standing": "active", "citations": [{"label": "chat-1.txt", "quote": "I always prefer tabs to spaces.", "voice": "user", "task_id": ""}]}}','I always prefer tabs to spaces.');
INSERT INTO memory_texts VALUES(14,'{"title": "rounding", "source": "Pack: acme.handbook 1.0.0", "location": "6bab4a22-46f5-4f39-9bd6-30c9cf8624d6", "metadata": {"pack_id": "acme.handbook", "pack_version": "1.0.0", "record_id": "memory_e58e91ced705c667"}}','Round half to even.');
INSERT INTO memory_texts VALUES(15,X'd593b9ebf69cba9dfd83fbfa56a1cdde7656baa344723a2b6a92d7119f745af1f2bbeec46649',X'd593b9ebf69cba9de2a1692625809c932ee9db770402ef994c792005ec3878f2f18923c06e5bd95633950f9516b3dc005cdb21b6e86c4058ea412487a149');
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
INSERT INTO memory_events VALUES(1,'01a2c42e-29f8-783b-bfe4-771ef982ceda',1,'e5ca9a31-817d-4004-bb54-bb5c26a01991',1,'write','user',1798587689464330,'default','note',0,1798587689462604,1798587689462604,1,'');
INSERT INTO memory_events VALUES(2,'01a2c42e-2a47-7443-9b62-fc6d3f53d981',1,'e5ca9a31-817d-4004-bb54-bb5c26a01991',2,'update','user',1798587689543774,'default','note',0,1798587689462604,1798587689543584,2,'');
INSERT INTO memory_events VALUES(3,'01a2c42e-2a54-777f-8858-19be6ddf5b68',2,'e6426005-fb63-4028-b529-2a48378f215d',1,'write','user',1798587689556663,'default','note',0,1798587689555668,1798587689555668,3,'');
INSERT INTO memory_events VALUES(4,'01a2c42e-2a62-744b-a13b-d37021ce1d63',2,'e6426005-fb63-4028-b529-2a48378f215d',2,'forget','user',1798587689570305,'default','note',0,1798587689555668,1798587689555668,4,'');
INSERT INTO memory_events VALUES(5,'01a2c42e-2bac-7c3f-aa8c-6a230f74ec13',3,'6bab4a22-46f5-4f39-9bd6-30c9cf8624d6',1,'write','user',1798587689900928,'imported','note',0,1798587689671624,1798587689671624,5,'');
INSERT INTO memory_events VALUES(6,'01a2c42e-2bc7-74e0-9df2-9a6cb2810d99',4,'b9db9a5c-31c6-4668-9d3b-f2b7de3d4de7',1,'write','user',1798587689927261,'linked','note',0,1798587689671910,1798587689671910,6,'');
INSERT INTO memory_events VALUES(7,'01a2c42e-2bdf-7432-a1e5-d6718d1cf2a7',4,'b9db9a5c-31c6-4668-9d3b-f2b7de3d4de7',2,'forget','user',1798587689951941,'linked','note',0,1798587689671910,1798587689671910,7,'');
INSERT INTO memory_events VALUES(8,'01a2c42e-2bed-7483-b140-b673f8a1c050',5,'53abe2be-e6e0-4c39-a63c-ae4c64eb9470',1,'write','user',1798587689965585,'wiki:Ledger/Amounts','page',0,1798587689964075,1798587689964075,8,'');
INSERT INTO memory_events VALUES(9,'01a2c42e-2bfb-7771-afaa-b7b951884534',6,'2ee8adac-955e-4cc7-9501-2b67dc5ced58',1,'write','user',1798587689979732,'wiki:Home','page',0,1798587689979271,1798587689979271,9,'');
INSERT INTO memory_events VALUES(10,'01a2c42e-2c08-70b0-9e89-3ccc99cc53dd',6,'2ee8adac-955e-4cc7-9501-2b67dc5ced58',2,'update','user',1798587689992680,'wiki:Home','page',0,1798587689979271,1798587689992493,10,'');
INSERT INTO memory_events VALUES(11,'01a2c42e-2c0a-7590-bd73-ec3f9950b180',5,'53abe2be-e6e0-4c39-a63c-ae4c64eb9470',2,'update','user',1798587689994814,'wiki:Ledger/Money','page',0,1798587689964075,1798587689994636,11,'');
INSERT INTO memory_events VALUES(12,'01a2c42e-2c18-7a5c-abad-e297fb4888e0',5,'53abe2be-e6e0-4c39-a63c-ae4c64eb9470',3,'update','user',1798587690008564,'wiki:Ledger/Money','page',0,1798587689964075,1798587690008195,12,'');
INSERT INTO memory_events VALUES(13,'01a2c42e-2ebc-783a-9290-d49e25f75c4f',7,'c6377a01-9330-4a42-a965-75464752aa49',1,'write','the curator',1798587690684991,'user','preference',0,1798587690684319,1798587690684319,13,'');
INSERT INTO memory_events VALUES(14,'01a2c42e-3104-7fd0-8c42-a815def0e04a',8,'3604fd8c-582b-d858-a3f1-da2b75754b1e',1,'write','a pack',1798587691268300,'pack:acme.handbook@1.0.0','pack',0,1798587691213415,1798587691213415,14,'');
INSERT INTO memory_events VALUES(15,'01a2c42e-3115-71b9-bbe9-90d831c39ff4',9,'2bf85e7d-24c1-49a7-987c-2ad1c825ca2f',1,'write','user',1798587691285892,'diary','note',0,1798587691285177,1798587691285177,15,'');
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
INSERT INTO memories VALUES(1,'e5ca9a31-817d-4004-bb54-bb5c26a01991',2,2,0,'default','note',0,1798587689462604,1798587689543584,2,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(2,'e6426005-fb63-4028-b529-2a48378f215d',2,4,1,'default','note',0,1798587689555668,1798587689555668,3,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(3,'6bab4a22-46f5-4f39-9bd6-30c9cf8624d6',1,7,0,'imported','note',0,1798587689671624,1798587689671624,5,'','','/elsewhere/notes','rounding.md','707ae8c4342ec0b9ae96aa02','4b6019c4010a9cd2dd44461e','','');
INSERT INTO memories VALUES(4,'b9db9a5c-31c6-4668-9d3b-f2b7de3d4de7',2,11,1,'linked','note',0,1798587689671910,1798587689671910,6,'','','/elsewhere/away','a.md','ba347359d7d4996f7a8b6902','5d348b893d0c2889dc6b711e','','');
INSERT INTO memories VALUES(5,'53abe2be-e6e0-4c39-a63c-ae4c64eb9470',3,17,0,'wiki:Ledger/Money','page',0,1798587689964075,1798587690008195,12,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(6,'2ee8adac-955e-4cc7-9501-2b67dc5ced58',2,14,0,'wiki:Home','page',0,1798587689979271,1798587689992493,10,'','','','',NULL,NULL,'','');
INSERT INTO memories VALUES(7,'c6377a01-9330-4a42-a965-75464752aa49',1,18,0,'user','preference',0,1798587690684319,1798587690684319,13,'','','','','f625421f243a51a6831e6dca','f625421f243a51a6831e6dca','active','');
INSERT INTO memories VALUES(8,'3604fd8c-582b-d858-a3f1-da2b75754b1e',1,27,0,'pack:acme.handbook@1.0.0','pack',0,1798587691213415,1798587691213415,14,'','','Pack: acme.handbook 1.0.0','6bab4a22-46f5-4f39-9bd6-30c9cf8624d6',NULL,NULL,'','');
INSERT INTO memories VALUES(9,'2bf85e7d-24c1-49a7-987c-2ad1c825ca2f',1,31,0,'diary','note',0,1798587691285177,1798587691285177,15,'','','','',NULL,NULL,'','');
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
INSERT INTO memory_chunks VALUES(14,9,0,26,6,0,'d593b9ebf69cba9d',X'd593b9ebf69cba9d6d97f264f5f28dc09dc8227dd50eaaa3c336b186700b224e94721215d723a072701d0dd4b7ef91f74c6c6453810409450a68a94de61f');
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
INSERT INTO curated VALUES('transcript:295b9799bcbe855b7391b074',1,0,'',1798587690.6908450127);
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
    ) WITHOUT ROWID;
INSERT INTO conversations VALUES('affa117aacaf','build','','','','',0,NULL,1798587692.5157837868,'[]');
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    );
INSERT INTO messages VALUES(1,'affa117aacaf','say',10,'[]',7,1798587692.1887071132);
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
INSERT INTO artifacts VALUES('6ffe0d8a0b9f','- `total.py:2` The first row is skipped (high). It shows when: the first row is skipped.','{"findings": [{"file": "total.py", "line": 2, "quote": "return sum(rows[1:])", "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "caused_by_change": false, "fix_in": []}]}');
INSERT INTO artifacts VALUES('0381e94f4d74','No findings.','{"findings": []}');
INSERT INTO artifacts VALUES('6f0c4171f71a',replace('Reviewed for: Correctness, Project standards.\n\n## Findings\n\n- `total.py:2` The first row is skipped (high, 60% sure; correctness).\n  It shows when: the first row is skipped.','\n',char(10)),'{}');
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO findings VALUES(1,'f63b7e44dbbe','6f0c4171f71a',NULL,'open','','{"file": "total.py", "line": 2, "severity": "high", "confidence": 0.6, "title": "The first row is skipped", "evidence": "It shows when: the first row is skipped.", "quote": "return sum(rows[1:])", "reviewers": ["correctness"], "fix_in": []}');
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
INSERT INTO seals VALUES('d593b9ebf69cba9d','diary',NULL,X'0d406ca874a575de47c11618dcf2ab0bd3c81761d7479da51d206083fe692d339391dbfab592f56e474d899e4c6c8c02addeb1c1a367dafe5b85a5c8');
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
INSERT INTO grants VALUES('client:my-editor','pool:8baf99497ca5434daf1da6a83aae162d',1,NULL,0);
INSERT INTO grants VALUES('client:my-editor','wiki:Ledger',0,NULL,0);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:my-editor',NULL);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
INSERT INTO pools VALUES('8baf99497ca5434daf1da6a83aae162d','team','local_workspace','user');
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
INSERT INTO audit VALUES(1,1798587689529394,'user','memory.write','e5ca9a31-817d-4004-bb54-bb5c26a01991','1',X'09ec31a3fe662ba974f14ef0846e9013dffef92776ef8308dd4bc04c740ed1ee');
INSERT INTO audit VALUES(2,1798587689545822,'user','memory.update','e5ca9a31-817d-4004-bb54-bb5c26a01991','2',X'fc61719c5862d3b0d21cd3fd352f559425d2ad3c43677ac88c994c4aa3258df1');
INSERT INTO audit VALUES(3,1798587689558033,'user','memory.write','e6426005-fb63-4028-b529-2a48378f215d','1',X'57fc3ac19b84b92b737b65043d952b819c6566bac4d01316fc7cc5a207fcfc13');
INSERT INTO audit VALUES(4,1798587689571532,'user','memory.forget','e6426005-fb63-4028-b529-2a48378f215d','2',X'7edc1386f9500553d059e627b44f7b0e3beaa742b4199d2136f9386ea743319d');
INSERT INTO audit VALUES(5,1798587689587388,'user','memory.write','ef96fc9d-9dda-4255-9387-dec7f60f76d6','1',X'eb8f5f69e47161d0a0bb7c2b00493a83520bb4eb4bb4adb811babf61adc17b7d');
INSERT INTO audit VALUES(6,1798587689635493,'user','memory.purge','ef96fc9d-9dda-4255-9387-dec7f60f76d6','08c139904327',X'b10e85c540c838f7c988e8900c12f7c3e8b57be921e94a38cf6e953a3de591a9');
INSERT INTO audit VALUES(7,1798587689667398,'user','purge.receipt','08c139904327','d7c516d30d34b842f6ad0dfb049caec58dd17d25590fa65c9b0adca045232a21',X'f27de5dd9c01bc0aa406a0def1260edf1a90528b6432f6e3d7b713dcb6a0261f');
INSERT INTO audit VALUES(8,1798587689902464,'user','memory.write','6bab4a22-46f5-4f39-9bd6-30c9cf8624d6','1',X'e85a111801b8e3c23e7252ee49d1cb05c025f3cb1c7d216da9bfa8f9daeda4c3');
INSERT INTO audit VALUES(9,1798587689919507,'user','source.linked','fe3f736cedd38740','',X'5241478f33cfa1fdff67bc0597f025f6d9052a94f8f90333e3f42d2ae386e430');
INSERT INTO audit VALUES(10,1798587689928208,'user','memory.write','b9db9a5c-31c6-4668-9d3b-f2b7de3d4de7','1',X'05f52c4cc60d24a63688d0fd691a5fecb458e22fbabc9d23510a57150186a6e1');
INSERT INTO audit VALUES(11,1798587689948515,'user','source.withheld','fe3f736cedd38740','',X'4a48bd0386964807ae3e35bca74a939c21ba4e59904c9c2a5638381cf2441141');
INSERT INTO audit VALUES(12,1798587689953000,'user','memory.forget','b9db9a5c-31c6-4668-9d3b-f2b7de3d4de7','2',X'905411e1a0bf51cb8c3debdc6e6127e3c06ece32b57eb63bd66cab416a70256f');
INSERT INTO audit VALUES(13,1798587689966652,'user','memory.write','53abe2be-e6e0-4c39-a63c-ae4c64eb9470','1',X'9f97055ddfd2eccaa4dcab429b75008ea19e295c3cb23d9d622a116603922ad0');
INSERT INTO audit VALUES(14,1798587689980817,'user','memory.write','2ee8adac-955e-4cc7-9501-2b67dc5ced58','1',X'ca1ef5c340c6833a4487e7abc890f2563eeb3ee523c052b7f36a3205bbc22959');
INSERT INTO audit VALUES(15,1798587689993915,'user','memory.update','2ee8adac-955e-4cc7-9501-2b67dc5ced58','2',X'c29b65962a18fae9ef6bdfc06bafbb6e774a7dd018efa5a84adf41c4d41d9458');
INSERT INTO audit VALUES(16,1798587689995883,'user','memory.update','53abe2be-e6e0-4c39-a63c-ae4c64eb9470','2',X'a7e0260b3005f7e59a95d32db40b9ab5c9f073b2543147e4b87681acec1e98b6');
INSERT INTO audit VALUES(17,1798587689997225,'user','page.moved','be5668dc657b2a11','081eba69a898ff90',X'9a398d17167cb37a103fea8fca4bcb1ad97eb9278f0642a4eaf340f956018ecd');
INSERT INTO audit VALUES(18,1798587690009965,'user','memory.update','53abe2be-e6e0-4c39-a63c-ae4c64eb9470','3',X'0f0c38ddeb954b853f9af898e37ff390d480d4a2c2d950e655790229db2631bc');
INSERT INTO audit VALUES(19,1798587690686539,'the curator','memory.write','c6377a01-9330-4a42-a965-75464752aa49','1',X'821f080ca631e597df4b1280e0937c945044da071d29811a1db3fb8fdc7af692');
INSERT INTO audit VALUES(20,1798587690785536,'client:my-editor','client.admitted','','',X'1ea928d98281ddf36ed5ef094784dc738556c2e3d98264c3696f9c9f98cea9af');
INSERT INTO audit VALUES(21,1798587690786280,'user','grant.read','7e57d36401729bd6','248a9e469cad3a17',X'ad7eaa0d340bfe4f2c7708db9c72d3735627a2cfdf64b61c1016c617fee8af1d');
INSERT INTO audit VALUES(22,1798587690795375,'user','pool.created','88f107eca6816598','',X'b729319f91c26cf47df08ca21c437ec55db2e0fb63457f3d75d7af2ca3731286');
INSERT INTO audit VALUES(23,1798587690804279,'user','grant.write','88f107eca6816598','248a9e469cad3a17',X'173204e6a300185b32c1fad2abb89a3356baa5b281291dc429b5cce8470e3cbe');
INSERT INTO audit VALUES(24,1798587690814102,'user','retention.set','5a9cb6b54ea56d52','archive 30',X'849763461f797c02f05ecfe38414f59e898fd82811410788fe7488223b3c0851');
INSERT INTO audit VALUES(25,1798587691129787,'user','operator.created','8c6976e5b5410415','',X'941f53196774a20278588b2e20a1b86910c935111184e7adef87ba98d3d1067b');
INSERT INTO audit VALUES(26,1798587691138503,'user','authority.created','ba677b9ae05dabd5','',X'905f6af3a031ec2f3a389547fec38806e2d64f28901808fd1e13f2553a867717');
INSERT INTO audit VALUES(27,1798587691154147,'user','nid.issued','dfa47ecf6707659d','',X'47ea8c0be76799aefbbc0d018d8502f7f85d1db63833e8ca67b4a8ecbe35cd56');
INSERT INTO audit VALUES(28,1798587691231920,'user','publisher.accepted','2d1b3013e150f220','',X'c2c3bbc6384bc652b20d4a37bfa4253903bb03439b3b31dfcc968ebe885a5614');
INSERT INTO audit VALUES(29,1798587691269702,'a pack','memory.write','3604fd8c-582b-d858-a3f1-da2b75754b1e','1',X'9aec902ea6657477ecbc6131ad701b6654955859667ae88431c5776d90517de6');
INSERT INTO audit VALUES(30,1798587691271991,'user','pack.mounted','d6c932bfbb380571','37a8eec1ce19687d',X'241134986e0f92069f1da8d100db82ca04109649244a713c6d6ea4c54424e128');
INSERT INTO audit VALUES(31,1798587691272950,'user','pack.enabled','d6c932bfbb380571','37a8eec1ce19687d',X'6894808bfb3736f22e1e4abe16bdf9cf2070ab587719f3ebfa705dcfdc179797');
INSERT INTO audit VALUES(32,1798587691286996,'user','memory.write','2bf85e7d-24c1-49a7-987c-2ad1c825ca2f','1',X'0a61607ec7fe9dcdf0bddd9bd8729d5486c4917a34f9529574e2e2ac75aa8e2b');
INSERT INTO audit VALUES(33,1798587691298123,'user','namespace.sealed','1d7fe146fad64b88','',X'80d9990cb641d9d0e558e9e805fded163ef9185c229ced0b6e92ffdca2fb5cad');
INSERT INTO audit VALUES(34,1798587691332579,'user','policy.evaluated','04f8996da763b7a9','248a9e469cad3a17 read deny',X'f9a1e84f047313ceb03a4a662c4d5512e83b574ac894e08d040d16189ba7e3a0');
INSERT INTO audit VALUES(35,1798587691346259,'user','backup.begun','','',X'29b9176a91f7e140c499011dbaaffbb8f3c9f7bd44380d6dc2fb263bd8de1ccc');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',35,X'29b9176a91f7e140c499011dbaaffbb8f3c9f7bd44380d6dc2fb263bd8de1ccc',X'85150ce85d10f85964e44659832f0e217a23ec37b99352144f0ce8722cf555d7757589db80965c1f9dfcdc1151d627f5eae5dd99918241a3948710e929ee170c');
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
INSERT INTO purges VALUES('08c139904327','user',1,1,0,0,'d7c516d30d34b842f6ad0dfb049caec58dd17d25590fa65c9b0adca045232a21',1798587689666656);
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
INSERT INTO page_sources VALUES('53abe2be-e6e0-4c39-a63c-ae4c64eb9470','e5ca9a31-817d-4004-bb54-bb5c26a01991',2);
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
INSERT INTO packs VALUES('pack:acme.handbook@1.0.0','acme.handbook','1.0.0','acme.handbook','knowledge','a33e3658c47d001259c6656f5e3477bc08f4cc3b81ef2a298661bdddd11e0116','ed25519:bkOVIYwaPx1eeL2Qp2MImnpeE2YQWC6YPmNPic8IKcw',NULL);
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
INSERT INTO pack_mounts VALUES('default','pack:acme.handbook@1.0.0','/elsewhere/handbook.banyanpack','sha256:ab12fd629c7a07fbca07a4a97f803f2335fd507326e032b7b5da0b7b504fc8e9',1798587691271462,'user',1,0);
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO publishers VALUES('ed25519:bkOVIYwaPx1eeL2Qp2MImnpeE2YQWC6YPmNPic8IKcw','You');
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
INSERT INTO authority VALUES('urn:nps:ca:local.banyan:root','ed25519:XOHqI2qOWVcuFXgOvik9t6g9xZMyGKOLPmsiqhRuvmA');
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
INSERT INTO certificates VALUES(1,'urn:nps:agent:local.banyan:my-editor','ed25519:bldbOrO3VWZfidzAzqUsy6ACecIk_jMGKzRNXYxhKlA','{"frame": "0x20", "nid": "urn:nps:agent:local.banyan:my-editor", "pub_key": "ed25519:bldbOrO3VWZfidzAzqUsy6ACecIk_jMGKzRNXYxhKlA", "capabilities": ["memory.read", "memory.write"], "scope": {}, "issued_by": "urn:nps:ca:local.banyan:root", "serial": "0000000000000001", "issued_at": "2026-12-29T23:41:31.1526280Z", "expires_at": "2027-01-28T23:41:31.1526280Z", "signature": "ed25519:m5fEf6W7U1x9WGeDUkf0-xYBROyIp3Yz5OxVqvTFVB1iTLJcM-GZ7sPeNIYW2va85xgasB3psrUKwADvXWccDw"}',NULL,NULL);
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
INSERT INTO operators VALUES('17d920e0-cb62-480a-a8c7-9dc4d0be0a46','admin','$argon2id$v=19$m=65536,t=3,p=4$A/00M93WYHP4l/MBT9YkVA$sGpQs4iTHaQTB8feQhyMPdBtqus4P5Wn/Xl2U8nBYmc');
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
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_words','memory_words',0,'CREATE VIRTUAL TABLE memory_words USING fts5 (
        words, columnsize = 0, tokenize = "porter unicode61 remove_diacritics 2 categories ''L* N* Co Mn Mc''"
    )');
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_terms','memory_terms',0,'CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_words, instance)');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('events',120);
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
CREATE TRIGGER memory_events_refuse_delete BEFORE DELETE ON memory_events
        WHEN EXISTS (SELECT 1 FROM memory_texts WHERE id = OLD.text)
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only, until a memory is purged'); END;
CREATE TRIGGER memory_events_refuse_update BEFORE UPDATE ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END;
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=11;
