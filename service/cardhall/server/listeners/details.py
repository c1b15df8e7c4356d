"""What gRPC and Connect attach to a refusal."""

from google.rpc.error_details_pb2 import ErrorInfo

from cardhall.v1.service_pb2 import Error


def error_info(error: Error) -> ErrorInfo:
    info = ErrorInfo(reason=error.reason, domain="cardhall")
    if error.rule:
        info.metadata["rule"] = error.rule
    if error.HasField("move_index"):
        info.metadata["move_index"] = str(error.move_index)
    return info
