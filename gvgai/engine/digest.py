"""What one sprite adds to the key of a position."""

from gvgai.engine.chance import mix
from gvgai.engine.jit import inlined
from gvgai.engine.layout import ABSENT, Kind, Sprite
from gvgai.engine.physics import is_drifting
from gvgai.engine.primitives import bits_of


@inlined
def digest_of(sprite: Sprite, kind: Kind, tick: int) -> int:
    """A hash of what bears on its future. Its id does not, nor the facing of a crate that was pushed."""
    flags = sprite.disabled | sprite.on_ground << 1 | sprite.in_water << 2
    flags |= (sprite.is_first_tick and is_drifting(sprite, kind)) << 3
    wait = max(0, kind.cooldown - 1 - sprite.lastmove)
    # Ticks that a class remembers count by their distance from now.
    age, start = sprite.age, sprite.start
    if kind.has_phase:
        start = (tick + (tick if start == ABSENT else start)) % kind.cooldown
    elif kind.pause:
        age = min(kind.pause, tick - sprite.last_block_time)
    digest = mix(mix(sprite.type | flags << 16 | wait << 20, 0), (sprite.x << 32) + sprite.y)
    digest += sprite.health_points * 0x9E3779B1 + age * 0x85EBCA6B + start * 0xC2B2AE35
    digest += sprite.time_to_live * 0x27D4EB2F + (0 if kind.has_quarry else sprite.stype) * 0x165667B1
    if sprite.is_oriented or kind.is_continuous:
        # Adding 0.0 makes the two zeros one.
        digest = mix(mix(digest, bits_of(sprite.orientation_x + 0.0)), bits_of(sprite.orientation_y + 0.0))
        digest = mix(digest, bits_of(sprite.rotation + 0.0))
    return mix(digest, bits_of(sprite.speed + 0.0))
