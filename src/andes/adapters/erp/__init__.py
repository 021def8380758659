"""The adapter for an ERP on PostgreSQL: products and prices, by change data capture."""
