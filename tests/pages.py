"""Read a page and send its forms as a browser without scripts would."""

import html
import re
from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, client, response):
        super().__init__()
        assert response.status_code in (200, 400), response
        self.client, self.url = client, response.request["PATH_INFO"]
        self.url += f"?{query}" if (query := response.request.get("QUERY_STRING")) else ""
        self.html = response.content.decode()
        self.forms, self.links, self.open_field = [], [], None
        self.feed(self.html)

    @classmethod
    def at(cls, client, url):
        return cls(client, client.get(url, follow=True))

    @property
    def text(self):
        visible = re.sub(r"<script.*?</script>|<[^>]+>", " ", self.html, flags=re.DOTALL)
        return " ".join(html.unescape(visible).split()).replace(" .", ".")

    def handle_starttag(self, tag, attributes):
        given = {key: value or "" for key, value in attributes}
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "form":
            self.forms.append({"action": given.get("action") or self.url, "fields": {}, "names": set()})
        elif "name" in given and tag in ("input", "select", "textarea", "button") and self.forms:
            form, name = self.forms[-1], given["name"]
            form["names"].add(name)
            self.open_field = name if tag in ("select", "textarea") else None
            if tag == "textarea":
                form["fields"][name] = ""
            elif (
                tag == "input"
                and given.get("type") != "file"
                and (given.get("type") != "checkbox" or "checked" in given)
            ):
                form["fields"][name] = given.get("value", "on" if given.get("type") == "checkbox" else "")
        elif (
            tag == "option"
            and self.open_field
            and ("selected" in given or self.open_field not in self.forms[-1]["fields"])
        ):
            self.forms[-1]["fields"][self.open_field] = given.get("value", "")

    def handle_data(self, data):
        if self.open_field and self.lasttag == "textarea":
            self.forms[-1]["fields"][self.open_field] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.open_field = None if tag in ("select", "textarea") else self.open_field

    def name(self, key):
        """A field's full name, from its last part."""
        names = [name for form in self.forms for name in (*form["fields"], *sorted(form["names"]))]
        exact = key in names or key in ("keep_mine", "take_theirs", "confirm")
        return key if exact else next(name for name in names if re.fullmatch(rf"\w+-{key}", name))

    def filled(self, **changes):
        changes = {self.name(key): value for key, value in changes.items()}
        form = next(form for form in self.forms if next(iter(changes)) in form["names"])
        return form["action"], form["fields"] | changes

    def value(self, key):
        return next(f["fields"][self.name(key)] for f in self.forms if self.name(key) in f["fields"])

    def send(self, **changes):
        return Page(self.client, self.client.post(*self.filled(**changes), follow=True))

    def type(self, **changes):
        """As htmx sends a keystroke."""
        action, values = self.filled(**changes)
        values.pop("once", None)
        return self.client.post(action, values, headers={"HX-Request": "true"})

    def follow(self, pattern):
        return Page.at(self.client, next(link for link in self.links if re.search(pattern, link)))
