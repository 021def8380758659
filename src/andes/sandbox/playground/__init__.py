"""The console's sandbox-only buttons, which act as the partner or the warehouse, or cause failures."""
