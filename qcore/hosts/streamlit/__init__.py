"""The screens as a Streamlit app."""
