"""How an order's money comes in, in each payment mode."""
