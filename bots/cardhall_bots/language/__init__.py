"""A language model as a bot. Only `provider` loads the package openai, and only such a bot loads that."""
