"""The least that a Streamlit page can do on a key press: count it."""

import streamlit as st


@st.fragment
def counter() -> None:
    if st.button("Step", shortcut="Right"):
        st.session_state.presses += 1
    st.text(st.session_state.presses)


st.session_state.setdefault("presses", 0)
counter()
