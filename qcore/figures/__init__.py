"""Pictures, charts and reports.

Figures are plain dicts in Plotly's form: building `go.Figure`s costs more than a step. Pages and saved files show
pictures as SVG. Plotly draws only charts, reports and `notebook.heatmaps`.
"""
