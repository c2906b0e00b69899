"""VGDL text to a checked, immutable description. Nothing here knows how a game plays."""
