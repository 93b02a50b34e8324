"""The pictures on the cards. Each colour of flower has a shape of its own."""

import math

_FLOWERS = {
    "red": ("#dc2f36", 5, "M0 0Q-8-5 0-12Q8-5 0 0"),
    "blue": ("#2f74e0", 4, "M0 0C-14-15 14-15 0 0"),
    "purple": ("#9148d6", 3, "M0 0L-8-9L-3-9L0-13L3-9L8-9z"),
    "white": ("#fff", 9, "M0 0C-6-15 6-15 0 0"),
}
_MOST_FLOWERS = 12
_ON_A_CACTUS = {1: [(50, 19)], 2: [(23, 37), (77, 29)], 3: [(23, 37), (50, 19), (77, 29)]}

_DESERT = """<path d="M-99-99h300v300H-99z" fill="#fbe7bd"/>
<path d="M-99 96Q0 74 50 88t150-6v120H-99z" fill="#e8bd7c"/>"""
_ARMS = "M50 94V32M23 48v10q0 13 24 13M77 40v10q0 12-24 12"
_CACTUS = f"""<g fill="none" stroke-linecap="round">
<path d="{_ARMS}" stroke="#1f5130" stroke-width="19"/>
<path d="{_ARMS}" stroke="#4ba556" stroke-width="15"/>
<path d="M47 36v58M53 36v58M23 49v9q0 12 17 13M77 41v9q0 11-17 12" stroke="#a9dd8c"
stroke-width="1.5" stroke-dasharray="3 5"/></g>"""
_COILS = "M18 90q10 5 46 3c22-2 20-16 0-16H42c-20 0-18-20 8-21"
_ANIMALS = {
    "fennec": """<g stroke="#5c3a1c" stroke-width="2" stroke-linejoin="round" fill="#f0b565">
<path d="M36 76Q12 70 13 38q26 6 34 28zM64 76q24-6 23-38q-26 6-34 28z"/>
<path d="M35 69Q21 63 20 47q15 6 20 19zM65 69q14-6 15-22q-15 6-20 19z" fill="#fdc" stroke="none"/>
<path d="M28 80q3-19 22-19t22 19q-10 8-22 19Q38 88 28 80z"/>
<path d="M32 81q12-2 18 12q6-14 18-12L50 97z" fill="#fffaf0" stroke="none"/></g>
<g fill="#2e1d10"><circle cx="41" cy="77" r="3"/><circle cx="59" cy="77" r="3"/>
<circle cx="50" cy="94" r="3.4"/></g>""",
    "snake": f"""<g fill="none" stroke-linecap="round">
<path d="{_COILS}" stroke="#27451c" stroke-width="13"/>
<path d="{_COILS}" stroke="#8bbf3a" stroke-width="9"/>
<path d="{_COILS}" stroke="#3f6b22" stroke-width="4" stroke-dasharray="1 9"/>
<path d="M70 57h9l5-4M79 57l5 4" stroke="#d8232f" stroke-width="2"/></g>
<ellipse cx="59" cy="55" rx="13" ry="9" fill="#8bbf3a" stroke="#27451c" stroke-width="2"/>
<circle cx="61" cy="52" r="3.4" fill="#fff"/><circle cx="62" cy="52" r="1.8"/>""",
}


def back(colour: str, flowers: int) -> str:
    """A cactus in bloom."""
    if flowers not in _ON_A_CACTUS:
        return _svg(_DESERT, _CACTUS, _bed(colour, flowers, 6, 56))
    return _svg(_DESERT, _CACTUS, *[_flower(colour, x, y, 1.3) for x, y in _ON_A_CACTUS[flowers]])


def face(colour: str, flowers: int, animal: str | None) -> str:
    """The flowers that score, above the animal that hid there."""
    paper = '<path d="M-99-99h300v300H-99z" fill="#e3f0d2"/>'
    beast = _ANIMALS.get(animal or "", "")
    return _svg(paper, beast, _bed(colour, flowers, 10, 34 if beast else 88))


def emblem() -> str:
    """A cactus with three kinds of flower."""
    places = zip(_FLOWERS, _ON_A_CACTUS[3], strict=False)
    return _svg(_CACTUS, *[_flower(colour, x, y, 1.3) for colour, (x, y) in places])


def _bed(colour: str, count: int, top: int, height: int) -> str:
    """Flowers in rows, as large as there is room for."""
    if not (count := min(count, _MOST_FLOWERS)):
        return ""
    across = min(count, math.ceil(math.sqrt(count * 80 / height)))
    rows = [min(across, count - at) for at in range(0, count, across)]
    size = min(80 / across, height / len(rows), 56)
    first = top + (height - size * (len(rows) - 1)) / 2
    return "".join(
        _flower(colour, 50 + size * (n - (length - 1) / 2), first + size * row, size / 25)
        for row, length in enumerate(rows)
        for n in range(length)
    )


def _flower(colour: str, x: float, y: float, size: float) -> str:
    fill, count, petal = _FLOWERS.get(colour, _FLOWERS["white"])
    petals = [f'<path d="{petal}" transform="rotate({360 * n // count})"/>' for n in range(count)]
    return (
        f'<g transform="translate({x:.1f} {y:.1f}) scale({size:.2f})" fill="{fill}" '
        f'stroke="#3a2c28" stroke-width=".9">{"".join(petals)}<circle r="3" fill="#ffe9a8"/></g>'
    )


def _svg(*parts: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 118">{"".join(parts)}</svg>'
