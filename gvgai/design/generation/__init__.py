"""New levels for any game. `examples` studies the old ones, `layouts` draws terrain in their manner,
`casting` places the pieces, and `generator` searches among such drafts with the forward model."""

from gvgai.design.generation.generator import NewLevel, generate_levels

__all__ = ["NewLevel", "generate_levels"]
