"""Everything in one process, with simulators for the systems behind the layer."""
