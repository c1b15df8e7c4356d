"""Made by protos/generate.py. Do not edit."""
