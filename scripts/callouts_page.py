"""Writes docs/callouts.md from the locale's examples: `python -m scripts.callouts_page`."""

from pathlib import Path

from narrator.dialogue.language.understanding import MAX_CHARACTERS, MAX_WORDS
from narrator.locales import load

PAGE = Path(__file__).parent.parent / "docs" / "callouts.md"


def render() -> str:
    page = load("callouts_help")["page"]
    lines = [f"<!-- Made by scripts/{Path(__file__).name} -->", f"# {page['title']}", "", page["intro"], ""]
    for heading, rows in page["sections"].items():
        lines += [f"## {heading}", "", f"| {' | '.join(page['columns'])} |", "|---|---|"]
        for row in rows:
            note = f" ({page['typed']})" if row.get("typed") else ""
            lines.append(f"| {row['to']}{note} | {' · '.join(row['say'])} |")
        lines.append("")
    return "\n".join([*lines, page["outro"].format(characters=MAX_CHARACTERS, words=MAX_WORDS), ""])


if __name__ == "__main__":
    PAGE.write_text(render(), "utf-8")
