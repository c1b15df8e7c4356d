"""A sandboxed Python runs this as it starts. The experts need numpy, which the system may not have."""

import os
import sys

sys.path.append(os.path.join(os.path.dirname(__file__), "last-resort"))
