"""A position as a picture."""

import re

CROWN = '<path d="M3.4 6.8l-.4-3 1.3 1.2.9-1.8.9 1.8 1.3-1.2-.4 3z" fill="#d9a520"/>'
COLOURS = {"B": "#26221f", "W": "#fbf7ec"}


def svg(fen: str, last_move: str) -> str:
    """Black's home is at the top, as in published diagrams."""
    pieces = {}
    for side in fen.split(":")[1:3]:
        for king, square in re.findall(r"(K?)(\d+)", side):
            disc = f'<circle cx="5.2" cy="5.3" r="3.6" fill="{COLOURS[side[0]]}" stroke="#000" stroke-width=".3"/>'
            pieces[int(square)] = disc + (CROWN if king else "")
    visited = [int(square) for square in re.findall(r"\d+", last_move)]
    cells = []
    for square in range(1, 33):
        row, place = divmod(square - 1, 4)
        cells.append(
            f'<g transform="translate({20 * place + 10 - 10 * (row % 2)} {10 * row})">'
            f'<rect width="10" height="10" fill="{"#a9ad4e" if square in visited else "#5f8560"}"/>'
            f'<text x=".3" y="1.9" font-size="1.9" fill="#fff">{square}</text>{pieces.get(square, "")}</g>'
        )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 80" width="360" height="360">'
        f'<rect width="80" height="80" fill="#eee3c8"/>{"".join(cells)}</svg>'
    )
