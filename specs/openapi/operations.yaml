tags:
  - name: operations
    description: For the retailer's staff. Find an order, see why it waits, and repair it. Every change is audited.
    x-audience: operator
paths:
  /v1/operations/overview:
    get:
      operationId: getOverview
      tags: [operations]
      summary: See how the layer is doing
      description: >-
        All that needs a person, orders by outcome over time, feeds, breakers, backlogs and the latest check. A
        service that does not answer is named in `unavailable`, and the rest is still given.
      security: &staff [oauth: []]
      x-roles: &readers [OPERATOR, SUPPORT, PRIVACY_OFFICER]
      parameters:
        - name: hours
          in: query
          description: How far back `outcomes` goes. It has 60 equal spans, so each lasts this many minutes.
          schema: {type: integer, minimum: 1, maximum: 168, default: 1}
      responses:
        '200':
          description: The overview.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Overview'}
              example:
                at: '2026-11-10T18:04:11Z'
                attention: [{kind: STUCK_ORDERS, severity: BROKEN, count: 1, orders: [], text: 1 order is stuck.}]
                outcomes: [{start: '2026-11-10T18:04:00Z', pending: 2, confirmed: 41, declined: 3, cancelled: 0}]
                stuckOrders: 1
                lateOrders: 0
                feeds: [{service: inventory, feed: wms, asOf: '2026-11-10T18:04:09Z', stale: false}]
                breakers: [{service: oms, system: the OMS, open: true}]
                backlogs: [{service: oms, queue: register jobs, waiting: 12, since: '2026-11-10T18:01:30Z'}]
                deadLetters: 0
                check: &check
                  at: '2026-11-10T03:00:12Z'
                  ok: true
                  orders: 18211
                  invariants: [{name: one-charge, claim: Each confirmed order has exactly one charge of its total,
                                ok: true, violations: []}]
                unavailable: []
  /v1/operations/orders:
    get:
      operationId: searchOrders
      tags: [operations]
      summary: Find orders
      description: Every partner's orders, newest first.
      security: *staff
      x-roles: *readers
      parameters:
        - name: q
          in: query
          description: >-
            A whole order id, external order id, correlation id, customer id, request id or SKU. Letter case, and space
            around it, are ignored.
          schema: {type: string, maxLength: 200, pattern: '^[^\x00]*$', x-format: text}
          example: MKP-778812
        - &limit {$ref: 'api.yaml#/components/parameters/Limit'}
        - &cursor {$ref: 'api.yaml#/components/parameters/Cursor'}
      responses:
        '200': &orders
          description: A page of orders.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FoundOrderPage'}
              example:
                items:
                  - &found
                    orderId: ord_01JC8ZB7Q2X9
                    externalOrderId: MKP-778812
                    partnerId: marketplace
                    channel: mkp-andino
                    correlationId: 01JC8ZB7Q2X9
                    status: CONFIRMED
                    total: {amount: '319800.00', currency: COP}
                    createdAt: '2026-11-10T18:04:11Z'
                    wait: {step: OMS, since: '2026-11-10T18:04:12Z', text: It waits for the OMS to take it.}
  /v1/operations/order-names:
    get:
      operationId: nameOrders
      tags: [operations]
      summary: Look up the shop's numbers of some orders
      description: An id that no order has is left out.
      security: *staff
      x-roles: *readers
      parameters:
        - name: orderIds
          in: query
          required: true
          description: Order ids, with commas between them.
          schema: {type: string, maxLength: 7000, pattern: '^[^\x00]*$', x-format: text}
          example: ord_01JC8ZB7Q2X9,ord_01JC8ZB7Q2XA
      responses:
        '200':
          description: The orders' names.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OrderNameList'}
              example: {items: [{orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778812}]}
  /v1/operations/stuck-orders:
    get:
      operationId: listStuckOrders
      tags: [operations]
      summary: List stuck orders
      description: >-
        Orders that wait for an operator, or whose step is late, oldest first. An order is not late while its
        customer may still pay.
      security: *staff
      x-roles: *readers
      parameters:
        - name: lateSeconds
          in: query
          description: How late a step must be.
          schema: {type: integer, minimum: 0, maximum: 100000000, default: 300}
        - *limit
        - *cursor
      responses:
        '200': *orders
  /v1/operations/late-orders:
    get:
      operationId: listLateOrders
      tags: [operations]
      summary: List orders that are late to ship
      description: >-
        Confirmed orders with units that have neither left nor been cancelled within their channel's
        `ship_within_days`, oldest first. Their stock stays reserved until someone reports or cancels them.
      security: *staff
      x-roles: *readers
      parameters:
        - name: days
          in: query
          description: How long ago an order must have been placed, in place of each channel's own setting.
          schema: {type: integer, minimum: 0, maximum: 3650}
        - *limit
        - *cursor
      responses:
        '200': *orders
  /v1/operations/waiting-orders:
    get:
      operationId: listWaitingOrders
      tags: [operations]
      summary: List orders that wait for stock
      description: Orders that were already sold and still lack units, oldest first.
      security: *staff
      x-roles: *readers
      parameters: [*limit, *cursor]
      responses:
        '200': *orders
  /v1/operations/price-differences:
    get:
      operationId: listPriceDifferences
      tags: [operations]
      summary: List orders that were sold at another price
      description: Orders with a line that has a `listPrice`, newest first.
      security: *staff
      x-roles: *readers
      parameters: [*limit, *cursor]
      responses:
        '200': *orders
  /v1/operations/money-owed:
    get:
      operationId: listMoneyOwed
      tags: [operations]
      summary: List orders on which money is owed
      description: >-
        Orders with a refund that staff must pay or retry, and those whose customer owes money, oldest first. Each has
        `owedToCustomer` or `owedByCustomer`.
      security: *staff
      x-roles: *readers
      parameters: [*limit, *cursor]
      responses:
        '200': *orders
  /v1/operations/disputes:
    get:
      operationId: listDisputedOrders
      tags: [operations]
      summary: List disputed orders
      description: Orders that have had a chargeback, newest first. Each has `disputes`.
      security: *staff
      x-roles: *readers
      parameters:
        - name: status
          in: query
          description: Only orders with a dispute in this status.
          schema: {type: string, enum: [OPEN, WON, LOST]}
        - *limit
        - *cursor
      responses:
        '200': *orders
  /v1/operations/ledger:
    get:
      operationId: exportLedger
      tags: [operations]
      summary: Export the ledger
      description: >-
        One CSV row for each movement of money, oldest first. Money that leaves is negative. A day that has ended
        always gives the same rows. The reply is streamed, and the connection is cut if it cannot be finished.
      security: *staff
      x-roles: [OPERATOR]
      parameters:
        - name: from
          in: query
          required: true
          description: The first day.
          schema: {type: string, format: date}
          example: '2026-11-01'
        - name: to
          in: query
          required: true
          description: The last day, which is included.
          schema: {type: string, format: date}
          example: '2026-11-30'
        - name: timeZone
          in: query
          description: The IANA time zone in which days begin and times are written.
          schema: {type: string, maxLength: 64, default: UTC}
          example: America/Bogota
      responses:
        '200':
          description: The rows, in UTF-8.
          content:
            text/csv:
              schema: {type: string}
              example: |
                time,order_id,external_order_id,channel,kind,method,gateway,reference,amount,tax,currency
                2026-11-10T13:04:12-05:00,ord_01JC8ZB7Q2X9,WEB-1,web,PAYMENT,CARD,stripe,pi_3Mt,119.00,19.00,COP
  /v1/operations/orders/{orderId}:
    get:
      operationId: getOrderTimeline
      tags: [operations]
      summary: Read an order's timeline
      description: >-
        The order, what it waits for, and all that each service did with it. A service that does not answer is
        named in `unavailable`, and the rest is still given.
      security: *staff
      x-roles: *readers
      x-problems: [NOT_FOUND]
      parameters:
        - &orderId
          name: orderId
          in: path
          required: true
          description: The layer's id for the order.
          schema: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
          example: ord_01JC8ZB7Q2X9
      responses:
        '200':
          description: The timeline.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OrderTimeline'}
              example:
                summary: *found
                order:
                  orderId: ord_01JC8ZB7Q2X9
                  externalOrderId: MKP-778812
                  channel: mkp-andino
                  status: CONFIRMED
                  reservation: {expiresAt: '2026-11-10T18:19:11Z'}
                  total: {amount: '319800.00', currency: COP}
                  createdAt: '2026-11-10T18:04:11Z'
                  updatedAt: '2026-11-10T18:04:12Z'
                  links: {self: /v1/orders/ord_01JC8ZB7Q2X9}
                  fulfillment: {type: DELIVERY, storeId: BOG-01}
                  taxIncluded: true
                  lines:
                    - {lineId: '1', sku: SKU-1001, quantity: 2, unitPrice: '159900.00', priceVersion: pv_01JC8Z4T6M,
                       discount: '0.00', tax: '0.00', total: '319800.00', paid: 2, shipped: 0, cancelled: 0, refunded: 0}
                  charges: []
                  payment: {mode: CAPTURE, status: APPROVED, reference: pi_3Q8x, refunded: '0.00'}
                  omsSync: RETRYING
                  shipments: []
                  refunds: []
                customer: {name: L••• G•••, email: l•••@e•••, address: '•••, Bogotá, DC, CO'}
                erased: false
                reservation: CONFIRMED
                actions: [RETRY, CANCEL]
                entries:
                  - {at: '2026-11-10T18:04:11Z', area: ORDER, text: The order was accepted., trouble: false, afterMs: 0}
                  - {at: '2026-11-10T18:04:12Z', area: OMS, text: 'Attempt 1 to register it failed: the OMS: no answer.',
                     trouble: true, afterMs: 1040}
                deliveries: []
                unavailable: []
  /v1/operations/orders/{orderId}/retry:
    post:
      operationId: retryOrder
      tags: [operations]
      summary: Move an order on
      description: >-
        Asks again now for whatever the order waits for. One that the OMS refused, or has lost, is registered there
        again, and money that a failed refund has left owing is refunded again. A 409 gives the reason in `errors`.
      security: *staff
      x-roles: &operator [OPERATOR]
      x-problems: &refusable [NOT_FOUND, INVALID_STATE]
      parameters: [*orderId]
      responses:
        '202': {description: It is being tried again.}
  /v1/operations/orders/{orderId}/cancel:
    post:
      operationId: cancelOrderAsStaff
      tags: [operations]
      summary: Cancel an order
      description: >-
        An unpaid order is cancelled at once: its stock is released, its charge is stopped, and a charge that turns
        up is refunded. For a confirmed order, the OMS is asked to stop it. Only if the OMS agrees is the stock
        released and the money refunded. A 409 gives the reason in `errors`, also if it is cancelled already.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      responses:
        '202': {description: 'It is being cancelled, or the OMS is being asked.'}
  /v1/operations/orders/{orderId}/cancel-missing-units:
    post:
      operationId: cancelMissingUnitsAsStaff
      tags: [operations]
      summary: Cancel the units that an order waits for
      description: >-
        The rest of the order is then confirmed, and the partner is told that a refund is due. If the order has no units
        at all, it is cancelled. A 409 gives the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      responses:
        '202': {description: The units are cancelled.}
  /v1/operations/orders/{orderId}/end:
    post:
      operationId: endOrder
      tags: [operations]
      summary: Say what became of an order's goods
      description: >-
        For a confirmed order that no system reports on, or whose report was unclear. It has the effect of the
        fulfilment event of the same name. `NOT_COLLECTED` ends the wait of an order that is ready for pickup, so the
        OMS is asked to cancel it. A 409 gives the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/OrderEnding'}
            example: {outcome: LOST, shipmentId: '90017', reason: Carrier's claim 5521}
      responses:
        '204': {description: It is recorded.}
  /v1/operations/orders/{orderId}/close-tasks:
    post:
      operationId: closeParcelTasks
      tags: [operations]
      summary: Close the tasks about an order's parcels
      description: >-
        For an order that waits for `PARCEL_TASK`, as when a parcel was delivered after it was refunded as lost. No
        money or stock moves. 409 if it has no open task.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TaskClosing'}
            example: {reason: The customer has sent it back}
      responses:
        '204': {description: They are closed.}
  /v1/operations/orders/{orderId}/settle:
    post:
      operationId: settleRefunds
      tags: [operations]
      summary: Record that money which was owed has been paid
      description: >-
        Settles what is owed to the customer, which then shows as a refund whose `origin` is `STAFF`, or else what the
        customer owes. No money moves. If nothing is owed but the check finds a refund of the wrong amount, this records
        that you have put it right. A 409 gives the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SettlementRequest'}
            example: {reason: Bank transfer 88213, amount: '159900.00'}
      responses:
        '204': {description: It is recorded.}
  /v1/operations/orders/{orderId}/goodwill:
    post:
      operationId: markRefundAsGoodwill
      tags: [operations]
      summary: Mark a refund made at the gateway as goodwill
      description: >-
        A refund made in the gateway's dashboard counts toward what the customer is owed. Once it is goodwill it does
        not, so whatever was withheld because of it is refunded now. A 409 gives the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: [*orderId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GoodwillRequest'}
            example: {reason: Ticket 4471}
      responses:
        '204': {description: It is marked.}
  /v1/operations/orders/{orderId}/reveal:
    post:
      operationId: revealCustomer
      tags: [operations]
      summary: Reveal who an order is for
      description: The personal data, unmasked. Your name and reason are audited first. 409 if it has been erased.
      security: *staff
      x-roles: &privacy [PRIVACY_OFFICER]
      x-problems: *refusable
      parameters: [*orderId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RevealRequest'}
            example: {reason: Ticket 4471}
      responses:
        '200':
          description: The personal data.
          headers:
            Cache-Control: {description: '`no-store`', required: true, schema: {type: string}}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CustomerDetails'}
              example: {name: Laura Gómez, email: laura@example.com, address: 'Calle 10 # 5-20, Bogotá, DC, CO'}
  /v1/operations/erasures:
    post:
      operationId: erasePersonalData
      tags: [operations]
      summary: Erase a customer's personal data
      description: >-
        Erases the name, contact details, address and customer id of these orders, and their requests' data and
        documents. Amounts and lines stay. While one of the orders or its requests is open, nothing is erased, and
        the 409 names it in `errors`. 404 if no order matches. It is safe to repeat.
      security: *staff
      x-roles: *privacy
      x-problems: *refusable
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ErasureRequest'}
            example: {customerId: cus_8f3a21, reason: Ticket 4471}
      responses:
        '200':
          description: It is erased.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Erasure'}
              example: {orderIds: [ord_01JC8ZB7Q2X9], requests: 1, alreadyErased: false}
  /v1/operations/stock:
    get:
      operationId: explainStock
      tags: [operations]
      summary: See why a SKU shows its figure
      description: Each store that has reported the SKU, with the arithmetic for each channel.
      security: *staff
      x-roles: *readers
      parameters:
        - name: sku
          in: query
          required: true
          description: The SKU.
          schema: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
          example: SKU-1001
        - {name: storeId, in: query, description: 'Only this store. Without it, the first 100.',
           schema: &identifier {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - name: channel
          in: query
          description: >-
            Only this channel. Without it, each that has a policy, or `default` if none has. A name that has no policy,
            and has never reserved stock, gets no figures.
          schema: *identifier
      responses:
        '200':
          description: The stores; none if the SKU was never counted.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StockExplanationList'}
              example:
                items:
                  - sku: SKU-1001
                    storeId: BOG-01
                    onHand: 100
                    reserved: 2
                    feed: wms
                    asOf: '2026-11-10T18:04:09Z'
                    channels: [{channel: mkp-andino, buffer: 5, bufferSource: CHANNEL, cap: 50, available: 50,
                                staleSeconds: 60, stale: false}]
                    holds: [{orderId: ord_01JC8ZB7Q2X9, channel: web, status: CONFIRMED, units: 2, shipped: 0}]
  /v1/operations/over-reserved:
    get:
      operationId: listOverReserved
      tags: [operations]
      summary: List stock levels with more reserved than on hand
      description: The first 200, by SKU and store. A level looks like this for a moment while a parcel leaves.
      security: *staff
      x-roles: *readers
      responses:
        '200':
          description: The levels.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OverReservedList'}
              example: {items: [{sku: SKU-1001, storeId: BOG-01, onHand: 2, reserved: 5}], total: 1}
  /v1/operations/deliveries:
    get:
      operationId: listFailedDeliveries
      tags: [operations]
      summary: List failed webhooks
      description: >-
        Every partner's deliveries that have not got through, newest first. A `PENDING` one has failed, and will be
        tried again. Test events are left out.
      security: *staff
      x-roles: *readers
      parameters: [*limit, *cursor]
      responses:
        '200':
          description: A page of deliveries.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PartnerDeliveryPage'}
              example:
                items:
                  - {deliveryId: dlv_01JC8ZE5, partnerId: marketplace, subscriptionId: sub_01JC8ZD1, eventId: evt_01JC8ZB7Q2X9_3,
                     eventType: order.confirmed, orderId: ord_01JC8ZB7Q2X9, status: FAILED, createdAt: '2026-11-10T18:04:12Z',
                     attempts: [{at: '2026-11-10T18:04:12Z', outcome: REFUSED, statusCode: 410, durationMs: 84}]}
  /v1/operations/failing-endpoints:
    get:
      operationId: listFailingEndpoints
      tags: [operations]
      summary: List failing webhook endpoints
      description: Each subscription with a delivery that has failed and has not got through since, by partner.
      security: *staff
      x-roles: *readers
      responses:
        '200':
          description: The endpoints.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FailingEndpointList'}
              example:
                items:
                  - {partnerId: marketplace, subscriptionId: sub_01JC8ZD1, enabled: true, retrying: 12, failed: 0,
                     since: '2026-11-10T18:04:12Z',
                     lastAttempt: {at: '2026-11-10T18:09:17Z', outcome: REFUSED, statusCode: 503, durationMs: 84}}
  /v1/operations/failing-endpoints/resend:
    post:
      operationId: resendFailedDeliveries
      tags: [operations]
      summary: Resend all failed webhooks
      description: >-
        Sends again now every delivery that has not got through, except to disabled subscriptions. Each stays listed
        until it gets through. 409 if there is nothing to resend.
      security: *staff
      x-roles: *operator
      x-problems: [INVALID_STATE]
      parameters:
        - {name: partnerId, in: query, description: Only this partner's., schema: *identifier}
      responses:
        '202':
          description: They are queued.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResentDeliveries'}
              example: {queued: 12}
  /v1/operations/deliveries/{deliveryId}/resend:
    post:
      operationId: resendDeliveryAsStaff
      tags: [operations]
      summary: Resend a webhook
      description: Sends the same event again now, under the same id. 409 while its subscription is disabled.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters:
        - {name: deliveryId, in: path, required: true, description: The delivery's id., schema: *identifier,
           example: dlv_01JC8ZE5}
      responses:
        '202': {description: It is queued.}
  /v1/operations/dead-letters:
    get:
      operationId: listDeadLetters
      tags: [operations]
      summary: List dead letters
      description: Messages that could not be handled, oldest first.
      security: *staff
      x-roles: *readers
      parameters: [{$ref: 'api.yaml#/components/parameters/CatalogueLimit'}]
      responses:
        '200':
          description: The oldest of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeadLetterList'}
              example:
                items: [{service: orders, number: 7, topic: andes.fulfillment.events.v1, key: ord_01JC8ZB7Q2X9,
                         reason: a dispatch of an order that is not confirmed, createdAt: '2026-11-10T18:04:11Z'}]
                total: 1
                unavailable: []
  /v1/operations/dead-letters/{service}/{number}/replay:
    post:
      operationId: replayDeadLetter
      tags: [operations]
      summary: Replay a dead letter
      description: Hands it to its service again. If it fails again it stays, and the 409 gives the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters: &letter
        - {name: service, in: path, required: true, description: As listed., schema: *identifier, example: orders}
        - {name: number, in: path, required: true, description: As listed., example: '7',
           schema: &number {type: string, pattern: '^[0-9]{1,18}$', x-format: cursor}}
      responses:
        '204': {description: It was handled.}
  /v1/operations/dead-letters/{service}/{number}:
    delete:
      operationId: discardDeadLetter
      tags: [operations]
      summary: Discard a dead letter
      description: Drops it for good, without handling it. The price or count that it was about stays stale until its source replaces it.
      security: *staff
      x-roles: *operator
      x-problems: [NOT_FOUND]
      parameters: *letter
      responses:
        '204': {description: It is gone.}
  /v1/operations/held-reads/{adapter}/release:
    post:
      operationId: releaseHeldReads
      tags: [operations]
      summary: Release an adapter's held reads
      description: Lets through the reads that are held because they would withdraw many rows. 404 if there is none.
      security: *staff
      x-roles: *operator
      x-problems: [NOT_FOUND]
      parameters:
        - {name: adapter, in: path, required: true, description: The `subject` in the overview., schema: *identifier,
           example: erp}
      responses:
        '202': {description: The next read withdraws the rows.}
  /v1/operations/checks:
    post:
      operationId: startCheck
      tags: [operations]
      summary: Run the check
      description: Proves the invariants in the background. The overview shows the result.
      security: *staff
      x-roles: *operator
      responses:
        '202': {description: It is queued.}
  /v1/operations/reconciliations:
    get:
      operationId: listReconciliations
      tags: [operations]
      summary: List reconciliation reports
      description: Newest first, without their findings. They are kept for 90 days.
      security: *staff
      x-roles: *readers
      parameters: [*limit, &numberCursor {name: cursor, in: query, description: The `nextCursor` of the page before.,
                                          schema: *number}]
      responses:
        '200':
          description: A page of reports.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReconciliationPage'}
              example:
                items:
                  - &report {number: 12, startedAt: '2026-11-10T03:00:00Z', nightly: true, repaired: 1, unresolved: 0,
                             compared: {stock: 5200, charges: 18100, orders: 18211}}
    post:
      operationId: startReconciliation
      tags: [operations]
      summary: Reconcile now
      description: Compares the layer with the WMS, the gateway and the OMS in the background, and repairs what is safe.
      security: *staff
      x-roles: *operator
      responses:
        '202': {description: It is queued. Its report will head the list.}
  /v1/operations/reconciliations/{number}:
    get:
      operationId: getReconciliation
      tags: [operations]
      summary: Read a reconciliation report
      description: With up to 10,000 findings, those left to a person first.
      security: *staff
      x-roles: *readers
      x-problems: [NOT_FOUND]
      parameters:
        - {name: number, in: path, required: true, description: As listed., example: '12', schema: *number}
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReconciliationReport'}
              example:
                <<: *report
                findings: [{area: stock, subject: SKU-1001 BOG-01, difference: '100 on hand here, but 98 in the WMS',
                            repair: the WMS's count was published again}]
  /v1/operations/keyrings:
    get:
      operationId: listKeyrings
      tags: [operations]
      summary: See which keys are in use
      description: Counts what each key protects, so it reads all encrypted rows.
      security: *staff
      x-roles: *readers
      responses:
        '200':
          description: One keyring for each service that encrypts, and `sealing` for payment tokens.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyringList'}
              example:
                items:
                  - name: orders
                    keys:
                      - {name: first, encrypts: false, values: 0, mayGo: true, advice: Nothing needs it. It may go.}
                      - {name: second, encrypts: true, values: 18211, mayGo: false, advice: It encrypts all new data.}
  /v1/operations/keyrings/{keyring}/rotate:
    post:
      operationId: rotateKeyring
      tags: [operations]
      summary: Encrypt with another key
      description: >-
        Makes this key the one that encrypts, and re-encrypts the older data in the background. While a running
        replica lacks the key, the answer is 409, with the reason in `errors`.
      security: *staff
      x-roles: *operator
      x-problems: *refusable
      parameters:
        - {name: keyring, in: path, required: true, description: As listed., schema: *identifier, example: orders}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RotationRequest'}
            example: {key: second}
      responses:
        '202': {description: The list of keyrings shows how far it has got.}
  /v1/operations/audit:
    get:
      operationId: listStaffActions
      tags: [operations]
      summary: Read the audit trail
      description: >-
        Every change and reveal that staff asked of operations, newest first. An erasure that retention made is listed
        only when `subject` names its order.
      security: *staff
      x-roles: *readers
      parameters:
        - {name: subject, in: query, description: 'Only about this, such as an order id.', schema: *identifier}
        - *limit
        - *numberCursor
      responses:
        '200':
          description: A page of the trail.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StaffActionPage'}
              example:
                items: [{number: 41, at: '2026-11-10T18:04:11Z', actor: operator, action: REVEAL, subject: ord_01JC8ZB7Q2X9,
                         reason: Ticket 4471, outcome: DONE, correlationId: 01JC8ZF0AB12}]
components:
  schemas:
    Overview:
      type: object
      description: The layer at a glance.
      required: [at, attention, outcomes, stuckOrders, feeds, breakers, backlogs, deadLetters, unavailable]
      properties:
        at: &time {type: string, format: date-time}
        attention:
          type: array
          description: All that needs a person, the gravest first. `andes check` and the alerts use the same list.
          items: {$ref: '#/components/schemas/AttentionItem'}
        outcomes: {type: array, description: Oldest first., items: {$ref: '#/components/schemas/OutcomeCount'}}
        stuckOrders: {type: integer, description: Counted up to 10000.}
        lateOrders: {type: integer, description: Those that are late to ship. Counted up to 10000.}
        shortOrders: {type: integer, description: Those whose promised units a till has sold.}
        unshownSales: {type: integer, description: Sales in stores that no count has shown within two days.}
        feeds: {type: array, items: {$ref: '#/components/schemas/FeedFreshness'}}
        breakers: {type: array, items: {$ref: '#/components/schemas/Breaker'}}
        backlogs:
          type: array
          description: Queues in which something has waited for more than 5 seconds.
          items: {$ref: '#/components/schemas/Backlog'}
        deadLetters: {type: integer}
        check: {$ref: '#/components/schemas/CheckResult'}
        unavailable: &unavailable {type: array, description: Services that did not answer., items: {type: string}}
    AttentionKind:
      type: string
      description: A kind of thing that needs a person. New values may appear.
      x-extensible-enum:
        - SERVICE_DOWN
        - SYSTEM_DOWN
        - CHECK_FAILED
        - OVER_RESERVED
        - STUCK_ORDERS
        - STUCK_REQUESTS
        - DEAD_LETTERS
        - HELD_READ
        - REFUNDS_FAILED
        - CUSTOMERS_OWE
        - FEED_STALE
        - QUEUE_BEHIND
        - REFUNDED_WILL_SHIP
        - DISPUTED_WILL_SHIP
        - REFUNDS_DUE
        - OPEN_DISPUTES
        - SHORT_ORDERS
        - PARCEL_TASKS
        - WAITING_ORDERS
        - LATE_ORDERS
        - UNSHOWN_SALES
        - RECONCILIATION_DIFFERENCES
        - WEBHOOKS_FAILED
        - WEBHOOKS_FAILING
    AttentionItem:
      type: object
      description: Things of one kind that need a person.
      required: [kind, severity, count, orders, text]
      properties:
        kind: {$ref: '#/components/schemas/AttentionKind'}
        severity:
          type: string
          description: Only what is `BROKEN` can fail the check. An `OUTAGE` ends once its system is back.
          x-extensible-enum: [BROKEN, OUTAGE, NOTE]
        count: {type: integer, description: Orders are counted up to 10000.}
        subject: {type: string, description: 'The service, system, feed, adapter or partner, if the kind has one.'}
        orders:
          type: array
          description: The first 10 of its orders, for the kinds that name them.
          items: {$ref: '#/components/schemas/OrderName'}
        text: {type: string, description: In plain words.}
    OrderName:
      type: object
      description: An order's id, with the number that the shop knows it by.
      required: [orderId, externalOrderId]
      properties:
        orderId: {type: string}
        externalOrderId: {type: string}
    OrderNameList:
      type: object
      description: Those of the orders that exist.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/OrderName'}}
    OutcomeCount:
      type: object
      description: The orders accepted in one span of time, by what has become of them.
      required: [start, pending, confirmed, declined, cancelled]
      properties:
        start: *time
        pending: {type: integer}
        confirmed: {type: integer, description: With those dispatched or delivered since.}
        declined: {type: integer}
        cancelled: {type: integer, description: For any reason but a decline.}
    FeedFreshness:
      type: object
      description: How far one service has applied one feed of prices or stock.
      required: [service, feed, asOf, stale]
      properties:
        service: {type: string}
        feed: {type: string}
        asOf: *time
        stale: {type: boolean, description: Whether it is stale for the strictest channel.}
    Breaker:
      type: object
      description: An adapter's guard on its system, in the replica that answered. While it is open, calls wait.
      required: [service, system, open]
      properties:
        service: {type: string}
        system: {type: string}
        open: {type: boolean}
        state:
          type: string
          description: What the latest call showed. It is `UNKNOWN` a minute after an answer, and 15 minutes after a failure.
          x-extensible-enum: [ANSWERING, FAILING, UNKNOWN]
        calledAt: {type: string, format: date-time, description: When the latest call ended.}
    Backlog:
      type: object
      description: What waits in one queue.
      required: [service, queue, waiting, since]
      properties:
        service: {type: string}
        queue: {type: string, description: '`outbox`, a topic, or a kind of job.'}
        waiting: {type: integer}
        since: *time
    CheckResult:
      type: object
      description: The latest run of the check, whoever started it.
      required: [at, ok, orders, invariants]
      properties:
        at: *time
        ok: {type: boolean}
        orders: {type: integer, description: How many it read.}
        invariants: {type: array, items: {$ref: '#/components/schemas/InvariantResult'}}
        partial: {$ref: '#/components/schemas/Coverage'}
    Coverage:
      type: object
      description: >-
        What a run read, if that was not every order. It read the orders that were open, had been found wrong before,
        had changed since `changedSince` or were placed since `placedSince`. Its rolling pass read those placed from
        `pastFrom`, or else from the start, until `pastUntil`. Each order has been read at least once since
        `allReadSince`.
      required: [changedSince, placedSince, pastUntil, allReadSince]
      properties:
        changedSince: *time
        placedSince: *time
        pastFrom: *time
        pastUntil: *time
        allReadSince: *time
    InvariantResult:
      type: object
      description: Whether one invariant held.
      required: [name, claim, ok, violations]
      properties:
        name: {type: string}
        claim: {type: string}
        ok: {type: boolean}
        violations: {type: array, description: The first 20., items: {type: string}}
        unknown: {type: string, description: Why it could not be judged.}
        orderIds: {type: array, description: The orders that `violations` are about., items: {type: string}}
        claimPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        violationPhrases: {type: array, description: Without the commands that `violations` suggest., items: {$ref: 'phrases.yaml#/components/schemas/Phrase'}}
        unknownPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
    FoundOrderPage:
      type: object
      description: A page of orders.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/FoundOrder'}}
        nextCursor: &next {type: string, description: Absent on the last page.}
    FoundOrder:
      type: object
      description: An order in brief, for staff.
      required: [orderId, externalOrderId, partnerId, channel, correlationId, status, total, createdAt]
      properties:
        orderId: {type: string}
        externalOrderId: {type: string}
        partnerId: {type: string}
        channel: {type: string}
        storeId: {type: string}
        correlationId: {type: string}
        status: {$ref: '../vocabulary.yaml#/components/schemas/OrderStatus'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        createdAt: *time
        wait: {$ref: '#/components/schemas/OrderWait'}
        owedToCustomer: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        owedByCustomer: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        disputes: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Dispute'}}
    OrderWait:
      type: object
      description: What the saga waits for. An order that only waits to be shipped has none.
      required: [step, since, text]
      properties:
        step:
          type: string
          x-extensible-enum: [PAYMENT, CONFIRMATION, RELEASE, LINE_RELEASE, OMS_CANCELLATION, REFUND, REFUND_OWED, OMS,
                              OPERATOR, CAPTURE, VOID, OMS_AMOUNT, OMS_CHANGE, REFUND_DUE, DEBT, PARCEL_TASK]
        since: *time
        text: {type: string, description: In plain words.}
        phrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
    OrderTimeline:
      type: object
      description: All that the layer knows of an order.
      required: [summary, order, erased, actions, entries, deliveries, unavailable]
      properties:
        summary: {$ref: '#/components/schemas/FoundOrder'}
        order: {$ref: 'orders.yaml#/components/schemas/Order'}
        customer: {$ref: '#/components/schemas/CustomerDetails'}
        unshipped: {type: string, description: What an order that has partly shipped still waits for.}
        unshippedPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        erased: {type: boolean, description: 'If not, `customer` is given, masked.'}
        reservation: {type: string, x-extensible-enum: [HELD, CONFIRMED, CONSUMED, RELEASED, EXPIRED]}
        actions:
          type: array
          description: What the order's state allows now.
          items: {type: string, x-extensible-enum: [RETRY, CANCEL, CANCEL_MISSING, SETTLE, GOODWILL, ERASE, END, CLOSE_TASKS]}
        mayShipUnpaid: {type: boolean, description: 'Units are still to ship, though a refund made at the gateway may have been for them.'}
        erasure: {$ref: '#/components/schemas/ErasureOutlook'}
        entries: {type: array, description: Oldest first., items: {$ref: '#/components/schemas/TimelineEntry'}}
        deliveries: {type: array, items: {$ref: '#/components/schemas/PartnerDelivery'}}
        unavailable: *unavailable
    ErasureOutlook:
      type: object
      description: The customer's other orders, and what must end before erasing. It is absent once the order is erased.
      required: [otherOrderCount, otherOrders, openOrders, openRequests]
      properties:
        otherOrderCount: {type: integer}
        otherOrders: {type: array, description: The newest 10., items: {$ref: '#/components/schemas/OrderName'}}
        openOrders:
          type: array
          description: The newest 10 of the customer's orders that are not closed, this one included.
          items: {$ref: '#/components/schemas/OrderName'}
        openRequests:
          type: array
          description: The requests about the customer's orders that have not ended.
          items: {$ref: '#/components/schemas/OpenRequest'}
    OpenRequest:
      type: object
      description: A request that has not ended.
      required: [requestId, orderId]
      properties:
        requestId: {type: string}
        orderId: {type: string}
    TimelineEntry:
      type: object
      description: One thing that happened to an order.
      required: [at, area, text, trouble, afterMs]
      properties:
        at: *time
        area:
          type: string
          x-extensible-enum: [ORDER, STOCK, PAYMENT, OMS, SHIPPING, REFUND, WEBHOOK, REQUEST, CRM, STAFF]
        text: {type: string}
        phrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        trouble: {type: boolean, description: Whether something failed or was refused.}
        afterMs: {type: integer, description: The time since the entry before.}
        reference: {type: string, description: 'The id of the charge, parcel, refund, delivery or request.'}
    CustomerDetails:
      type: object
      description: Who an order is for.
      required: [name]
      properties:
        customerId: {type: string}
        name: {type: string}
        email: {type: string}
        phone: {type: string}
        taxId: {type: string}
        recipient: {type: string}
        address: {type: string, description: On one line.}
    StaffReason:
      type: string
      description: Why, such as a ticket's number. It stays in the audit trail, so put no personal data in it.
      minLength: 1
      maxLength: 200
      pattern: '^[^\x00]*$'
      x-format: text
    RevealRequest:
      type: object
      description: Why you need to see it.
      additionalProperties: false
      required: [reason]
      properties:
        reason: {$ref: '#/components/schemas/StaffReason'}
    SettlementRequest:
      type: object
      description: How the money was paid.
      additionalProperties: false
      required: [reason]
      properties:
        reason: {$ref: '#/components/schemas/StaffReason'}
        amount:
          description: What was paid. If another amount is owed, nothing is recorded.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        writeOff: {type: boolean, default: false, description: 'The customer will not pay what they owe, so give it up.'}
    OrderEnding:
      type: object
      description: What became of the goods, and how you know.
      additionalProperties: false
      required: [outcome, reason]
      properties:
        outcome: {type: string, enum: [DELIVERED, LOST, RETURNED_TO_SENDER, NOT_COLLECTED]}
        shipmentId:
          description: >-
            One of the order's parcels. Without it, this covers all the units that are on their way, and all that were
            never reported to have left.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Label'}]
        reason: {$ref: '#/components/schemas/StaffReason'}
    TaskClosing:
      type: object
      description: What was done about the tasks.
      additionalProperties: false
      required: [reason]
      properties:
        reason: {$ref: '#/components/schemas/StaffReason'}
    GoodwillRequest:
      type: object
      description: Which refund was a gift, and why.
      additionalProperties: false
      required: [reason]
      properties:
        reason: {$ref: '#/components/schemas/StaffReason'}
        refundId:
          description: Needed only if the order has several refunds that were made at the gateway.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}]
    ErasureRequest:
      type: object
      description: Whose data to erase. Give `customerId` for all of a customer's orders, or `orderId` for a guest's.
      additionalProperties: false
      required: [reason]
      properties:
        customerId: *identifier
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        wholeCustomer: {type: boolean, default: false, description: With `orderId`. Erases its customer's other orders too.}
        reason: {$ref: '#/components/schemas/StaffReason'}
    Erasure:
      type: object
      description: What was erased.
      required: [orderIds, requests]
      properties:
        orderIds: {type: array, items: {type: string}}
        requests: {type: integer}
        alreadyErased: {type: boolean, description: There was nothing left to erase.}
    StockExplanationList:
      type: object
      description: One SKU, store by store.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StockExplanation'}}
        unknownChannel: {type: boolean, description: 'No channel has the name that was asked for, so no item has `channels`.'}
        knownChannels: {type: array, description: The channels that have a policy., items: {type: string}}
    StockExplanation:
      type: object
      description: One SKU at one store.
      required: [sku, storeId, onHand, reserved, feed, asOf, channels, holds]
      properties:
        sku: {type: string}
        storeId: {type: string}
        onHand: {type: integer}
        reserved: {type: integer}
        soldInStore: {type: integer, description: 'Sold at a till, and subtracted until a count shows it.'}
        feed: {type: string, description: Empty if only files have counted it.}
        asOf: *time
        channels: {type: array, items: {$ref: '#/components/schemas/ChannelStock'}}
        holds:
          type: array
          description: The reservations that make up `reserved`; the newest 200.
          items: {$ref: '#/components/schemas/StockHold'}
    OverReservedList:
      type: object
      description: The first of the levels that have promised more than they have.
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/OverReservedLevel'}}
        total: {type: integer}
    OverReservedLevel:
      type: object
      description: One SKU at one store.
      required: [sku, storeId, onHand, reserved]
      properties:
        sku: {type: string}
        storeId: {type: string}
        onHand: {type: integer}
        reserved: {type: integer}
    ChannelStock:
      type: object
      description: >-
        `available` is on hand, less reserved, less sold in store, less `buffer`; at least 0, and at most `cap`. It is 0
        while `withheld`.
      required: [channel, buffer, bufferSource, available, staleSeconds, stale]
      properties:
        channel: {type: string}
        buffer: {type: integer}
        bufferSource:
          type: string
          description: Set for this SKU in this channel, for this SKU by the WMS or a file, or for the whole channel.
          x-extensible-enum: [CHANNEL_SKU, SKU, CHANNEL]
        cap: {type: integer}
        available: {type: integer}
        withheld:
          type: string
          description: Why nothing is sold. The count is too old for this channel, or a newer one could not be translated.
          x-extensible-enum: [TOO_OLD, NEWER_COUNT_REJECTED]
        staleSeconds: {type: number}
        stale: {type: boolean}
    StockHold:
      type: object
      description: Units that one order keeps.
      required: [orderId, channel, status, units, shipped]
      properties:
        orderId: {type: string}
        channel: {type: string}
        status: {type: string, x-extensible-enum: [HELD, CONFIRMED]}
        units: {type: integer}
        shipped: {type: integer, description: 'Of those, how many have left, and stay reserved until a count lacks them.'}
        expiresAt: {type: string, format: date-time, description: While it is `HELD`.}
    PartnerDelivery:
      description: A webhook delivery, and whose it is.
      allOf:
        - $ref: 'webhooks.yaml#/components/schemas/Delivery'
        - type: object
          required: [partnerId]
          properties:
            partnerId: {type: string}
    PartnerDeliveryPage:
      type: object
      description: A page of deliveries.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/PartnerDelivery'}}
        nextCursor: *next
    FailingEndpointList:
      type: object
      description: The failing endpoints, by partner.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/FailingEndpoint'}}
    FailingEndpoint:
      type: object
      description: A subscription whose webhooks are not getting through.
      required: [partnerId, subscriptionId, enabled, retrying, failed, since]
      properties:
        partnerId: {type: string}
        subscriptionId: {type: string}
        enabled: {type: boolean, description: 'If not, it answered 410, and only the partner can recover it.'}
        retrying: {type: integer, description: 'Deliveries that have failed, and will be tried again.'}
        failed: {type: integer, description: Deliveries that will not be tried again unless they are resent.}
        since: {type: string, format: date-time, description: When the oldest of them was queued.}
        lastAttempt: {$ref: 'webhooks.yaml#/components/schemas/DeliveryAttempt'}
    ResentDeliveries:
      type: object
      description: What is being sent again.
      required: [queued]
      properties:
        queued: {type: integer}
    DeadLetterList:
      type: object
      description: The oldest dead letters.
      required: [items, total, unavailable]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/DeadLetter'}}
        total: {type: integer}
        unavailable: *unavailable
    DeadLetter:
      type: object
      description: A message that one service could not handle.
      required: [service, number, topic, key, reason, createdAt]
      properties:
        service: {type: string}
        number: {type: integer}
        topic: {type: string}
        key: {type: string, description: 'Such as an order id or a SKU. It may be empty.'}
        row: {type: string, description: 'Which of a SKU''s rows it is: a price''s channel and segment, or a count''s location.'}
        rowPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        reason: {type: string}
        reasonPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        createdAt: *time
    ReconciliationPage:
      type: object
      description: A page of reports.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ReconciliationSummary'}}
        nextCursor: *next
    ReconciliationSummary:
      type: object
      description: One comparison with the ERP, the WMS, the gateway and the OMS.
      required: [number, startedAt, nightly, compared, repaired, unresolved]
      properties:
        number: {type: integer}
        startedAt: *time
        nightly: {type: boolean}
        compared:
          type: object
          description: How many things were compared in each of `prices`, `stock`, `charges` and `orders`.
          additionalProperties: {type: integer}
        repaired: {type: integer}
        unresolved: {type: integer, description: Differences left to a person.}
        partial:
          type: object
          description: For `charges` and `orders`, if not every order was compared.
          additionalProperties: {$ref: '#/components/schemas/Coverage'}
    ReconciliationReport:
      description: A comparison, with what it found.
      allOf:
        - $ref: '#/components/schemas/ReconciliationSummary'
        - type: object
          required: [findings]
          properties:
            findings: {type: array, items: {$ref: '#/components/schemas/ReconciliationFinding'}}
    ReconciliationFinding:
      type: object
      description: One difference.
      required: [area, subject, difference]
      properties:
        area: {type: string}
        subject: {type: string, description: 'An order''s id, or a SKU with its store, or with which of its prices is meant.'}
        difference: {type: string}
        repair: {type: string, description: What was done. Absent if it needs a person.}
        subjectPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        differencePhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        repairPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
    KeyringList:
      type: object
      description: Every keyring.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/KeyringState'}}
    KeyringState:
      type: object
      description: The keys of one kind of data.
      required: [name, keys]
      properties:
        name: {type: string}
        keys: {type: array, items: {$ref: '#/components/schemas/KeyState'}}
    KeyState:
      type: object
      description: A key that a replica holds or that data names.
      required: [name, encrypts, values, mayGo, advice]
      properties:
        name: {type: string}
        encrypts: {type: boolean, description: Whether any replica encrypts new data with it.}
        values:
          type: integer
          description: How many stored values need it. A figure of 10,000 or more means at least that many.
        mayGo: {type: boolean, description: Whether it can leave the configuration. Backups may still need it.}
        advice: {type: string}
    RotationRequest:
      type: object
      description: The key to encrypt with.
      additionalProperties: false
      required: [key]
      properties:
        key: *identifier
    StaffActionPage:
      type: object
      description: A page of the audit trail.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StaffAction'}}
        nextCursor: *next
    StaffAction:
      type: object
      description: One thing that staff asked for. It is written before it is done.
      required: [number, at, actor, action, subject, outcome, correlationId]
      properties:
        number: {type: integer}
        at: *time
        actor: {type: string, description: From the verified token.}
        action:
          type: string
          x-extensible-enum: [RETRY, CANCEL, SETTLE, WRITE_OFF, GOODWILL, REVEAL, ERASE, RESEND, REPLAY, DISCARD, CHECK, RECONCILE,
                              ROTATE, RESTORE, CLEAR_SALES, CANCEL_MISSING, RESEND_ALL, RELEASE, END, CLOSE_TASKS]
        subject: {type: string, description: 'An order, a delivery, a partner, an adapter, `service:number`, `keyring:key`, a store, `store:sale`, or empty.'}
        reason: {type: string}
        about: {type: string, description: 'Of a dead letter: its topic, its SKU or order, and which row it was.'}
        aboutPhrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
        outcome:
          type: string
          description: '`UNKNOWN`: it is under way, or its service gave no answer. `NO_CHANGE`: there was nothing to do.'
          x-extensible-enum: [DONE, REFUSED, UNKNOWN, NO_CHANGE]
        correlationId: {type: string}
