"""The adapter for the order management system."""
