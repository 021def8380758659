"""The staff's pages. They hold no rules and no data: each calls the API with the signed-in person's token."""
