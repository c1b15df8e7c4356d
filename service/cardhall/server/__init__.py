"""The engine as a service: gRPC, and the same calls as JSON over HTTP."""
