"""Descriptions to tables, and the compiled tick that runs them. See docs/engine.md."""
