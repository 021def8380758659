"""What Andes is compared with. Each server reads its database's DSN from BASELINE_DSN."""
