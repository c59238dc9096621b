PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations VALUES(1,'banyan','m001_work','2026-12-29 22:53:29.360088+00:00');
INSERT INTO _sqlite_migrations VALUES(2,'banyan','m002_memory','2026-12-29 22:53:29.364280+00:00');
INSERT INTO _sqlite_migrations VALUES(3,'banyan','m003_knowledge','2026-12-29 22:53:29.365515+00:00');
INSERT INTO _sqlite_migrations VALUES(4,'banyan','m004_conversations','2026-12-29 22:53:29.368249+00:00');
INSERT INTO _sqlite_migrations VALUES(5,'banyan','m005_recipes','2026-12-29 22:53:29.371139+00:00');
INSERT INTO _sqlite_migrations VALUES(6,'banyan','m006_governance','2026-12-29 22:53:29.377563+00:00');
INSERT INTO _sqlite_migrations VALUES(7,'banyan','m007_node','2026-12-29 22:53:29.378972+00:00');
INSERT INTO _sqlite_migrations VALUES(8,'banyan','m008_extensions','2026-12-29 22:53:29.379918+00:00');
CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
CREATE TABLE projects (id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, opened_at REAL NOT NULL);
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
    , conversation_id TEXT, effort TEXT, recipe TEXT);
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
    );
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
    );
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        key TEXT NOT NULL,
        outcome TEXT NOT NULL,
        feedback_id INTEGER NOT NULL REFERENCES texts,
        UNIQUE (task_id, key)
    );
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
    );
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
CREATE TABLE rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project_id TEXT NOT NULL REFERENCES projects,
        goal_id TEXT REFERENCES goals,
        allow INTEGER NOT NULL,
        effect TEXT NOT NULL,
        words TEXT NOT NULL
    );
CREATE TABLE holds (
        task_id TEXT PRIMARY KEY,
        goal_id TEXT NOT NULL,
        lineage TEXT NOT NULL,
        tokens INTEGER NOT NULL,
        usd REAL NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE spend (
        day TEXT NOT NULL,
        goal_id TEXT NOT NULL,
        model TEXT NOT NULL,
        calls INTEGER NOT NULL,
        input_tokens INTEGER NOT NULL,
        output_tokens INTEGER NOT NULL,
        cached_tokens INTEGER NOT NULL,
        usd REAL,
        PRIMARY KEY (day, goal_id, model)
    ) WITHOUT ROWID;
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
CREATE TABLE memory_texts (id INTEGER PRIMARY KEY, details TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO memory_texts VALUES(1,'{"title": "diary", "source": "/elsewhere/diary.md", "location": "diary.md", "origin": ["65660eefe289ae5277d51ba9", "5f906c3b499c62863eb823a1", "13e86fedb3da264f3a714091"]}','The tide of my diary is a secret.');
INSERT INTO memory_texts VALUES(2,'{"title": "rules", "source": "/elsewhere/handbook", "location": "rules.md", "origin": ["fe425e909fa9ab7d28b78e5f", "ba084ccc008bf3c5273cb3d7", "20a8ce357abfc0cdf8b76628"]}','The tide of invoices is rounded to cents.');
INSERT INTO memory_texts VALUES(3,'{}','The tide is shared.');
INSERT INTO memory_texts VALUES(4,'{}','A tide by the editor.');
INSERT INTO memory_texts VALUES(5,'{}','A tide by the editor.');
INSERT INTO memory_texts VALUES(6,'{}','A tide in what it began.');
INSERT INTO memory_texts VALUES(7,'{}','A tide of my health.');
INSERT INTO memory_texts VALUES(8,'{}','A tide by the guest.');
INSERT INTO memory_texts VALUES(9,'{}','A tide for those that I let in.');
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
        text INTEGER NOT NULL,
        UNIQUE (memory, version)
    );
INSERT INTO memory_events VALUES(1,'01a2c402-3882-7643-8fdd-704b86958107',1,'604cb9f4-2162-4f2d-9508-5cf5fbc8555d',1,'write','user',1798584809602581,'default','note',0,1798584808122025,1798584808122025,1);
INSERT INTO memory_events VALUES(2,'01a2c402-3883-762c-985b-c9fd91dc9137',2,'aa51caa5-23a5-470e-b4e0-2859563113c4',1,'write','user',1798584809603029,'default','note',0,1798584808122025,1798584808122025,2);
INSERT INTO memory_events VALUES(3,'01a2c402-3895-7c8d-a1d2-a6aa204ce027',3,'44cb08d5-fe95-402b-ae48-740ab62c3467',1,'write','user',1798584809621415,'default','note',0,1798584809621038,1798584809621038,3);
INSERT INTO memory_events VALUES(4,'01a2c402-3897-74c1-9528-099cc6e7b39e',4,'4b3584e9-2f1e-4309-8c51-468e95274e95',1,'write','editor',1798584809623774,'default','note',0,1798584809623255,1798584809623255,4);
INSERT INTO memory_events VALUES(5,'01a2c402-389b-7ba7-967e-18aae7a84f33',4,'4b3584e9-2f1e-4309-8c51-468e95274e95',2,'update','user',1798584809627131,'default','note',1,1798584809623255,1798584809623255,5);
INSERT INTO memory_events VALUES(6,'01a2c402-389e-7467-b733-af9570316ad8',5,'a06f4139-6d84-4ebc-b314-20cbfb3a6f53',1,'write','editor',1798584809630822,'health','note',0,1798584809629060,1798584809629060,6);
INSERT INTO memory_events VALUES(7,'01a2c402-38a0-7ef7-8d32-6579214b2c70',6,'47435cda-cdf3-469a-a053-e0ab8d27385e',1,'write','user',1798584809632874,'health','note',0,1798584809632553,1798584809632553,7);
INSERT INTO memory_events VALUES(8,'01a2c402-38b2-7fab-a60e-bd0b12d44508',7,'f9985ca3-1c41-45c3-ae11-b83830fed7a5',1,'write','guest',1798584809650118,'team','note',0,1798584809649687,1798584809649687,8);
INSERT INTO memory_events VALUES(9,'01a2c402-38b4-7767-89ad-f54c9671cc55',8,'6608d015-2c02-4852-bf02-d47e502fb481',1,'write','user',1798584809652086,'team','note',0,1798584809651812,1798584809651812,9);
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
    );
