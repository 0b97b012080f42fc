CREATE TABLE story_groups (
    id TEXT PRIMARY KEY, -- also the code to join it with
    kind TEXT NOT NULL, -- of its sheets
    name TEXT NOT NULL,
    food INTEGER NOT NULL,
    quest INTEGER NOT NULL,
    spirit_level INTEGER,
    created_at DOUBLE PRECISION NOT NULL
);

CREATE TABLE group_members (
    group_id TEXT NOT NULL,
    player TEXT NOT NULL,
    role TEXT NOT NULL, -- founder, storyteller, member, invited or removed
    since DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (group_id, player)
);
CREATE INDEX group_members_by_player ON group_members (player);

-- It names people and characters only by id, so that a name can change or be erased.
CREATE TABLE group_log (
    group_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT, -- NULL for the admin
    player TEXT, -- whom it was done to
    character_id TEXT,
    facts TEXT NOT NULL, -- JSON
    PRIMARY KEY (group_id, number)
);
CREATE INDEX group_log_by_actor ON group_log (actor);
CREATE INDEX group_log_by_player ON group_log (player);
