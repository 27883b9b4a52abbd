"""Qstep's web app. Start it with `qlearn app` or `streamlit run app.py`."""

from qcore.ui.frame import navigation

navigation().run()
