#!/usr/bin/env python3
"""Prints the figures of "compare.py --json", read from standard input, as Markdown.

Each cell has the ratios of Fermata and then of each other command to the baseline.
"""

import argparse
import json
import sys
from html import escape
from pathlib import Path

from compare import Summary

HEADINGS = {"allocs": "Allocations", "peak": "Peak heap", "stack": "Stack",
            "instructions": "Instructions", "time": "Wall time", "text": "Code"}


def table(title: str, summary: Summary) -> str:
    metrics = [metric for metric in HEADINGS if metric in summary["ratios"]]
    configs = [name for name in summary["ratios"][metrics[0]] if name != summary["baseline"]]

    def row(name: str, ratios: list[list[float | None]]) -> str:
        cells = [" / ".join(f"**{ratio:.2f}**" if n == 0 else f"{ratio:.2f}"
                            for n, ratio in enumerate(cell) if ratio is not None)
                 for cell in ratios]
        return "| " + " | ".join([name, *cells]) + " |"

    lines = ["| " + " | ".join([title.capitalize(), *(HEADINGS[m] for m in metrics)]) + " |",
             "|---" * (len(metrics) + 1) + "|"]
    for workload in summary["ratios"][metrics[0]][configs[0]]:
        lines.append(row(f"`{workload}`", [[summary["ratios"][m][c].get(workload) for c in configs]
                                           for m in metrics]))
    lines.append(row("Geomean", [[summary["geomean"][m][c] for c in configs] for m in metrics]))
    return f"Cells: {' / '.join(configs)}\n\n" + "\n".join(lines) + "\n"


def chart(summary: Summary) -> str:
    """One bar for each workload: Fermata's instructions, where the baseline's are 1."""
    ratios = sorted(summary["ratios"]["instructions"]["fermata"].items(), key=lambda r: r[1])
    left, full, step, top = 130, 420, 22, 44
    height = top + step * len(ratios) + 10
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + full + 60}" '
             f'height="{height}" font-family="sans-serif" font-size="13">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="{left}" y="24" font-weight="bold">Instructions run with Fermata '
             '(grey: stock clang -O2)</text>']
    for n, (workload, ratio) in enumerate(ratios):
        y = top + step * n
        parts += [f'<text x="{left - 8}" y="{y + 12}" text-anchor="end">{escape(workload)}</text>',
                  f'<rect x="{left}" y="{y}" width="{full}" height="16" fill="#e3e3e3"/>',
                  f'<rect x="{left}" y="{y}" width="{full * ratio:.0f}" height="16" '
                  'fill="#2f6fb3"/>',
                  f'<text x="{left + full * ratio + 6:.0f}" y="{y + 12}">{ratio:.2f}</text>']
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the first folder")
    options = parser.parse_args()
    summaries: dict[str, Summary] = json.load(sys.stdin)
    for title, summary in summaries.items():
        print(table(title, summary))
    if options.chart:
        options.chart.write_text(chart(next(iter(summaries.values()))))


if __name__ == "__main__":
    main()
