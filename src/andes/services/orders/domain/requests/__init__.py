"""What flows may ask about an order, and do to it, for a return or a cancellation."""
