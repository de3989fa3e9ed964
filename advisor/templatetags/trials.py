"""A trial's figures, which are always in US dollars and seconds."""

from django import template

from advisor.core import display

register = template.Library()
register.filter("dollars", display.money)
register.filter("about_dollars", display.about)
register.filter("duration", display.duration)
register.filter("spaced", lambda name: name.replace("_", " "))
