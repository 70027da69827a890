"""Turns the runs of a benchmark into a table and a chart of their medians."""

import statistics
from html import escape

from contenders import CEILING

from kit.api import Json
from kit.cluster import STOCK

Runs = dict[str, list[Json]]  # by scheduler

COLUMNS = {
    "CPU s": ("cpu_s", ".2f"),
    "peak MiB": ("peak_mib", ".0f"),
    "writes/pod": ("writes_per_pod", ".2f"),
    "first pod ms": ("first_pod_ms", ".1f"),
    "at rest": ("idle_cores", ".1%"),
}
PANELS = {
    "Pods bound a second": ("pods_per_s", ".0f"),
    "CPU seconds": ("cpu_s", ".1f"),
    "Peak MiB": ("peak_mib", ".0f"),
}


def median(runs: list[Json], figure: str) -> float:
    return float(statistics.median(run[figure] for run in runs))


def markdown(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)


def share_of_stock(runs: list[Json], stock: list[Json]) -> str:
    shares = (median(runs, figure) / median(stock, figure) for figure in ("cpu_s", "peak_mib"))
    return ", ".join(f"{share:.3f}" for share in shares)


def table(runs: Runs, references: Runs) -> str:
    reference_rates = {name: median(references[name], "pods_per_s") for name in (CEILING, STOCK) if name in references}
    bases = {name: rate for name, rate in reference_rates.items() if rate > 0}
    columns = {title: how for title, how in COLUMNS.items() if any(how[0] in own[0] for own in runs.values())}
    rows = [["scheduler", "pods/s", "range", *(f"to {name}" for name in bases), *columns, "all bound"]]
    for name, own in runs.items():
        rate, rates = median(own, "pods_per_s"), [run["pods_per_s"] for run in own]
        ratios = [f"{rate / base:.2f}" for base in bases.values()]
        spent = [format(median(own, figure), form) if figure in own[0] else "" for figure, form in columns.values()]
        complete = sum(run["bound"] == run["of"] for run in own)
        rows.append([name, f"{rate:.0f}", f"{min(rates)}-{max(rates)}", *ratios, *spent, f"{complete} of {len(own)}"])
    if STOCK in runs:
        shares = [f"CPU, memory to {STOCK}", *(share_of_stock(own, runs[STOCK]) for own in runs.values())]
        rows = [[*row, share] for row, share in zip(rows, shares, strict=True)]
    return markdown(rows)


def chart(runs: Runs) -> str:
    """An SVG with a panel of bars for each figure. The first scheduler stands out."""
    names_width, panel_width, longest_bar, row_height = 120, 220, 160, 28
    width, height = names_width + panel_width * len(PANELS), row_height * (len(runs) + 1) + 16
    parts = [f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>']
    parts += [f'<text x="12" y="{row_height * row + 22}">{escape(name)}</text>' for row, name in enumerate(runs, 1)]
    for panel, (title, (figure, form)) in enumerate(PANELS.items()):
        left = names_width + panel_width * panel
        values = [median(own, figure) for own in runs.values()]
        parts.append(f'<text x="{left}" y="22" font-weight="bold">{title}</text>')
        for row, value in enumerate(values, 1):
            top, length = row_height * row + 8, round(longest_bar * value / (max(values) or 1))
            colour = "#6741d9" if row == 1 else "#adb5bd"
            parts.append(f'<rect x="{left}" y="{top}" width="{length}" height="18" fill="{colour}"/>')
            parts.append(f'<text x="{left + length + 6}" y="{top + 14}">{value:{form}}</text>')
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#212529">'
    return "\n".join([opening, *parts, "</svg>\n"])