INSERT INTO memories VALUES(1,'604cb9f4-2162-4f2d-9508-5cf5fbc8555d',1,1,0,'default','note',0,1798584808122025,1798584808122025,1,'','','/elsewhere/diary.md','diary.md','65660eefe289ae5277d51ba9','5f906c3b499c62863eb823a1','');
INSERT INTO memories VALUES(2,'aa51caa5-23a5-470e-b4e0-2859563113c4',1,1,0,'default','note',0,1798584808122025,1798584808122025,2,'','','/elsewhere/handbook','rules.md','fe425e909fa9ab7d28b78e5f','ba084ccc008bf3c5273cb3d7','');
INSERT INTO memories VALUES(3,'44cb08d5-fe95-402b-ae48-740ab62c3467',1,2,0,'default','note',0,1798584809621038,1798584809621038,3,'','','','',NULL,NULL,'');
INSERT INTO memories VALUES(4,'4b3584e9-2f1e-4309-8c51-468e95274e95',2,4,0,'default','note',1,1798584809623255,1798584809623255,5,'','','','',NULL,NULL,'');
INSERT INTO memories VALUES(5,'a06f4139-6d84-4ebc-b314-20cbfb3a6f53',1,5,0,'health','note',0,1798584809629060,1798584809629060,6,'','','','',NULL,NULL,'');
INSERT INTO memories VALUES(6,'47435cda-cdf3-469a-a053-e0ab8d27385e',1,6,0,'health','note',0,1798584809632553,1798584809632553,7,'','','','',NULL,NULL,'');
INSERT INTO memories VALUES(7,'f9985ca3-1c41-45c3-ae11-b83830fed7a5',1,8,0,'team','note',0,1798584809649687,1798584809649687,8,'','','','',NULL,NULL,'');
INSERT INTO memories VALUES(8,'6608d015-2c02-4852-bf02-d47e502fb481',1,9,0,'team','note',0,1798584809651812,1798584809651812,9,'','','','',NULL,NULL,'');
CREATE TABLE memory_labels (
        memory INTEGER NOT NULL, type TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (memory, type, label)
    ) WITHOUT ROWID;
