"""The screens as static files. Python runs in the visitor's browser, in a worker, under Pyodide."""
