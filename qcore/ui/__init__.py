"""The app's building blocks. Nothing else in the package imports Streamlit."""
