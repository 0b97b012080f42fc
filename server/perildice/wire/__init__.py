"""The scripts' signed protocol. They cannot be recalled, so read docs/protocol.md before any change."""
