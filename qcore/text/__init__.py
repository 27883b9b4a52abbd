"""Numbers, sheets, files and markup: what goes between people's text and ours."""
