-- Written by commit a7aee06. Replaced afterwards: paths, by /home/user and /tmp/tmux-1000/default; the ids of ended panesitter processes, by ones that no system gives out.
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
INSERT INTO "agents" VALUES(5415363301400,'/tmp/tmux-1000/default',1,'idle',0,NULL,'{"socket":"/tmp/tmux-1000/default","server":"10942/1798908648","pane":"%4","session":"paused","kind":"claude","cwd":"/home/user","shares_session":false,"process":"10990/10990","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798908656.7816305,"watched":true,"evidence":"","memory":{"state":"idle","since":1798908656.7816305,"newest":"hidden","steady_since":1798908656.7816305,"incidents":0,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":true,"reserve":null,"why":{"code":"why.idle","params":{}},"due_at":null},"naming":{"name":"paused","after_session":true,"given":"","former":"","window":"","topic":""},"id":5415363301400}');
INSERT INTO "agents" VALUES(59053701443851,'/tmp/tmux-1000/default',1,'needs_input',1,NULL,'{"socket":"/tmp/tmux-1000/default","server":"10942/1798908648","pane":"%3","session":"dialog","kind":"claude","cwd":"/home/user","shares_session":false,"process":"10977/10977","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798908656.766609,"watched":true,"evidence":"Bash command\ngit push\nDo you want to proceed?","memory":{"state":"needs_input","since":1798908663.760184,"newest":"output","steady_since":1798908663.760184,"incidents":1,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":{"since":1798908663.5287273,"prompt_id":null,"wants_answer":null,"own_queue":0,"earlier_stop":"","pasted_at":0.0,"prompt":""},"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":{"key":"input 2e46dcb5c6616ec6","incident":1,"since":1798908663.760184,"told":true},"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.permission","params":{}},"due_at":null},"naming":{"name":"dialog","after_session":true,"given":"","former":"","window":"","topic":""},"id":59053701443851}');
INSERT INTO "agents" VALUES(152328915289837,'/tmp/tmux-1000/default',1,'idle',0,NULL,'{"socket":"/tmp/tmux-1000/default","server":"10942/1798908648","pane":"%1","session":"error","kind":"claude","cwd":"/home/user","shares_session":false,"process":"10951/10951","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798908656.77512,"watched":true,"evidence":"","memory":{"state":"idle","since":1798908656.77512,"newest":"hidden","steady_since":1798908656.77512,"incidents":0,"stop":null,"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.idle","params":{}},"due_at":null},"naming":{"name":"error","after_session":true,"given":"","former":"","window":"","topic":""},"id":152328915289837}');
INSERT INTO "agents" VALUES(153935406928323,'/tmp/tmux-1000/default',1,'failed',1,NULL,'{"socket":"/tmp/tmux-1000/default","server":"10942/1798908648","pane":"%2","session":"gave-up","kind":"claude","cwd":"/home/user","shares_session":false,"process":"10966/10966","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798908656.7798576,"watched":true,"evidence":"API Error: 500 Internal server error","memory":{"state":"failed","since":1798908658.3853035,"newest":"stop","steady_since":1798908658.3853035,"incidents":2,"stop":{"kind":"failed","incident":1,"seen_at":1798908657.3639376,"evidence":"API Error: 500 Internal server error","reset_at":null,"limit_kind":"other","day_guessed":false,"phase":"held","hold":"gave_up","forced_at":0.0,"attempts":1,"escapes":0,"server_refused":true,"hourly":false,"own_wait":"none","cancel_overridden":true,"newest":"stop","answer":"","saw_work":false,"relaunched":false},"resumes":{"at":1798908658.0766153,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":{"since":1798908657.2334251,"prompt_id":null,"wants_answer":null,"own_queue":0,"earlier_stop":"APIError:500Internalservererror>continue","pasted_at":0.0,"prompt":""},"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":{"key":"held hold.gave_up False","incident":2,"since":1798908663.1471543,"told":true},"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.held","params":{"reason":{"code":"hold.gave_up","params":{"n":1}}}},"due_at":null},"naming":{"name":"gave-up","after_session":true,"given":"","former":"","window":"","topic":""},"id":153935406928323}');
INSERT INTO "agents" VALUES(183491084267154,'/tmp/tmux-1000/default',1,'limited',0,1798915865.0,'{"socket":"/tmp/tmux-1000/default","server":"10942/1798908648","pane":"%0","session":"waiting","kind":"claude","cwd":"/home/user","shares_session":false,"process":"10943/10943","conversation_id":"","conversation_file":"","transcript":"","account":{"agent":"claude","folder":"/home/user/.claude"},"usage_warning":"","replaced_by":null,"started_by_us":false,"project":"","project_cwd":"","reopenable":false,"turns_noted_through":1798908656.782892,"watched":true,"evidence":"Claude AI usage limit reached|1798915865","memory":{"state":"limited","since":1798908665.624665,"newest":"stop","steady_since":1798908665.624665,"incidents":1,"stop":{"kind":"limited","incident":1,"seen_at":1798908665.624665,"evidence":"Claude AI usage limit reached|1798915865","reset_at":1798915865.0,"limit_kind":"other","day_guessed":false,"phase":"waiting","hold":null,"forced_at":0.0,"attempts":0,"escapes":0,"server_refused":false,"hourly":false,"own_wait":"none","cancel_overridden":false,"newest":"stop","answer":"","saw_work":false,"relaunched":false},"resumes":{"at":null,"reset_at":null,"kind":null,"attempts":0,"limits_at":[],"left_behind_at":0.0},"keys":{"keystroke":null,"escaped_at":0.0,"escaping":false,"escape_request":null,"failures":0,"failed_at":0.0,"last_chip":0},"turns":{"current":null,"last_answer":"","finished_at":0.0,"queue_held_through":0,"held_before_doubt":null,"held_before_question":null},"process":{"came_up":true,"left_work":false,"crashed_run":null,"restarts":0,"restarted_at":0.0,"restarting":false},"attention":null,"follow_up":null,"compacted_at":0.0,"paused":false,"reserve":null,"why":{"code":"why.will_resume","params":{}},"due_at":1798915865.0},"naming":{"name":"waiting","after_session":true,"given":"","former":"","window":"","topic":""},"id":183491084267154}');
CREATE TABLE backlog_plans (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository TEXT NOT NULL,
    branch TEXT NOT NULL,
    stop_wanted INTEGER NOT NULL DEFAULT 0,
    record TEXT NOT NULL,
    UNIQUE (repository, branch)
);
INSERT INTO "boards" VALUES(1,'/home/user/shop','panesitter/backlog',0,'{"repository":"/home/user/shop","branch":"panesitter/backlog","name":"shop","base":"HEAD","verify":[],"run":null,"id":0}');
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board INTEGER NOT NULL,
    state TEXT NOT NULL,  -- this and the next repeat the record, for look-ups
    changed_at REAL NOT NULL,
    record TEXT NOT NULL
);
INSERT INTO "cards" VALUES(1,1,'waiting',1.79890866921598243711e+09,'{"board":1,"key":"46dd6b5b34af3d0a","task":{"title":"Mend the till","text":"Mend the till","section":"","label":"","files":[],"references":[],"after":[],"severity":"medium","ticked":false,"line":0},"origin":"added","file":"","after":[],"id":0,"state":"waiting","changed_at":1798908669.2159824,"detail":"","output":"","attempt":null,"meetings":0,"tokens":0,"commit":"","history":[]}');
CREATE TABLE "deliveries" (
    id TEXT PRIMARY KEY,
    socket TEXT NOT NULL,
    destination TEXT NOT NULL,
    posted_at REAL NOT NULL,
    live INTEGER NOT NULL,
    receipt TEXT,
    record TEXT NOT NULL
);
INSERT INTO "deliveries" VALUES('5c0c64b612bb9d4b','/tmp/tmux-1000/default','telegram',1.79890865676635313035e+09,0,'1','{"destination":"telegram","alert":{"event":"watcher","headline":{"code":"watching.agents","params":{"n":5,"names":"dialog, error, gave-up, paused, waiting"}},"detail":{"code":"watching.agents.detail","params":{}},"quote":"","incident":null,"choices":[],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":true,"asked_for":false,"at":1798908656.7663531,"name":"","session":"","whereabouts":"","agent_id":null,"command":"tmux -S /tmp/tmux-1000/default attach -t dialog","cause":""},"handled":true,"receipt":"1","outcome":"","needs_edit":false,"delayed":false,"id":"5c0c64b612bb9d4b"}');
INSERT INTO "deliveries" VALUES('7722821d4209206a','/tmp/tmux-1000/default','telegram',1.79890866315327262875e+09,1,'2','{"destination":"telegram","alert":{"event":"held","headline":{"code":"resume_held_after.failed","params":{}},"detail":{"code":"held.for_you","params":{"reason":{"code":"hold.gave_up","params":{"n":1}}}},"quote":"API Error: 500 Internal server error","incident":2,"choices":["screen","resume_now"],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":false,"asked_for":false,"at":1798908663.1532726,"name":"gave-up","session":"gave-up","whereabouts":"~","agent_id":153935406928323,"command":"","cause":"153935406928323/2"},"handled":true,"receipt":"2","outcome":"","needs_edit":false,"delayed":false,"id":"7722821d4209206a"}');
INSERT INTO "deliveries" VALUES('8b2ea85da5a9370f','/tmp/tmux-1000/default','telegram',1.79890866376609158514e+09,1,'3','{"destination":"telegram","alert":{"event":"input","headline":{"code":"input.permission","params":{}},"detail":{"code":"input_detail.permission","params":{}},"quote":"Bash command\ngit push\nDo you want to proceed?","incident":1,"choices":["screen","dismiss"],"questions":[],"reset_at":null,"due_at":null,"in_person":true,"silent":false,"asked_for":false,"at":1798908663.7660916,"name":"dialog","session":"dialog","whereabouts":"~","agent_id":59053701443851,"command":"tmux -S /tmp/tmux-1000/default attach -t dialog","cause":"59053701443851/1"},"handled":true,"receipt":"3","outcome":"","needs_edit":false,"delayed":false,"id":"8b2ea85da5a9370f"}');
INSERT INTO "deliveries" VALUES('3f4f3c98e80ac3b3','/tmp/tmux-1000/default','telegram',1.79890866565756893154e+09,1,NULL,'{"destination":"telegram","alert":{"event":"limit","headline":{"code":"limit","params":{}},"detail":"","quote":"Claude AI usage limit reached|1798915865","incident":1,"choices":["screen","resume_now","decline"],"questions":[],"reset_at":1798915865.0,"due_at":1798915865.0,"in_person":false,"silent":false,"asked_for":false,"at":1798908665.657569,"name":"waiting","session":"waiting","whereabouts":"~","agent_id":183491084267154,"command":"","cause":"183491084267154/1"},"handled":false,"receipt":null,"outcome":"","needs_edit":false,"delayed":true,"id":"3f4f3c98e80ac3b3"}');
INSERT INTO "deliveries" VALUES('3938212277dc33fa','/tmp/tmux-1000/default','telegram',1.79890866705623149869e+09,1,NULL,'{"destination":"telegram","alert":{"event":"job","headline":{"code":"job.finished","params":{"took":0.17390871047973633}},"detail":"","quote":"All is well.","incident":null,"choices":[],"questions":[],"reset_at":null,"due_at":null,"in_person":false,"silent":false,"asked_for":false,"at":1798908667.0562315,"name":"digest","session":"digest","whereabouts":"","agent_id":null,"command":"","cause":""},"handled":false,"receipt":null,"outcome":"","needs_edit":false,"delayed":true,"id":"3938212277dc33fa"}');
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
INSERT INTO "events" VALUES(1,1.79890865676489496226e+09,59053701443851,'dialog','claude','state','idle',NULL,NULL,NULL,'dialog');
INSERT INTO "events" VALUES(2,1.79890865676489496226e+09,152328915289837,'error','claude','state','idle',NULL,NULL,NULL,'error');
INSERT INTO "events" VALUES(3,1.79890865676489496226e+09,153935406928323,'gave-up','claude','state','idle',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(4,1.79890865676489496226e+09,5415363301400,'paused','claude','state','idle',NULL,NULL,NULL,'paused');
INSERT INTO "events" VALUES(5,1.79890865676489496226e+09,183491084267154,'waiting','claude','state','idle',NULL,NULL,NULL,'waiting');
INSERT INTO "events" VALUES(6,1.79890865723340344427e+09,153935406928323,'gave-up','claude','state','working',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(7,1.79890865736393761641e+09,153935406928323,'gave-up','claude','error','API Error: 500 Internal server error',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(8,1.79890865736391496656e+09,153935406928323,'gave-up','claude','state','failed',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(9,1.79890865751047325134e+09,153935406928323,'gave-up','claude','keys','',NULL,NULL,'{"code":"move.submit","params":{"text":"continue","reason":{"code":"typed_for.error","params":{}}}}','gave-up');
INSERT INTO "events" VALUES(10,1.79890865807659626005e+09,153935406928323,'gave-up','claude','state','working',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(11,1.79890865838452744486e+09,153935406928323,'gave-up','claude','state','failed',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(12,1.79890866314715433113e+09,153935406928323,'gave-up','claude','bounced','',NULL,NULL,'{"code":"history.bounced","params":{"n":1}}','gave-up');
INSERT INTO "events" VALUES(13,1.79890866314715433113e+09,153935406928323,'gave-up','claude','held','',NULL,NULL,'{"code":"resume_held_after.failed","params":{}}','gave-up');
INSERT INTO "events" VALUES(14,1.79890866314714169497e+09,153935406928323,'gave-up','claude','state','waiting',NULL,NULL,NULL,'gave-up');
INSERT INTO "events" VALUES(15,1.79890866352871489522e+09,59053701443851,'dialog','claude','state','working',NULL,NULL,NULL,'dialog');
INSERT INTO "events" VALUES(16,1.79890866376018404961e+09,59053701443851,'dialog','claude','input','',NULL,NULL,'{"code":"input.permission","params":{}}','dialog');
INSERT INTO "events" VALUES(17,1.79890866376017212868e+09,59053701443851,'dialog','claude','state','waiting',NULL,NULL,NULL,'dialog');
INSERT INTO "events" VALUES(18,1.79890866539587092397e+09,5415363301400,'paused','claude','asked','',NULL,NULL,'{"code":"asked.pause","params":{}}','paused');
INSERT INTO "events" VALUES(19,1.79890866562466502191e+09,183491084267154,'waiting','claude','limit','Claude AI usage limit reached|1798915865',NULL,1798915865.0,NULL,'waiting');
INSERT INTO "events" VALUES(20,1.79890866562465214732e+09,183491084267154,'waiting','claude','state','limited',NULL,NULL,NULL,'waiting');
CREATE TABLE job_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    started_at REAL NOT NULL,
    status TEXT NOT NULL,  -- this and the two before repeat the record, for look-ups
    record TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
);
INSERT INTO "job_runs" VALUES(1,'digest',1.7989086668796889782e+09,'ok','{"job":"digest","started_at":1798908666.879689,"manual":true,"id":1,"status":"ok","ended_at":1798908667.0535977,"tokens":null,"detail":"","prompt":"Look around.","command":"/home/user/fake-job/claude","reset_at":null,"limit_message":"","conversation":"s","repairs":0,"prompt_id":null,"worktree":null,"owner":11955,"child":null}','All is well.');
CREATE TABLE jobs (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "jobs" VALUES('digest','{"name":"digest","planned_for":"every day at 9am | True | 0","plan":{"due_at":1798966800.0,"since":1798908657.0030715,"has_run":false,"offset":0.0},"deferral":null,"pool_used":[],"zone":"UTC"}');
CREATE TABLE mutes (session TEXT PRIMARY KEY, until REAL NOT NULL);
INSERT INTO "mutes" VALUES('error',1.79891586485142612457e+09);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('greeting /tmp/tmux-1000/default','4242 watching 5 agents: dialog, error, gave-up, paused, waiting New agent panes are picked up as they appear.');
INSERT INTO "notes" VALUES('telegram answers 123456789 4242','{"5": []}');
INSERT INTO "notes" VALUES('telegram updates 123456789','{"offset": 1001, "taken_at": 1798908664.812046, "unanswered": []}');
CREATE TABLE problems (socket TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (socket, name));
INSERT INTO "problems" VALUES('/tmp/tmux-1000/default','alerts telegram','{"code":"problem.destination","params":{"name":"telegram","error":"Cannot reach Telegram (Internal Server Error); check the network and any proxy"}}');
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
INSERT INTO "prompts" VALUES(1,183491084267154,'then write the tests','cli',1798908666.492,0.0,0,NULL,'queued','',0);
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
INSERT INTO "requests" VALUES(1,5415363301400,'pause',1.79890866520018076891e+09,NULL,1,1,'{"code":"joined","params":{"separator":" ","parts":[{"code":"reply.paused","params":{}},{"code":"reply.own_wait_stays","params":{}},{"code":"next.end_pause","params":{}}]}}','',0);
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
INSERT INTO "usage" VALUES('claude','/home/user/.claude','other',100.0,1798915865.0,'limit',1.79890866560226082805e+09);
CREATE TABLE usage_told (subject TEXT NOT NULL, resets_at REAL NOT NULL, level INTEGER NOT NULL);
CREATE TABLE watchers (
    socket TEXT PRIMARY KEY,
    pid INTEGER,
    version TEXT NOT NULL,
    swept_at REAL NOT NULL,
    overdue_after REAL NOT NULL
);
INSERT INTO "watchers" VALUES('/tmp/tmux-1000/default',5011269,'0.2.0.dev0',1.79890865652749204635e+09,75.4);
CREATE INDEX prompts_by_status ON prompts (status);
CREATE INDEX events_by_time ON events (at);
CREATE INDEX job_runs_by_status ON job_runs (status);
CREATE INDEX job_runs_by_job ON job_runs (job);
CREATE INDEX events_by_kind ON events (kind, agent_id, at);
CREATE INDEX cards_by_board ON cards (board, state);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('requests',1);
INSERT INTO "sqlite_sequence" VALUES('prompts',1);
INSERT INTO "sqlite_sequence" VALUES('job_runs',1);
INSERT INTO "sqlite_sequence" VALUES('drop_box',1);
INSERT INTO "sqlite_sequence" VALUES('boards',1);
INSERT INTO "sqlite_sequence" VALUES('cards',1);
COMMIT;
PRAGMA user_version = 4;
