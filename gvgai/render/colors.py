"""The palette that all tiles share, and the shades of a tile's own material."""

RGB = tuple[int, int, int]


def rgb(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue


def mix(first: RGB, second: RGB, share: float) -> RGB:
    """`first`, moved by `share` of the way to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


# The letters of the art. A capital is the darker form of its letter.
PALETTE = {
    "k": rgb("#191527"),  # ink: outlines and eyes
    "d": rgb("#43465c"),
    "g": rgb("#7f869e"),
    "e": rgb("#bcc4d6"),
    "w": rgb("#f7f7fb"),
    "s": rgb("#f7c9a0"),  # skin
    "t": rgb("#d99a73"),
    "n": rgb("#dcb074"),
    "b": rgb("#96603a"),
    "B": rgb("#63402e"),
    "r": rgb("#e5484d"),
    "R": rgb("#a12f43"),
    "o": rgb("#f58f34"),
    "y": rgb("#ffdc55"),
    "Y": rgb("#cf9a2c"),
    "l": rgb("#74cf57"),
    "L": rgb("#35853f"),
    "c": rgb("#8de6f5"),
    "u": rgb("#4a8fe0"),
    "U": rgb("#2b3d78"),
    "v": rgb("#8462b8"),
    "p": rgb("#f59bb4"),
}
INK, WHITE = PALETTE["k"], PALETTE["w"]

# VGDL's colours are the raw corners of the RGB cube; these are their counterparts in our palette.
# They are listed so that neighbours contrast, since this is also the order in which look-alikes get them.
PAINTS = {
    "RED": rgb("#dc4046"),
    "BLUE": rgb("#3f72dc"),
    "GREEN": rgb("#48b84f"),
    "YELLOW": rgb("#f7e04a"),
    "PURPLE": rgb("#9b5fe0"),
    "ORANGE": rgb("#f28c30"),
    "CYAN": rgb("#3fd0c9"),
    "PINK": rgb("#f592c0"),
    "WHITE": rgb("#eceef5"),
    "BROWN": rgb("#96694a"),
    "LIGHTBLUE": rgb("#78bdf5"),
    "LIGHTGREEN": rgb("#9be868"),
    "GRAY": rgb("#80869a"),
    "DARKGREEN": rgb("#2c7342"),
    "DARKBLUE": rgb("#303f8c"),
    "LIGHTRED": rgb("#fa7a70"),
    "GOLD": rgb("#f2bd2e"),
    "LIGHTORANGE": rgb("#f7c07a"),
    "LIGHTYELLOW": rgb("#faf0a0"),
    "LIGHTGRAY": rgb("#c3c8d6"),
    "DARKGRAY": rgb("#4b4f63"),
    "BLACK": rgb("#2e2e3e"),
}


def shades(color: RGB, contrast: float) -> dict[str, RGB]:
    """The digits of the art, from 1 (deep shadow) through 3 (the colour itself) to 5 (a gleam)."""
    shadow, light = rgb("#1c1440"), rgb("#fffbe0")  # cool shadows and warm light look less flat than grey
    return {
        "1": mix(color, shadow, 0.58 * contrast),
        "2": mix(color, shadow, 0.30 * contrast),
        "3": color,
        "4": mix(color, light, 0.30 * contrast),
        "5": mix(color, light, 0.70 * contrast),
    }


def difference(first: RGB, second: RGB) -> float:
    """How unlike two colours look, from 0 to about 255."""
    return sum(w * (a - b) ** 2 for w, a, b in zip((0.3, 0.5, 0.2), first, second, strict=True)) ** 0.5
