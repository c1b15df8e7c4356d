"""Logs go to standard error: JSON lines, or for people on a terminal. They never hold a card or a seed."""

import logging
import sys
from traceback import extract_tb

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from cardhall.engine.errors import GameError
from cardhall.server.errors import BUG, RefusedMove, describe
from cardhall.v1.service_pb2 import Error

log = structlog.get_logger()


def failure(method: str, error: Exception) -> Error:
    """What the caller is told of the exception that is being handled. A bug is also logged."""
    if isinstance(error, GameError | RefusedMove):
        return describe(error)
    log.exception("bug", method=method)
    return BUG


def _where_only(logger: WrappedLogger, level: str, event: EventDict) -> EventDict:
    """An exception's message may quote a request, so only its type and its frames are logged."""
    if info := event.pop("exc_info", None):
        kind, _, trace = info if isinstance(info, tuple) else sys.exc_info()
        event["error"] = kind and kind.__name__
        event["frames"] = [f"{frame.filename}:{frame.lineno}" for frame in extract_tb(trace)]
    return event


def configure_logs(level: str) -> None:
    shared: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _where_only,
        structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=shared,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    # The libraries' warnings take the same form.
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *shared]
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
