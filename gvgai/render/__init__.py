"""Pictures and text of a state."""
