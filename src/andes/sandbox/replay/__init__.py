"""`andes replay`: rehearses an export of order lines on a sandbox."""
