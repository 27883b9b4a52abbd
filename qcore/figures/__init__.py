"""Data in, Plotly figures out. Figures are plain dicts: building `go.Figure`s costs more than a step."""
