"""How money goes back to the customer, and what is still owed in either direction."""
