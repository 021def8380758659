"""The REST handlers of the operations service."""
