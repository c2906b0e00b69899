"""General Video Game AI: VGDL games, a compiled forward model, and ranked competitions."""
