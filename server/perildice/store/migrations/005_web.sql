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

-- The player's chance to win as the match began. It is worked out when their luck is first asked for.
ALTER TABLE results ADD COLUMN chance DOUBLE PRECISION;
