"""What one sprite adds to the key of a position."""

from gvgai.engine.chance import mix
from gvgai.engine.jit import inlined
from gvgai.engine.layout import Kind, Sprite
from gvgai.engine.primitives import bits_of


@inlined
def digest_of(sprite: Sprite, kind: Kind) -> int:
    """A hash of what bears on its future. Its id does not, nor the facing of a crate that was pushed."""
    wait = max(0, kind.cooldown - 1 - sprite.lastmove)
    digest = mix(sprite.type + (sprite.disabled << 16) + (wait << 20), (sprite.x << 32) + sprite.y << 1)
    digest += sprite.health_points * 0x9E3779B1 + sprite.age * 0x85EBCA6B + sprite.start * 0xC2B2AE35
    digest += sprite.time_to_live * 0x27D4EB2F + (0 if kind.has_quarry else sprite.stype) * 0x165667B1
    if sprite.is_oriented or kind.is_continuous:
        # Adding 0.0 makes the two zeros one.
        digest = mix(mix(digest, bits_of(sprite.orientation_x + 0.0)), bits_of(sprite.orientation_y + 0.0))
        digest = mix(digest, bits_of(sprite.rotation + 0.0))
    return mix(digest, bits_of(sprite.speed + 0.0))
