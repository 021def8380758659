"""The ledger entries that follow from an order's state."""
