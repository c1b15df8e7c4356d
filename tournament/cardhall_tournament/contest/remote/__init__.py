"""Remote bots: the relay in the contest's server, and `cardhall connect`, which dials out to it."""
