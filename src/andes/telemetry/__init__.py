"""Logs, and the ids that tie one request's work together."""
