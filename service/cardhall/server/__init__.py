"""The engine as a service. It may import `engine`, `serialization`, `tables`, `web` and the stubs in `v1`."""
