-- Written by commit 59a1164. Replaced afterwards: paths, by /home/user and /tmp/tmux-1000/default; the watcher's pid.
BEGIN TRANSACTION;
CREATE TABLE agent_mutes (agent_id INTEGER PRIMARY KEY, until REAL NOT NULL);
CREATE TABLE agents (
    id INTEGER PRIMARY KEY,
    socket TEXT NOT NULL,
    watched INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next two repeat the record, for the status line
    needs_user INTEGER NOT NULL,
    due_at REAL,
    record TEXT NOT NULL
);
INSERT INTO "agents" VALUES(149403533294767,'/tmp/tmux-1000/default',1,'idle',0,NULL,'{"socket":"/tmp/tmux-1000/default","server":"14747/1798940461","pane":"%1","session":"error","kind":"claude","cwd":"/home/user","shares_session":false,"process":"14782/14782","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798940467.967135,"watched":true,"evidence":"","memory":{"state":"idle","since":1798940467.967135,"newest":"hidden","steady_since":1798940467.967135,"incidents":0,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.idle","params":{}},"due_at":null},"naming":{"name":"error","after_session":true,"given":"","former":"","window":"","topic":""},"id":149403533294767}');
INSERT INTO "agents" VALUES(156914032188511,'/tmp/tmux-1000/default',1,'limited',0,1798947683.0,'{"socket":"/tmp/tmux-1000/default","server":"14747/1798940461","pane":"%0","session":"waiting","kind":"claude","cwd":"/home/user","shares_session":false,"process":"14752/14752","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798940467.9678395,"watched":true,"evidence":"Claude AI usage limit reached|1798947683","memory":{"state":"limited","since":1798940483.517126,"newest":"stop","steady_since":1798940483.517126,"incidents":1,"stop":{"kind":"limited","incident":1,"seen_at":1798940483.517126,"evidence":"Claude AI usage limit reached|1798947683","reset_at":1798947683.0,"limit_kind":"other","day_guessed":false,"phase":"waiting","hold":null,"forced_at":0.0,"attempts":0,"escapes":0,"server_refused":false,"hourly":false,"own_wait":"none","cancel_overridden":false,"newest":"stop","answer":"","saw_work":false,"relaunched":false},"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.will_resume","params":{}},"due_at":1798947683.0},"naming":{"name":"waiting","after_session":true,"given":"","former":"","window":"","topic":""},"id":156914032188511}');
INSERT INTO "agents" VALUES(161512064274744,'/tmp/tmux-1000/default',1,'gone',0,NULL,'{"socket":"/tmp/tmux-1000/default","server":"14747/1798940461","pane":"%4","session":"dialog","kind":"claude","cwd":"/home/user","shares_session":false,"process":"14868/14868","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798940467.9656136,"watched":true,"evidence":"","memory":{"state":"gone","since":1798940483.7430232,"newest":"hidden","steady_since":1798940483.7430232,"incidents":0,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"gone.with_pane","params":{"status":null}},"due_at":null},"naming":{"name":"dialog","after_session":true,"given":"","former":"","window":"","topic":""},"id":161512064274744}');
INSERT INTO "agents" VALUES(256785139467462,'/tmp/tmux-1000/default',1,'idle',0,NULL,'{"socket":"/tmp/tmux-1000/default","server":"14747/1798940461","pane":"%3","session":"done","kind":"claude","cwd":"/home/user","shares_session":false,"process":"14836/14836","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798940476.004854,"watched":true,"evidence":"","memory":{"state":"idle","since":1798940474.4559534,"newest":"output","steady_since":1798940474.4559534,"incidents":0,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"Done.","finished_at":1798940474.4559534,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.idle","params":{}},"due_at":null},"naming":{"name":"done","after_session":true,"given":"","former":"","window":"","topic":""},"id":256785139467462}');
INSERT INTO "agents" VALUES(277929159278873,'/tmp/tmux-1000/default',1,'failed',1,NULL,'{"socket":"/tmp/tmux-1000/default","server":"14747/1798940461","pane":"%2","session":"gave-up","kind":"claude","cwd":"/home/user","shares_session":false,"process":"14817/14817","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798940467.9675033,"watched":true,"evidence":"API Error: 500 Internal server error","memory":{"state":"failed","since":1798940478.720742,"newest":"stop","steady_since":1798940478.720742,"incidents":2,"stop":{"kind":"failed","incident":1,"seen_at":1798940477.7025003,"evidence":"API Error: 500 Internal server error","reset_at":null,"limit_kind":"other","day_guessed":false,"phase":"held","hold":"gave_up","forced_at":0.0,"attempts":1,"escapes":0,"server_refused":true,"hourly":false,"own_wait":"none","cancel_overridden":true,"newest":"stop","answer":"","saw_work":false,"relaunched":false},"resumes":{"at":1798940478.2951763,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":{"since":1798940477.414218,"prompt_id":null,"wants_answer":null,"own_queue":0,"earlier_stop":"APIError:500Internalservererror>continue","pasted_at":0.0,"prompt":""},"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":{"key":"held hold.gave_up False","incident":2,"since":1798940483.3200724,"told":true},"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.held","params":{"reason":{"code":"hold.gave_up","params":{"n":1}}}},"due_at":null},"naming":{"name":"gave-up","after_session":true,"given":"","former":"","window":"","topic":""},"id":277929159278873}');
CREATE TABLE backlog_plans (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository TEXT NOT NULL,
    branch TEXT NOT NULL,
    stop_wanted INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL,
    UNIQUE (repository, branch)
);
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next repeat the record, for look-ups
    changed_at REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE "deliveries" (
    id TEXT PRIMARY KEY,
    socket TEXT NOT NULL,
    destination TEXT NOT NULL,
    posted_at REAL NOT NULL,
    live INTEGER NOT NULL,
    receipt TEXT,
    record TEXT NOT NULL
);
INSERT INTO "deliveries" VALUES('cb803dcd32c88cc1','/tmp/tmux-1000/default','telegram',1.79894046796545863152e+09,0,'1','{"destination":"telegram","alert":{"event":"watcher","headline":{"code":"watching.agents","params":{"n":5,"names":"dialog, done, error, gave-up, waiting"}},"detail":{"code":"watching.agents.detail","params":{}},"quote":"","incident":null,"choices":[],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":true,"asked_for":false,"at":1798940467.9654586,"name":"","session":"","whereabouts":"","agent_id":null,"command":"tmux -S /tmp/tmux-1000/default attach -t dialog","cause":"","host":""},"handled":true,"receipt":"1","outcome":"","needs_edit":false,"delayed":false,"id":"cb803dcd32c88cc1"}');
INSERT INTO "deliveries" VALUES('48f9476f51dc0bc1','/tmp/tmux-1000/default','telegram',1.79894048332118368146e+09,1,'2','{"destination":"telegram","alert":{"event":"held","headline":{"code":"resume_held_after.failed","params":{}},"detail":{"code":"held.for_you","params":{"reason":{"code":"hold.gave_up","params":{"n":1}}}},"quote":"API Error: 500 Internal server error","incident":2,"choices":["screen","resume_now"],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":false,"asked_for":false,"at":1798940483.3211837,"name":"gave-up","session":"gave-up","whereabouts":"~","agent_id":277929159278873,"command":"","cause":"277929159278873/2","host":""},"handled":true,"receipt":"2","outcome":"","needs_edit":false,"delayed":false,"id":"48f9476f51dc0bc1"}');
INSERT INTO "deliveries" VALUES('a6e001bd67db4a01','/tmp/tmux-1000/default','telegram',1798940483.79224,0,'5','{"destination":"telegram","alert":{"event":"job","headline":{"code":"job_trouble.error","params":{}},"detail":{"code":"turn_failed.exit_code","params":{"number":1,"reason":{"code":"turn.no_result","params":{}}}},"quote":"","incident":null,"choices":[],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":false,"asked_for":false,"at":1798940483.79224,"name":"digest","session":"digest","whereabouts":"","agent_id":null,"command":"","cause":"","host":""},"handled":true,"receipt":"5","outcome":"","needs_edit":false,"delayed":false,"id":"a6e001bd67db4a01"}');
INSERT INTO "deliveries" VALUES('4dedc6faf08afb85','/tmp/tmux-1000/default','telegram',1.79894048351895785324e+09,1,'6','{"destination":"telegram","alert":{"event":"limit","headline":{"code":"limit","params":{}},"detail":"","quote":"Claude AI usage limit reached|1798947683","incident":1,"choices":["screen","resume_now","decline"],"questions":[],"reset_at":1798947683.0,"due_at":1798947683.0,"in_person":false,"silent":false,"asked_for":false,"at":1798940483.5189579,"name":"waiting","session":"waiting","whereabouts":"~","agent_id":156914032188511,"command":"","cause":"156914032188511/1","host":""},"handled":true,"receipt":"6","outcome":"","needs_edit":false,"delayed":false,"id":"4dedc6faf08afb85"}');
CREATE TABLE drop_box (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    agent_id INTEGER NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    seconds REAL,
    reset_at REAL
, phrase TEXT, name TEXT NOT NULL DEFAULT '');
INSERT INTO "events" VALUES(1,1.79894046796464323993e+09,161512064274744,'dialog','claude','state','idle',NULL,NULL,NULL,'dialog');
INSERT INTO "events" VALUES(2,1.79894046796464323993e+09,256785139467462,'done','claude','state','idle',NULL,NULL,NULL,'done');
INSERT INTO "events" VALUES(3,1.79894046796464323993e+09,149403533294767,'error','claude','state','idle',NULL,NULL,NULL,'error');
INSERT INTO "events" VALUES(4,1.79894046796464323993e+09,277929159278873,'gave-up','claude','state','idle',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(5,1.79894046796464323993e+09,156914032188511,'waiting','claude','state','idle',NULL,NULL,NULL,'waiting');
INSERT INTO "events" VALUES(6,1.79894046963771271708e+09,256785139467462,'done','claude','keys','',NULL,NULL,'{"code":"move.submit","params":{"text":"fix the parser","reason":{"code":"typed_for.prompt","params":{"source":"cli"}}}}','done');
INSERT INTO "events" VALUES(7,1.79894047025725102419e+09,256785139467462,'done','claude','state','working',NULL,NULL,NULL,'done');
INSERT INTO "events" VALUES(8,1.79894047062364935874e+09,256785139467462,'done','claude','state','idle',NULL,NULL,NULL,'done');
INSERT INTO "events" VALUES(9,1.79894047062365865707e+09,256785139467462,'done','claude','finished','',3.66395473480224609375e-01,NULL,'{"code":"history.finished","params":{"prompt":"fix the parser","answer":"Done."}}','done');
INSERT INTO "events" VALUES(10,1.79894047361457490924e+09,256785139467462,'done','claude','keys','',NULL,NULL,'{"code":"move.submit","params":{"text":"add a test","reason":{"code":"typed_for.prompt","params":{"source":"cli"}}}}','done');
INSERT INTO "events" VALUES(11,1.79894047406948637962e+09,256785139467462,'done','claude','state','working',NULL,NULL,NULL,'done');
INSERT INTO "events" VALUES(12,1.79894047445594120024e+09,256785139467462,'done','claude','state','idle',NULL,NULL,NULL,'done');
INSERT INTO "events" VALUES(13,1.79894047445595335957e+09,256785139467462,'done','claude','finished','',3.86457920074462890625e-01,NULL,'{"code":"history.finished","params":{"prompt":"add a test","answer":"Done."}}','done');
INSERT INTO "events" VALUES(14,1.79894047741420984266e+09,277929159278873,'gave-up','claude','state','working',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(15,1.79894047770250034329e+09,277929159278873,'gave-up','claude','error','API Error: 500 Internal server error',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(16,1.79894047770248413087e+09,277929159278873,'gave-up','claude','state','failed',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(17,1.79894047787848234179e+09,277929159278873,'gave-up','claude','keys','',NULL,NULL,'{"code":"move.submit","params":{"text":"continue","reason":{"code":"typed_for.error","params":{}}}}','gave-up');
INSERT INTO "events" VALUES(18,1.79894047829516792302e+09,277929159278873,'gave-up','claude','state','working',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(19,1.79894047872073364262e+09,277929159278873,'gave-up','claude','state','failed',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(20,1.79894048332007241248e+09,277929159278873,'gave-up','claude','bounced','',NULL,NULL,'{"code":"history.bounced","params":{"n":1}}','gave-up');
INSERT INTO "events" VALUES(21,1.79894048332007241248e+09,277929159278873,'gave-up','claude','held','',NULL,NULL,'{"code":"resume_held_after.failed","params":{}}','gave-up');
INSERT INTO "events" VALUES(22,1.79894048332006502148e+09,277929159278873,'gave-up','claude','state','waiting',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(23,1.79894048351712608339e+09,156914032188511,'waiting','claude','limit','Claude AI usage limit reached|1798947683',NULL,1798947683.0,NULL,'waiting');
INSERT INTO "events" VALUES(24,1.79894048351711845394e+09,156914032188511,'waiting','claude','state','limited',NULL,NULL,NULL,'waiting');
INSERT INTO "events" VALUES(25,1.7989404837426559925e+09,161512064274744,'dialog','claude','state','gone',NULL,NULL,NULL,'dialog');
CREATE TABLE host_agents (
    host TEXT NOT NULL,
    id INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next two repeat the record, for the status line
    needs_user INTEGER NOT NULL,
    due_at REAL,
    record TEXT NOT NULL,
    queue TEXT NOT NULL,
    PRIMARY KEY (id, host)
);
CREATE TABLE host_alerts (id TEXT PRIMARY KEY, host TEXT NOT NULL, at REAL NOT NULL);
CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    hub_pid INTEGER,  -- this and the next repeat the record, for the status line
    linked INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE TABLE hub_alerts (
    id TEXT PRIMARY KEY,
    hub TEXT NOT NULL,
    at REAL NOT NULL,  -- this and the next repeat the record, for look-ups
    cause TEXT NOT NULL,
    record TEXT NOT NULL,
    outcome TEXT,
    taken INTEGER NOT NULL
);
CREATE TABLE hubs (id TEXT PRIMARY KEY, seen_at REAL NOT NULL);
CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    started_at REAL NOT NULL,
    status TEXT NOT NULL,  -- this and the two before repeat the record, for look-ups
    record TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
);
INSERT INTO "job_runs" VALUES(1,'digest',1.79894048376574897767e+09,'error','{"job":"digest","started_at":1798940483.765749,"manual":true,"id":1,"status":"error","ended_at":1798940483.7918968,"tokens":null,"detail":{"code":"turn_failed.exit_code","params":{"number":1,"reason":{"code":"turn.no_result","params":{}}}},"prompt":"Look around.","command":"false","reset_at":null,"limit_message":"","conversation":"","repairs":0,"prompt_id":null,"worktree":null,"owner":18134,"child":null}','');
CREATE TABLE jobs (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "jobs" VALUES('digest','{"name":"digest","planned_for":"every day at 9am | True | 0","plan":{"due_at":1798966800.0,"since":1798940468.2815511,"has_run":false,"offset":0.0},"deferral":null,"pool_used":[],"zone":"UTC","latest_topics":[]}');
CREATE TABLE mutes (session TEXT PRIMARY KEY, until REAL NOT NULL);
INSERT INTO "mutes" VALUES('error',1.79894768369175219531e+09);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('greeting /tmp/tmux-1000/default','4242 watching 5 agents: dialog, done, error, gave-up, waiting New agent panes are picked up as they appear.');
INSERT INTO "notes" VALUES('telegram answers 123456789 4242','{"4": []}');
INSERT INTO "notes" VALUES('telegram updates 123456789','{"offset": 1001, "taken_at": 1798940483.6872034, "unanswered": []}');
CREATE TABLE problems (socket TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (socket, name));
CREATE TABLE prompts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    source TEXT NOT NULL,
    added_at REAL NOT NULL,
    rush_until REAL NOT NULL,
    expires INTEGER NOT NULL,
    wants_answer INTEGER,
    status TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
, uses_reserve INTEGER NOT NULL DEFAULT 0);
INSERT INTO "prompts" VALUES(1,256785139467462,'fix the parser','cli',1.79894046857423400877e+09,0.0,0,NULL,'finished','Done.',0);
INSERT INTO "prompts" VALUES(2,256785139467462,'add a test','cli',1.79894047355795121188e+09,0.0,0,NULL,'finished','Done.',0);
INSERT INTO "prompts" VALUES(3,156914032188511,'then write the tests','cli',1.79894048367430710788e+09,0.0,0,NULL,'queued','',0);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id INTEGER NOT NULL,
    ask TEXT NOT NULL,
    at REAL NOT NULL,
    incident INTEGER,
    taken INTEGER NOT NULL DEFAULT 0,
    done INTEGER,
    reply TEXT
, text TEXT NOT NULL DEFAULT '', wants_answer INTEGER NOT NULL DEFAULT 0);
CREATE TABLE starts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    socket TEXT NOT NULL,
    at REAL NOT NULL,
    request TEXT,  -- NULL once it is taken
    reply TEXT
);
CREATE TABLE unreadable (at REAL NOT NULL, source TEXT NOT NULL, record BLOB);
CREATE TABLE usage (
    agent TEXT NOT NULL,
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    used_percent REAL,
    resets_at REAL NOT NULL,
    source TEXT NOT NULL,
    at REAL NOT NULL,
    UNIQUE (agent, account, name, used_percent, resets_at, source)
);
INSERT INTO "usage" VALUES('claude','/home/user/.claude','other',100.0,1798947683.0,'limit',1.79894048350801682469e+09);
CREATE TABLE usage_told (subject TEXT NOT NULL, resets_at REAL NOT NULL, level INTEGER NOT NULL);
CREATE TABLE watchers (
    socket TEXT PRIMARY KEY,
    pid INTEGER,
    version TEXT NOT NULL,
    swept_at REAL NOT NULL,
    overdue_after REAL NOT NULL
);
INSERT INTO "watchers" VALUES('/tmp/tmux-1000/default',5011269,'0.2.0.dev0',1.79894046764495444301e+09,75.4);
CREATE INDEX prompts_by_status ON prompts (status);
CREATE INDEX events_by_time ON events (at);
CREATE INDEX job_runs_by_status ON job_runs (status);
CREATE INDEX job_runs_by_job ON job_runs (job);
CREATE INDEX events_by_kind ON events (kind, agent_id, at);
CREATE INDEX cards_by_board ON cards (board, state);
CREATE INDEX host_alerts_by_time ON host_alerts (host, at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('prompts',3);
INSERT INTO "sqlite_sequence" VALUES('job_runs',1);
INSERT INTO "sqlite_sequence" VALUES('drop_box',1);
COMMIT;
PRAGMA user_version = 5;
