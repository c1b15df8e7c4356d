"""For `make play`: waits until the server at this address answers, and opens its page in the browser."""

import sys
import time
import webbrowser
from http.client import HTTPConnection
from urllib.parse import urlsplit


def answers(url: str) -> bool:
    connection = HTTPConnection(urlsplit(url).netloc, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


# A server may listen on all addresses at once, but a browser needs one of them.
url = sys.argv[1].replace("//0.0.0.0:", "//127.0.0.1:")
deadline = time.monotonic() + 30
while not answers(url):
    if time.monotonic() > deadline:
        sys.exit(f"Nothing answers at {url}")
    time.sleep(0.2)
print(f"Play at {url} and press Ctrl-C here to stop.", flush=True)
webbrowser.open(url)
