"""Results to Plotly figures, as plain dicts. A colour is a CSS variable, which the page resolves for its theme."""
