CREATE TABLE characters (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    owner TEXT, -- NULL for a group's non-player character
    group_id TEXT,
    match_id TEXT, -- set while it is in a match
    played_by TEXT, -- in that match
    created_at DOUBLE PRECISION NOT NULL,
    sheet TEXT NOT NULL, -- JSON
    doc TEXT NOT NULL
);
CREATE INDEX characters_by_owner ON characters (owner) WHERE owner IS NOT NULL;
CREATE INDEX characters_by_group ON characters (group_id) WHERE group_id IS NOT NULL;
CREATE INDEX characters_by_match ON characters (match_id) WHERE match_id IS NOT NULL;

-- The character that a player plays, for each kind of sheet.
CREATE TABLE character_choices (
    player TEXT NOT NULL,
    kind TEXT NOT NULL,
    character_id TEXT NOT NULL,
    PRIMARY KEY (player, kind)
);
CREATE INDEX character_choices_by_character ON character_choices (character_id);
