"""A bot for `sit` and `play`. It adds what it is sent to the file HEARD, and makes the fault FAULT.

With GATE, it waits after its first move until that file exists.
"""

import json
import os
import sys
import time

fault, gate, acts = os.environ.get("FAULT"), os.environ.get("GATE"), 0
for line in sys.stdin:
    with open(os.environ.get("HEARD", os.devnull), "a") as heard:
        heard.write(line)
    message = json.loads(line)
    reply = {"id": message.get("id")}
    if fault == "start" or (fault == "crash" and acts):
        raise ValueError("a slip")
    if message["type"] == "act":
        while gate and acts and not os.path.exists(gate):
            time.sleep(0.02)
        acts += 1
        move = "play 2C" if fault == "illegal" else message["legal"][-1]
        reply |= {"move": move, "note": f"<i>secret</i> {move}"}
    if "id" in message:
        print(json.dumps(reply), flush=True)
