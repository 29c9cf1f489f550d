"""The page's address as a QR code."""

import io

import segno


def text(address: str) -> str:
    """Two rows of the code to a line, drawn for light characters on a dark screen."""
    drawn = io.StringIO()
    segno.make_qr(address, error="l").terminal(drawn, border=2, compact=True)
    return drawn.getvalue().rstrip("\n")


def picture(address: str) -> str:
    return segno.make_qr(address).svg_data_uri(scale=8, light="white")
