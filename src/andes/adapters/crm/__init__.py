"""The adapter for the CRM: segments come in, and purchases go out."""
