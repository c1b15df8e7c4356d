"""A page in one file: its styles and its script are inlined."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from urllib.parse import quote

_WEB = "cardhall.web"
_ICON = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><rect width='16' height='16' rx='3' "
    "fill='#17604a'/><path d='M8 2l4.5 6L8 14 3.5 8z' fill='#fff'/></svg>"
)


def read(package: str, *names: str) -> str:
    return "\n".join(files(package).joinpath(name).read_text(encoding="utf-8") for name in names)


def document(title: str, body: str, *, style: str, script: str, connect: str = "'none'") -> str:
    """`body` is HTML. `script` is a bundle, and `style` comes after the styles of the card table.

    `connect` is where the page's scripts and forms may send anything.
    """
    # Should somebody's text ever get through as markup, the browser will neither run it nor fetch for it.
    policy = (
        f"default-src 'none'; script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'; "
        f"style-src 'unsafe-inline'; img-src data:; connect-src {connect}; base-uri 'none'; "
        f"form-action {connect}"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:image/svg+xml,{quote(_ICON)}">
<style>{read(_WEB, "base/theme.css", "felt/felt.css")}{style}</style>
</head>
<body>
{body}
<script type="module">{script}</script>
</body>
</html>
"""
