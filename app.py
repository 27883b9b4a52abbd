"""Qstep's web app. Start it with `qlearn app` or `streamlit run app.py`."""

from qcore.hosts.streamlit.pages import navigation

navigation().run()