INSERT INTO memory_labels VALUES(1,'name','diary');
INSERT INTO memory_labels VALUES(2,'name','rules');
CREATE TABLE memory_chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        memory INTEGER NOT NULL,
        start INTEGER NOT NULL,
        stop INTEGER NOT NULL,
        length INTEGER NOT NULL,
        traits INTEGER NOT NULL
    , seal TEXT, words BLOB);
INSERT INTO memory_chunks VALUES(1,1,0,33,9,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(2,2,0,41,9,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(3,3,0,19,4,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(4,4,0,21,5,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(5,5,0,24,6,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(6,6,0,20,5,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(7,7,0,20,5,0,NULL,NULL);
INSERT INTO memory_chunks VALUES(8,8,0,31,8,0,NULL,NULL);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_words','memory_words',0,'CREATE VIRTUAL TABLE memory_words USING fts5 (
        words, columnsize = 0, tokenize = "porter unicode61 remove_diacritics 2 categories ''L* N* Co Mn Mc''"
    )');
CREATE TABLE IF NOT EXISTS 'memory_words_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO memory_words_data VALUES(1,X'0833');
INSERT INTO memory_words_data VALUES(10,X'000000000107070007010101020101030101040101050101060101070101');
INSERT INTO memory_words_data VALUES(137438953473,X'0000007c023061010209010463656e7402020a01056469617269010402070106696e766f696302020602017301020801020701026d7901020601026f660102050102050105726f756e640202080203756c65020202010673656372657401020a0103746865010203010203020369646501020401020402016f0202090406090b0b09070a0a080b0b0b');
INSERT INTO memory_words_data VALUES(274877906945,X'0000002503306973030204010573686172650302050103746865030202020369646503020304070a08');
INSERT INTO memory_words_data VALUES(412316860417,X'0000002c023061040202010262790402040106656469746f72040206010374686504020502036964650402030406070b08');
INSERT INTO memory_words_data VALUES(549755813889,X'000000330230610502020105626567616e0502070102696e05020402017405020601047469646505020301047768617405020504060a070609');
INSERT INTO memory_words_data VALUES(687194767361,X'0000002c02306106020201066865616c746806020601026d7906020501026f6606020401047469646506020304060b0707');
INSERT INTO memory_words_data VALUES(824633720833,X'0000002b0230610702020102627907020401056775657374070206010374686507020502036964650702030406070a08');
INSERT INTO memory_words_data VALUES(962072674305,X'0000003f0230610802020103666f7208020401016908020702016e08020901036c657408020801047468617408020603036f736508020502036964650802030406080606080908');
CREATE TABLE IF NOT EXISTS 'memory_words_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO memory_words_idx VALUES(1,X'',2);
INSERT INTO memory_words_idx VALUES(2,X'',2);
INSERT INTO memory_words_idx VALUES(3,X'',2);
INSERT INTO memory_words_idx VALUES(4,X'',2);
INSERT INTO memory_words_idx VALUES(5,X'',2);
INSERT INTO memory_words_idx VALUES(6,X'',2);
INSERT INTO memory_words_idx VALUES(7,X'',2);
CREATE TABLE IF NOT EXISTS 'memory_words_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO memory_words_content VALUES(1,replace('diary\nThe tide of my diary is a secret.','\n',char(10)));
INSERT INTO memory_words_content VALUES(2,replace('rules\nThe tide of invoices is rounded to cents.','\n',char(10)));
INSERT INTO memory_words_content VALUES(3,'The tide is shared.');
INSERT INTO memory_words_content VALUES(4,'A tide by the editor.');
INSERT INTO memory_words_content VALUES(5,'A tide in what it began.');
INSERT INTO memory_words_content VALUES(6,'A tide of my health.');
INSERT INTO memory_words_content VALUES(7,'A tide by the guest.');
INSERT INTO memory_words_content VALUES(8,'A tide for those that I let in.');
CREATE TABLE IF NOT EXISTS 'memory_words_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO memory_words_config VALUES('version',4);
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','memory_terms','memory_terms',0,'CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_words, instance)');
CREATE TABLE memory_models (id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE);
CREATE TABLE memory_vectors (
        model INTEGER NOT NULL, chunk INTEGER NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (model, chunk)
    ) WITHOUT ROWID;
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
CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    );
CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    );
CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    );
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
INSERT INTO memory_state VALUES(7,0,0,0,1);
CREATE TABLE memory_provenance (memory INTEGER PRIMARY KEY, label TEXT NOT NULL);
INSERT INTO memory_provenance VALUES(1,'imported');
INSERT INTO memory_provenance VALUES(2,'imported');
INSERT INTO memory_provenance VALUES(3,'manual');
INSERT INTO memory_provenance VALUES(4,'client');
INSERT INTO memory_provenance VALUES(5,'client');
INSERT INTO memory_provenance VALUES(6,'manual');
INSERT INTO memory_provenance VALUES(7,'client');
INSERT INTO memory_provenance VALUES(8,'manual');
CREATE TABLE seals (
        id TEXT PRIMARY KEY,
        namespace TEXT NOT NULL UNIQUE,
        under_keyring BLOB,
        under_recovery BLOB NOT NULL
    ) WITHOUT ROWID;
CREATE TABLE grants (
        subject TEXT NOT NULL,
        scope TEXT NOT NULL,
        writes INTEGER NOT NULL,
        expires_at INTEGER,
        PRIMARY KEY (subject, scope)
    ) WITHOUT ROWID;
INSERT INTO grants VALUES('agents','default',1,NULL);
INSERT INTO grants VALUES('agents','user',1,NULL);
INSERT INTO grants VALUES('agents','wiki:',0,NULL);
INSERT INTO grants VALUES('client:editor','default',1,NULL);
INSERT INTO grants VALUES('client:editor','health',1,NULL);
INSERT INTO grants VALUES('client:guest','default',1,NULL);
INSERT INTO grants VALUES('client:guest','team',1,NULL);
CREATE TABLE clients (subject TEXT PRIMARY KEY, used_at INTEGER) WITHOUT ROWID;
INSERT INTO clients VALUES('client:editor',1798584809653892);
INSERT INTO clients VALUES('client:guest',1798584809654023);
CREATE TABLE pools (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, owner TEXT NOT NULL);
CREATE TABLE withheld_sources (path TEXT PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE audit (
        sequence INTEGER PRIMARY KEY,
        at INTEGER NOT NULL,
        actor TEXT NOT NULL,
        action TEXT NOT NULL,
        target TEXT NOT NULL,
        detail TEXT NOT NULL,
        hash BLOB NOT NULL
    );
INSERT INTO audit VALUES(1,1798584809619132,'user','memory.write','604cb9f4-2162-4f2d-9508-5cf5fbc8555d','1',X'c216dc7553af051636478fc4b4f8d8e8c6f830c4d1da26364e13bb228b57eac7');
INSERT INTO audit VALUES(2,1798584809619132,'user','memory.write','aa51caa5-23a5-470e-b4e0-2859563113c4','1',X'93d9a2d014089f075c4b3f20082a4e4dcbf44d60148157f514b53c109ac485c2');
INSERT INTO audit VALUES(3,1798584809622055,'user','memory.write','44cb08d5-fe95-402b-ae48-740ab62c3467','1',X'6301b02552645c2c68b83beb8e039b3e7c0135909bb5e44c8eadf85e5f038309');
INSERT INTO audit VALUES(4,1798584809624328,'client:editor','memory.write','4b3584e9-2f1e-4309-8c51-468e95274e95','1',X'ad4c5b113284779caf9915b871948a9688749dd2de9c1bf1eb62df341cf6f709');
INSERT INTO audit VALUES(5,1798584809627985,'user','memory.update','4b3584e9-2f1e-4309-8c51-468e95274e95','2',X'943255d5d719de1672f433cdce99900d3c81a6c2d203b8bb90dade2fc30155b2');
INSERT INTO audit VALUES(6,1798584809630007,'client:editor','client.admitted','','',X'ae0928bce29101791846cbeacf2f867a7d4c668b4ea93926914ed84ddef5c2a9');
INSERT INTO audit VALUES(7,1798584809630651,'client:editor','grant.write','62484e22a6a5ade1','6c20e8641ff716d2',X'41d2e9b67a0797a226f69fc3cae4824e2deb79f77ba19f2fd09f776affb4ad4e');
INSERT INTO audit VALUES(8,1798584809631277,'client:editor','memory.write','a06f4139-6d84-4ebc-b314-20cbfb3a6f53','1',X'fe7cf705cf4569025dcf2152fcce6e397c3d643fb4a901768a636631af8f15f0');
INSERT INTO audit VALUES(9,1798584809633402,'user','memory.write','47435cda-cdf3-469a-a053-e0ab8d27385e','1',X'0b10dae1b40e5616147697438e33644ecc68b1d55c526328dba38f8c37952cfc');
INSERT INTO audit VALUES(10,1798584809648111,'client:guest','client.admitted','','',X'eb5dad03c18880ab2883ad9ae956ab8039c93a8d2774a2d520575054d2bc2e45');
INSERT INTO audit VALUES(11,1798584809648621,'user','grant.write','ca8b22d0db83a22d','a6b0cdb2ce0cd91e',X'6e68cb583abdbafe1d96a0b8c3ac9c7829509968c3f7bd334fceaced03de52c7');
INSERT INTO audit VALUES(12,1798584809650646,'client:guest','memory.write','f9985ca3-1c41-45c3-ae11-b83830fed7a5','1',X'bc65b4e520ba12172358f67ec8ca55e30247581e9ac42e98359583954ab98e8c');
INSERT INTO audit VALUES(13,1798584809652595,'user','memory.write','6608d015-2c02-4852-bf02-d47e502fb481','1',X'8bae32160903e17332eb1e34c2b6b8713a48af6b4f9ae051e9b09f6db06af130');
CREATE TABLE audit_checkpoints (
        kind TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        hash BLOB NOT NULL,
        signature BLOB NOT NULL,
        PRIMARY KEY (kind, sequence)
    ) WITHOUT ROWID;
INSERT INTO audit_checkpoints VALUES('head',13,X'8bae32160903e17332eb1e34c2b6b8713a48af6b4f9ae051e9b09f6db06af130',X'4ff745a4f4418f1913b784add8808a0e74ae57d40d0b2fc69f4fa604e02cede86f652393903ae83472b517a7bf5189e67d44c7fd6a8224b1eedc5e6ef4068b08');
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
CREATE TABLE purged_places (place TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE retention_rules (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        namespace TEXT NOT NULL,
        action TEXT NOT NULL,
        days INTEGER NOT NULL,
        UNIQUE (namespace, action)
    );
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
CREATE TABLE pack_vectors (chunk INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL);
CREATE TABLE publishers (key TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE authority (nid TEXT NOT NULL, key TEXT NOT NULL);
CREATE TABLE certificates (
        serial INTEGER PRIMARY KEY AUTOINCREMENT,
        nid TEXT NOT NULL,
        key TEXT NOT NULL,
        frame TEXT NOT NULL,
        revoked_at TEXT,
        reason TEXT
    );
CREATE TABLE operators (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, password TEXT NOT NULL);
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
CREATE TABLE trust (folder TEXT PRIMARY KEY, marks TEXT, declined TEXT) WITHOUT ROWID;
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
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('memory_chunks',8);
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
CREATE TRIGGER memory_events_refuse_update BEFORE UPDATE ON memory_events
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only'); END;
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
CREATE TRIGGER memory_events_refuse_delete BEFORE DELETE ON memory_events
        WHEN EXISTS (SELECT 1 FROM memory_texts WHERE id = OLD.text)
        BEGIN SELECT RAISE(ABORT, 'the memory log is append-only, until a memory is purged'); END;
CREATE INDEX memory_chunks_by_seal ON memory_chunks (seal);
CREATE UNIQUE INDEX retention_jobs_open ON retention_jobs (rule) WHERE state = 'open';
CREATE INDEX certificates_by_nid ON certificates (nid);
CREATE INDEX action_results_by_expiry ON action_results (expires_at);
CREATE INDEX peer_messages_by_goal ON peer_messages (goal_id);
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version=8;
