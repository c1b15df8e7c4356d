"""The Prometheus metrics. Most exist only in a running server, so they are read from the source."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import cardhall
from cardhall.server.listeners import metrics_listener
from cardhall_tournament.contest.web import metrics as contest_metrics
from cardhall_tournament.report.formats import metrics as league_metrics
from reference.markdown import Page, prose, table
from reference.sources import doc, modules, source


def page() -> Page:
    yield "# Metrics"
    yield "This page has every Prometheus metric, with its help text."
    for heading, about, home in (
        ("Service", metrics_listener, cardhall),
        ("League", league_metrics, league_metrics),
        ("Contest", contest_metrics, contest_metrics),
    ):
        rows = sorted(row for module in modules(source(home)) for row in _metrics(module))
        yield from (f"## {heading}", prose(doc(about)), table(("Metric", "Type", "Labels", "Meaning"), rows))


def _metrics(module: Any) -> Iterator[tuple[str, str, str, str]]:
    """Each call such as Counter("cardhall_name", "Its help.", ["label"]) in it."""
    if "prometheus_client" not in module.source:
        return
    for call in ast.walk(ast.parse(module.source)):
        if not isinstance(call, ast.Call) or len(call.args) < 2:
            continue
        if found := re.fullmatch("(Counter|Gauge|Histogram)(MetricFamily)?", ast.unparse(call.func)):
            name, about = map(ast.literal_eval, call.args[:2])
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            labels = [
                label for each in given if isinstance(each, ast.List) for label in ast.literal_eval(each)
            ]
            name += "_total" * (found[1] == "Counter")
            yield f"`{name}`", found[1].lower(), ", ".join(f"`{label}`" for label in labels), about
