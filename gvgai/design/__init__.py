"""The workshop: checking, playtesting and explaining a game, and generating its levels."""
