"""The app's screens: from a visitor's state and events to HTML and figures. See docs/screens.md."""
