-- What admins did. People appear only by id, and only in `player`, so that an erasure has one column to change.
CREATE TABLE audit (
    number BIGINT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL,
    table_code TEXT,
    player TEXT
);
CREATE INDEX audit_by_player ON audit (player, number);

CREATE INDEX kits_by_age ON kits (created_at, id);
CREATE INDEX tokens_by_age ON tokens (created_at, id);
CREATE INDEX presence_by_role ON presence (role, seen_at);

-- A sheet begins {"name":" and the two databases share no JSON function, so the name is found by its place.
CREATE INDEX characters_by_name ON characters (LOWER(SUBSTR(sheet, 10, 80)), id);
