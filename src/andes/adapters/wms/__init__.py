"""The adapter for a WMS on PostgreSQL: stock, dispatches and deliveries, by polling."""
