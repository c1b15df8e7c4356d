"""The ports that a server opens. A listener may import the dispatcher, but no worker."""
