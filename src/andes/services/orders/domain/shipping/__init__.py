"""What happens to a confirmed order's units: parcels, pickups, short picks and returned goods."""
