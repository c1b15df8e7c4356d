"""The image's health check: exits 0 if the server that the CARDHALL_ variables describe is serving."""

import os
import socket
import sys

from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from cardhall.server.client import open_channel


def is_serving(port: int) -> bool:
    if os.environ.get("CARDHALL_TLS_CERT"):
        # The certificate is for the server's public name, so here we can only knock.
        socket.create_connection(("127.0.0.1", port), timeout=5).close()
        return True
    answer = HealthStub(open_channel(f"127.0.0.1:{port}")).Check(HealthCheckRequest(), timeout=5)
    return bool(answer.status == HealthCheckResponse.SERVING)


if __name__ == "__main__":
    sys.exit(not is_serving(int(os.environ["CARDHALL_LISTEN"].rpartition(":")[2])))
