-- Times are seconds since 1970. Flags are 0 or 1. A `doc` is JSON.

CREATE TABLE config (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE kits (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    key_1 TEXT NOT NULL,
    key_2 TEXT NOT NULL,
    url TEXT NOT NULL,
    dated BIGINT NOT NULL, -- when it got that address
    created_at DOUBLE PRECISION NOT NULL,
    used_at DOUBLE PRECISION,
    revoked_at DOUBLE PRECISION
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    created_at DOUBLE PRECISION NOT NULL,
    used_at DOUBLE PRECISION,
    revoked_at DOUBLE PRECISION
);

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    search_name TEXT NOT NULL,
    login TEXT NOT NULL,
    visitor INTEGER NOT NULL,
    banned INTEGER NOT NULL,
    unlisted INTEGER NOT NULL,
    table_code TEXT, -- the table that their HUD or browser shows
    version BIGINT NOT NULL,
    created_at DOUBLE PRECISION NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX players_by_name ON players (search_name, id);

CREATE TABLE presence (
    id TEXT PRIMARY KEY, -- a HUD's wearer, or a die's own key
    role TEXT NOT NULL,
    kit TEXT NOT NULL,
    owner TEXT NOT NULL,
    region TEXT NOT NULL,
    x DOUBLE PRECISION NOT NULL,
    y DOUBLE PRECISION NOT NULL,
    z DOUBLE PRECISION NOT NULL,
    script_version INTEGER NOT NULL,
    memory INTEGER NOT NULL,
    keys_readable INTEGER NOT NULL,
    seen_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX presence_by_region ON presence (region);

CREATE TABLE tables (
    code TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    region TEXT,
    version BIGINT NOT NULL,
    due_at DOUBLE PRECISION,
    created_at DOUBLE PRECISION NOT NULL,
    active_at DOUBLE PRECISION NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX tables_by_due ON tables (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX tables_by_region ON tables (region) WHERE region IS NOT NULL;
CREATE INDEX tables_by_status ON tables (status, created_at, code);

CREATE TABLE matches (
    id TEXT PRIMARY KEY, -- the table's code and the match's number there
    table_code TEXT NOT NULL,
    number INTEGER NOT NULL,
    game TEXT NOT NULL,
    head TEXT NOT NULL, -- JSON: the record without its moves and seed
    bots TEXT NOT NULL, -- JSON: names by id
    seed TEXT NOT NULL,
    link_key TEXT, -- set while its table is private
    status TEXT NOT NULL, -- playing, ended or abandoned
    ranked INTEGER NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    ended_at DOUBLE PRECISION
);
CREATE INDEX matches_by_table ON matches (table_code, number);
CREATE INDEX matches_by_start ON matches (started_at, id);

CREATE TABLE moves (
    match_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    entry TEXT NOT NULL, -- JSON, as in the record
    PRIMARY KEY (match_id, number)
);

-- A row for each person in each match, from its start.
CREATE TABLE results (
    player TEXT NOT NULL,
    match_id TEXT NOT NULL,
    game TEXT NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    ranked INTEGER NOT NULL,
    won INTEGER, -- NULL unless it was played to its end
    PRIMARY KEY (match_id, player)
);
CREATE INDEX results_by_player ON results (player, started_at, match_id);

-- Running totals of ranked matches, so that no leaderboard has to count them.
CREATE TABLE standings (
    board TEXT NOT NULL, -- a game and a period, or a venue
    player TEXT NOT NULL,
    wins INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    PRIMARY KEY (board, player)
);
CREATE INDEX standings_by_rank ON standings (board, wins DESC, matches, player);
CREATE INDEX standings_by_player ON standings (player);

CREATE TABLE days (
    day TEXT NOT NULL,
    measure TEXT NOT NULL, -- "players", or a game for its matches
    total INTEGER NOT NULL,
    PRIMARY KEY (day, measure)
);

CREATE TABLE receipts (
    request TEXT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL,
    status INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX receipts_by_time ON receipts (at);

CREATE TABLE rates (name TEXT PRIMARY KEY, clear_at DOUBLE PRECISION NOT NULL);

-- Why scripts were last turned away, for the host's set-up guide.
CREATE TABLE refusals (reason TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL);
