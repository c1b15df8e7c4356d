"""The scripts and styles that draw a game in a browser. It may import `engine`."""
