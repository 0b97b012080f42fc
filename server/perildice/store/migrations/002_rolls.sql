-- Rolls that belong to no match. Each has a seed of its own.
CREATE TABLE rolls (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    number BIGINT NOT NULL, -- counts the player's rolls
    at DOUBLE PRECISION NOT NULL,
    secrecy TEXT NOT NULL, -- open, secret or revealed
    seed TEXT NOT NULL,
    nonce TEXT NOT NULL,
    doc TEXT NOT NULL -- the formula, faces, total and comment
);
CREATE UNIQUE INDEX rolls_by_player ON rolls (player, number);
