"""Figures as Markdown."""

MISSED = "**missed**"


def section(title, explanation, columns, rows):
    lines = [columns, ["---", *["--:"] * (len(columns) - 1)], *rows]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"### {title}\n\n{explanation}\n\n{table}"


def duration(seconds):
    milliseconds = seconds * 1000
    if seconds >= 1:
        return f"{seconds:.3g} s"
    return f"{milliseconds:,.0f} ms" if milliseconds >= 100 else f"{milliseconds:.3g} ms"


def size(amount):
    if amount >= 999_500_000:
        return f"{amount / 1e9:.3g} GB"
    return f"{amount / 1e6:.3g} MB" if amount >= 999_500 else f"{amount / 1e3:.3g} KB"


def ratio(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def judged(value, target, show=ratio):
    """A figure, with how it stands to the most that it may be. A target of None is no target."""
    if target is None:
        return show(value)
    return f"{show(value)} (≤ {show(target)}: {'met' if value <= target else MISSED})"
