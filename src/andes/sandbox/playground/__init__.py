"""The console's buttons that only a sandbox has: they play the partner, the warehouse and bad luck."""
