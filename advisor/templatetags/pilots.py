"""A result's pilot on a page. These take only the result, so that a record shows what it stored."""

from django import template

from advisor.charts.pilots import further_cases_chart, pilot_charts
from advisor.core.report.reading import shown_name
from advisor.core.report.unsure_answers import evidence_on
from advisor.records.evidence import LIKENESS, evidence_tables, pilot_title

register = template.Library()
register.filter("further_cases_chart", further_cases_chart)
register.filter("pilot_charts", pilot_charts)
register.filter("evidence_tables", lambda result: evidence_tables(result["pilot"], result))
register.filter("pilot_title", pilot_title)
register.filter("shown_name", lambda name, result: shown_name(result, name))
register.filter("absolute", lambda amount: abs(amount))
register.filter("evidence_on", evidence_on)
register.filter("names", lambda options: [option["name"] for option in options])
register.simple_tag(lambda: LIKENESS, name="likeness")
