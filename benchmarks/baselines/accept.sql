-- For pgbench: the writes that accepting a 2-line order cannot do without. Stock is locked in SKU order.
\set first random(0, :skus - 2)
\set second random(:first + 1, :skus - 1)
BEGIN;
INSERT INTO idempotency_keys (partner_id, key) VALUES ('shop', gen_random_uuid());
UPDATE stock SET reserved = reserved + 1
    WHERE sku = 'S' || lpad(:first::text, 7, '0') AND store_id = 'BOG-01' AND on_hand - reserved >= 1;
UPDATE stock SET reserved = reserved + 1
    WHERE sku = 'S' || lpad(:second::text, 7, '0') AND store_id = 'BOG-01' AND on_hand - reserved >= 1;
INSERT INTO reservations
    VALUES (gen_random_uuid(), '[{"sku": "S1", "quantity": 1}, {"sku": "S2", "quantity": 1}]', now() + '15 min');
INSERT INTO orders VALUES (gen_random_uuid(), 'PENDING_PAYMENT', '{"total": "200.00", "currency": "COP"}');
INSERT INTO outbox (topic, payload) VALUES ('orders', '{"type": "OrderAccepted", "total": "200.00"}');
COMMIT;
