"""Everything in one process, with simulators for the retailer's systems."""
