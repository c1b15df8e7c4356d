"""Writes docs/reference from the help texts, docstrings and proto comments. It is no part of the package.

The words belong in the code, where users see them too. A string under a field or a constant documents it, and
a list whose items read "- `name`: text" becomes a table. What is listed and has no words is an error.
"""
