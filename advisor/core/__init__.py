"""The method. Nothing in this package touches Django, Plotly, a clock, a file or the network."""
