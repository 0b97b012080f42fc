-- One-time links and the browser sessions that they become. Only a secret's digest is kept.
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY,
    stage TEXT NOT NULL, -- link or session
    kind TEXT NOT NULL, -- admin or player
    player TEXT,
    kit TEXT, -- that a player's link came through
    expires_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
CREATE INDEX sessions_by_player ON sessions (player);

-- The chance to win that each person had at the start of a ranked match, worked out after it has ended.
CREATE TABLE expectations (
    player TEXT NOT NULL,
    match_id TEXT NOT NULL,
    chance DOUBLE PRECISION, -- NULL in a game that has no such odds
    PRIMARY KEY (player, match_id)
);
