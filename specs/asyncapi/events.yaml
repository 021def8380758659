asyncapi: 3.0.0
info:
  title: Andes events
  version: 1.0.0
  description: |
    Every message is a CloudEvent 1.0 in structured JSON. `x-key` names the field of `data` that keys a topic:
    the events of one key stay in order, and nothing else does. Delivery is at least once, so drop repeats by
    `source` and `id`. Ignore fields, enum values and event types that you do not know. No event holds personal data.
defaultContentType: application/cloudevents+json

channels:
  prices:
    address: andes.catalog.prices.v1
    description: Products and their prices, from the ERP or a file. A file's row that only repeats an earlier file is left out.
    x-key: sku
    messages:
      ProductChangedEvent: {$ref: '#/components/messages/ProductChangedEvent'}
      PriceChangedEvent: {$ref: '#/components/messages/PriceChangedEvent'}
      PriceWithdrawnEvent: {$ref: '#/components/messages/PriceWithdrawnEvent'}
      PriceFeedProgressedEvent: {$ref: '#/components/messages/PriceFeedProgressedEvent'}
      ProductListedEvent: {$ref: '#/components/messages/ProductListedEvent'}
      ProductBatchEvent: {$ref: '#/components/messages/ProductBatchEvent'}
      PriceBatchEvent: {$ref: '#/components/messages/PriceBatchEvent'}
  segments:
    address: andes.crm.segments.v1
    description: Which segment each customer is in.
    x-key: customerId
    messages:
      CustomerSegmentChangedEvent: {$ref: '#/components/messages/CustomerSegmentChangedEvent'}
  stockLevels:
    address: andes.inventory.stock-levels.v1
    description: Absolute counts, from the WMS or a file. A file's row that only repeats an earlier file, or is older than the known count, is left out.
    x-key: sku
    messages:
      StockLevelChangedEvent: {$ref: '#/components/messages/StockLevelChangedEvent'}
      StockCountRejectedEvent: {$ref: '#/components/messages/StockCountRejectedEvent'}
      StockFeedProgressedEvent: {$ref: '#/components/messages/StockFeedProgressedEvent'}
      StockLevelBatchEvent: {$ref: '#/components/messages/StockLevelBatchEvent'}
  priceFiles:
    address: andes.files.prices.v1
    description: Every row of each imported file of prices, in batches.
    x-key: entity
    messages:
      PriceBatchImportedEvent: {$ref: '#/components/messages/PriceBatchImportedEvent'}
  stockFiles:
    address: andes.files.stock.v1
    description: Every row of each imported file of counts, in batches.
    x-key: entity
    messages:
      StockBatchImportedEvent: {$ref: '#/components/messages/StockBatchImportedEvent'}
  fileChanges:
    address: andes.files.changes.v1
    description: The imported rows that were news, in batches. Each is then published singly, as a raw row and as a price or count.
    x-key: entity
    messages:
      PriceBatchAppliedEvent: {$ref: '#/components/messages/PriceBatchAppliedEvent'}
      StockBatchAppliedEvent: {$ref: '#/components/messages/StockBatchAppliedEvent'}
  reservations:
    address: andes.inventory.reservations.v1
    description: What happens to each order's hold on stock.
    x-key: orderId
    messages:
      ReservationChangedEvent: {$ref: '#/components/messages/ReservationChangedEvent'}
  backorders:
    address: andes.inventory.backorders.v1
    description: Units that arrive for orders which wait for stock.
    x-key: orderId
    messages:
      AwaitedStockArrivedEvent: {$ref: '#/components/messages/AwaitedStockArrivedEvent'}
  stores:
    address: andes.inventory.stores.v1
    description: Each location's settings, and the sales at its tills.
    x-key: storeId
    messages:
      LocationChangedEvent: {$ref: '#/components/messages/LocationChangedEvent'}
      StoreSaleRecordedEvent: {$ref: '#/components/messages/StoreSaleRecordedEvent'}
      StoreSaleClearedEvent: {$ref: '#/components/messages/StoreSaleClearedEvent'}
  orderEvents:
    address: andes.orders.events.v1
    description: The life of each order, as its partner may see it.
    x-key: orderId
    messages:
      OrderAcceptedEvent: {$ref: '#/components/messages/OrderAcceptedEvent'}
      OrderAwaitsCustomerEvent: {$ref: '#/components/messages/OrderAwaitsCustomerEvent'}
      OrderAwaitsStockEvent: {$ref: '#/components/messages/OrderAwaitsStockEvent'}
      OrderChangedEvent: {$ref: '#/components/messages/OrderChangedEvent'}
      OrderPaidEvent: {$ref: '#/components/messages/OrderPaidEvent'}
      OrderPaymentAuthorizedEvent: {$ref: '#/components/messages/OrderPaymentAuthorizedEvent'}
      OrderCaptureFailedEvent: {$ref: '#/components/messages/OrderCaptureFailedEvent'}
      OrderDisputedEvent: {$ref: '#/components/messages/OrderDisputedEvent'}
      OrderAmountReducedEvent: {$ref: '#/components/messages/OrderAmountReducedEvent'}
      OrderDebtSettledEvent: {$ref: '#/components/messages/OrderDebtSettledEvent'}
      OrderPaymentRejectedEvent: {$ref: '#/components/messages/OrderPaymentRejectedEvent'}
      OrderConfirmedEvent: {$ref: '#/components/messages/OrderConfirmedEvent'}
      OrderCancelledEvent: {$ref: '#/components/messages/OrderCancelledEvent'}
      OrderRefundedEvent: {$ref: '#/components/messages/OrderRefundedEvent'}
      OrderRefundDueEvent: {$ref: '#/components/messages/OrderRefundDueEvent'}
      OrderRefundFailedEvent: {$ref: '#/components/messages/OrderRefundFailedEvent'}
      OrderRefundMarkedAsGoodwillEvent: {$ref: '#/components/messages/OrderRefundMarkedAsGoodwillEvent'}
      OrderDispatchedEvent: {$ref: '#/components/messages/OrderDispatchedEvent'}
      OrderDeliveredEvent: {$ref: '#/components/messages/OrderDeliveredEvent'}
      OrderReadyForPickupEvent: {$ref: '#/components/messages/OrderReadyForPickupEvent'}
      OrderParcelFailedEvent: {$ref: '#/components/messages/OrderParcelFailedEvent'}
  paymentCommands:
    address: andes.payments.commands.v1
    description: What orders asks of payments. A command is sent again until it is answered, and a repeat is answered again.
    x-key: orderId
    messages:
      ChargePaymentEvent: {$ref: '#/components/messages/ChargePaymentEvent'}
      VoidPaymentEvent: {$ref: '#/components/messages/VoidPaymentEvent'}
      CapturePaymentEvent: {$ref: '#/components/messages/CapturePaymentEvent'}
      RefundPaymentEvent: {$ref: '#/components/messages/RefundPaymentEvent'}
  paymentResults:
    address: andes.payments.events.v1
    description: What the gateway did.
    x-key: orderId
    messages:
      PaymentApprovedEvent: {$ref: '#/components/messages/PaymentApprovedEvent'}
      PaymentDeclinedEvent: {$ref: '#/components/messages/PaymentDeclinedEvent'}
      PaymentActionRequiredEvent: {$ref: '#/components/messages/PaymentActionRequiredEvent'}
      PaymentVoidedEvent: {$ref: '#/components/messages/PaymentVoidedEvent'}
      PaymentAuthorizedEvent: {$ref: '#/components/messages/PaymentAuthorizedEvent'}
      PaymentCapturedEvent: {$ref: '#/components/messages/PaymentCapturedEvent'}
      CaptureFailedEvent: {$ref: '#/components/messages/CaptureFailedEvent'}
      SurplusPaymentFoundEvent: {$ref: '#/components/messages/SurplusPaymentFoundEvent'}
      DisputeChangedEvent: {$ref: '#/components/messages/DisputeChangedEvent'}
      RefundSucceededEvent: {$ref: '#/components/messages/RefundSucceededEvent'}
      RefundFailedEvent: {$ref: '#/components/messages/RefundFailedEvent'}
      RefundSupersededEvent: {$ref: '#/components/messages/RefundSupersededEvent'}
      RefundOwedEvent: {$ref: '#/components/messages/RefundOwedEvent'}
      OutsideRefundFoundEvent: {$ref: '#/components/messages/OutsideRefundFoundEvent'}
  omsCommands:
    address: andes.oms.commands.v1
    description: What orders asks of the OMS adapter. A command is sent again until it is answered.
    x-key: orderId
    messages:
      RegisterOrderEvent: {$ref: '#/components/messages/RegisterOrderEvent'}
      AdoptOmsOrderEvent: {$ref: '#/components/messages/AdoptOmsOrderEvent'}
      CancelOmsOrderEvent: {$ref: '#/components/messages/CancelOmsOrderEvent'}
      ChangeAmountToCollectEvent: {$ref: '#/components/messages/ChangeAmountToCollectEvent'}
      CancelOmsLinesEvent: {$ref: '#/components/messages/CancelOmsLinesEvent'}
      ChangeOmsAddressEvent: {$ref: '#/components/messages/ChangeOmsAddressEvent'}
      RecordOmsRefundEvent: {$ref: '#/components/messages/RecordOmsRefundEvent'}
  omsEvents:
    address: andes.oms.events.v1
    description: What the OMS did.
    x-key: orderId
    messages:
      OmsOrderRegisteredEvent: {$ref: '#/components/messages/OmsOrderRegisteredEvent'}
      OmsAmountChangedEvent: {$ref: '#/components/messages/OmsAmountChangedEvent'}
      OmsAddressChangedEvent: {$ref: '#/components/messages/OmsAddressChangedEvent'}
      OmsChangeRefusedEvent: {$ref: '#/components/messages/OmsChangeRefusedEvent'}
      OmsRegistrationDelayedEvent: {$ref: '#/components/messages/OmsRegistrationDelayedEvent'}
      OmsOrderRefusedEvent: {$ref: '#/components/messages/OmsOrderRefusedEvent'}
      OmsOrderCancelledEvent: {$ref: '#/components/messages/OmsOrderCancelledEvent'}
      OmsCancellationRefusedEvent: {$ref: '#/components/messages/OmsCancellationRefusedEvent'}
      OmsLinesCancelledEvent: {$ref: '#/components/messages/OmsLinesCancelledEvent'}
  fulfillment:
    address: andes.fulfillment.events.v1
    description: What has been shipped and delivered, as the WMS, a store, a carrier or a file says.
    x-key: orderId
    messages:
      DispatchStartedEvent: {$ref: '#/components/messages/DispatchStartedEvent'}
      DeliveryConfirmedEvent: {$ref: '#/components/messages/DeliveryConfirmedEvent'}
      FulfillmentReportedEvent: {$ref: '#/components/messages/FulfillmentReportedEvent'}
      ReportedStockChangedEvent: {$ref: '#/components/messages/ReportedStockChangedEvent'}
  orderCommands:
    address: andes.orders.commands.v1
    description: >-
      What a request's flow asks of orders, for one partner. A command is sent again until its answer is final, and
      takes effect once for its `commandId`.
    x-key: orderId
    messages:
      LookUpOrderEvent: {$ref: '#/components/messages/LookUpOrderEvent'}
      RefundOrderEvent: {$ref: '#/components/messages/RefundOrderEvent'}
      CancelOrderEvent: {$ref: '#/components/messages/CancelOrderEvent'}
      CancelOrderLinesEvent: {$ref: '#/components/messages/CancelOrderLinesEvent'}
      ReturnGoodsEvent: {$ref: '#/components/messages/ReturnGoodsEvent'}
  orderAnswers:
    address: andes.orders.answers.v1
    description: What orders tells flows. That is its answer to each command, and the arrival of returned goods.
    x-key: orderId
    messages:
      ReturnReceivedEvent: {$ref: '#/components/messages/ReturnReceivedEvent'}
      OrderLookedUpEvent: {$ref: '#/components/messages/OrderLookedUpEvent'}
      OrderCommandAnsweredEvent: {$ref: '#/components/messages/OrderCommandAnsweredEvent'}
  requestEvents:
    address: andes.requests.events.v1
    description: The life of each request, as its partner may see it.
    x-key: requestId
    messages:
      RequestUpdatedEvent: {$ref: '#/components/messages/RequestUpdatedEvent'}
  raw:
    address: 'raw.{system}.{entity}'
    description: What an adapter read, in its system's own words, but only the fields that it lists.
    x-key: key
    parameters:
      system: {description: 'The adapter, such as `wms`.'}
      entity: {description: 'The kind of row, such as `stock`.'}
    messages:
      RawRecordEvent: {$ref: '#/components/messages/RawRecordEvent'}
      RawProgressEvent: {$ref: '#/components/messages/RawProgressEvent'}
      RawRecordBatchEvent: {$ref: '#/components/messages/RawRecordBatchEvent'}

operations:
  readPrices:
    action: receive
    summary: 'Written by: erp, files. Read by: pricing, orders.'
    channel: {$ref: '#/channels/prices'}
  readSegments:
    action: receive
    summary: 'Written by: crm. Read by: pricing, orders.'
    channel: {$ref: '#/channels/segments'}
  readStockLevels:
    action: receive
    summary: 'Written by: wms, files. Read by: inventory.'
    channel: {$ref: '#/channels/stockLevels'}
  readPriceFiles:
    action: receive
    summary: 'Written by: files. Read by: pricing, orders.'
    channel: {$ref: '#/channels/priceFiles'}
  readStockFiles:
    action: receive
    summary: 'Written by: files. Read by: inventory.'
    channel: {$ref: '#/channels/stockFiles'}
  readFileChanges:
    action: receive
    summary: 'Written by: pricing, inventory. Read by: files.'
    channel: {$ref: '#/channels/fileChanges'}
  readReservations:
    action: receive
    summary: 'Written by: inventory. Read by: none in the layer.'
    channel: {$ref: '#/channels/reservations'}
  readBackorders:
    action: receive
    summary: 'Written by: inventory. Read by: orders.'
    channel: {$ref: '#/channels/backorders'}
  readStores:
    action: receive
    summary: 'Written by: inventory. Read by: inventory, only after a restore.'
    channel: {$ref: '#/channels/stores'}
  readOrderEvents:
    action: receive
    summary: 'Written by: orders. Read by: webhooks, crm.'
    channel: {$ref: '#/channels/orderEvents'}
  readPaymentCommands:
    action: receive
    summary: 'Written by: orders. Read by: payments.'
    channel: {$ref: '#/channels/paymentCommands'}
  readPaymentResults:
    action: receive
    summary: 'Written by: payments. Read by: orders.'
    channel: {$ref: '#/channels/paymentResults'}
  readOmsCommands:
    action: receive
    summary: 'Written by: orders. Read by: oms.'
    channel: {$ref: '#/channels/omsCommands'}
  readOmsEvents:
    action: receive
    summary: 'Written by: oms, orders. Read by: orders, wms.'
    channel: {$ref: '#/channels/omsEvents'}
  readFulfillment:
    action: receive
    summary: 'Written by: wms, oms, orders. Read by: inventory, orders.'
    channel: {$ref: '#/channels/fulfillment'}
  readOrderCommands:
    action: receive
    summary: 'Written by: flows. Read by: orders.'
    channel: {$ref: '#/channels/orderCommands'}
  readOrderAnswers:
    action: receive
    summary: 'Written by: orders. Read by: flows.'
    channel: {$ref: '#/channels/orderAnswers'}
  readRequestEvents:
    action: receive
    summary: 'Written by: flows. Read by: webhooks.'
    channel: {$ref: '#/channels/requestEvents'}
  readRaw:
    action: receive
    summary: 'Written by: each adapter. Read by: that adapter.'
    channel: {$ref: '#/channels/raw'}

components:
  messages:
    ProductChangedEvent:
      summary: A product as it now is. An older one never overwrites a newer one.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.product-changed.v1}
              data: {$ref: '#/components/schemas/ProductChanged'}
      examples:
        - payload:
            <<: &envelope
              specversion: '1.0'
              id: 01JC8ZB7Q2X9
              source: /andes/erp
              time: '2026-11-10T18:04:11Z'
              datacontenttype: application/json
              correlationid: 01JC8ZB7Q2X8
              traceparent: 00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00
            type: andes.product-changed.v1
            data: {sku: SKU-1001, name: Moka pot, gtin: '07701234500015', active: true,
                   changedAt: '2026-11-10T18:04:11Z', sequence: 7}
    PriceChangedEvent:
      summary: A new version of the price for a channel, a segment, both, or neither (the base price).
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-changed.v1}
              data: {$ref: '#/components/schemas/PriceChanged'}
      examples:
        - payload:
            <<: *envelope
            type: andes.price-changed.v1
            data: {sku: SKU-1001, unitPrice: '159900.00', currency: COP, priceVersion: pv_01JC8Z4T6M,
                   correction: false, changedAt: '2026-11-10T18:04:11Z', sequence: 8}
    PriceWithdrawnEvent:
      summary: A price no longer exists, so the next most specific one applies.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-withdrawn.v1}
              data: {$ref: '#/components/schemas/PriceWithdrawn'}
      examples:
        - payload:
            <<: *envelope
            type: andes.price-withdrawn.v1
            data: {sku: SKU-1001, channel: mkp-andino, priceVersion: pv_01JC8Z4T6N,
                   changedAt: '2026-11-10T18:04:11Z', sequence: 9}
    PriceFeedProgressedEvent:
      summary: Every change up to `asOf` is earlier on this topic. It has no key and goes to every partition.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-feed-progressed.v1}
              data: {$ref: '#/components/schemas/PriceFeedProgressed'}
      examples:
        - payload:
            <<: *envelope
            type: andes.price-feed-progressed.v1
            data: {asOf: '2026-11-10T18:04:11Z'}
    CustomerSegmentChangedEvent:
      summary: A customer joined a segment or, with no `segment`, left it.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.customer-segment-changed.v1}
              data: {$ref: '#/components/schemas/CustomerSegmentChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/crm
            type: andes.customer-segment-changed.v1
            data: {customerId: cus_8f3a21, segment: gold, changedAt: '2026-11-10T18:04:11Z',
                   sequence: 3}
    StockLevelChangedEvent:
      summary: What is on hand at one location. An older count never overwrites a newer one.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-level-changed.v1}
              data: {$ref: '#/components/schemas/StockLevelChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.stock-level-changed.v1
            data: {sku: SKU-1001, locationId: BOG-01, onHand: 44, feed: wms,
                   wmsAsOf: '2026-11-10T18:04:11Z', sequence: 912}
    StockCountRejectedEvent:
      summary: A feed gave a count that could not be translated. No older count may be sold until it is replaced.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-count-rejected.v1}
              data: {$ref: '#/components/schemas/StockCountRejected'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.stock-count-rejected.v1
            data: {sku: SKU-1001, locationId: BOG-01, feed: wms, wmsAsOf: '2026-11-10T18:04:11Z', sequence: 913}
    StockFeedProgressedEvent:
      summary: Every count of this feed up to `asOf` is earlier on this topic. It has no key and goes to every partition.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-feed-progressed.v1}
              data: {$ref: '#/components/schemas/StockFeedProgressed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.stock-feed-progressed.v1
            data: {feed: wms, asOf: '2026-11-10T18:04:11Z'}
    ReservationChangedEvent:
      summary: A reservation has a new status.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.reservation-changed.v1}
              data: {$ref: '#/components/schemas/ReservationChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.reservation-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, status: HELD}
    AwaitedStockArrivedEvent:
      summary: Units have arrived for an order that waits for them.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.awaited-stock-arrived.v1}
              data: {$ref: '#/components/schemas/AwaitedStockArrived'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.awaited-stock-arrived.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    LocationChangedEvent:
      summary: A location is new, or has new settings.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.location-changed.v1}
              data: {$ref: '#/components/schemas/LocationChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.location-changed.v1
            data: {storeId: BOG-01, name: Bogotá Centro, type: STORE, ships: true, pickup: true, priority: 10}
    StoreSaleRecordedEvent:
      summary: A till has sold these units.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.store-sale-recorded.v1}
              data: {$ref: '#/components/schemas/StoreSaleRecorded'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.store-sale-recorded.v1
            data: {storeId: BOG-01, saleId: T3-000418, soldAt: '2026-11-10T18:04:11Z',
                   lines: [{sku: SKU-1001, quantity: 1}]}
    StoreSaleClearedEvent:
      summary: Staff have stopped a sale from being subtracted from stock.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.store-sale-cleared.v1}
              data: {$ref: '#/components/schemas/StoreSaleCleared'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.store-sale-cleared.v1
            data: {storeId: BOG-01, saleId: T3-000418}
    OrderAcceptedEvent:
      summary: The order is saved and its stock is held.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-accepted.v1}
              data: {$ref: '#/components/schemas/OrderAccepted'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-accepted.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: PENDING_PAYMENT, sequence: 1, total: {amount: '319800.00', currency: COP}}
    OrderAwaitsCustomerEvent:
      summary: The bank asks for 3-D Secure.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-awaits-customer.v1}
              data: {$ref: '#/components/schemas/OrderAwaitsCustomer'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-awaits-customer.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: PENDING_PAYMENT, sequence: 2, nextAction: {type: REDIRECT,
                   url: 'https://bank.example/3ds/1'}}
    OrderAwaitsStockEvent:
      summary: An order that was already sold lacks units.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-awaits-stock.v1}
              data: {$ref: '#/components/schemas/OrderAwaitsStock'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-awaits-stock.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: reseller,
                   status: AWAITING_STOCK, sequence: 2}
    OrderChangedEvent:
      summary: A request has cancelled some of the order's units, or changed its address.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-changed.v1}
              data: {$ref: '#/components/schemas/OrderChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino, status: CONFIRMED,
                   sequence: 4, changeId: req_01JC8ZF6_1_0, change: LINES_CANCELLED, lines: [{lineId: '1', quantity: 1}]}
    OrderPaidEvent:
      summary: All of the money is collected.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-paid.v1}
              data: {$ref: '#/components/schemas/OrderPaid'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-paid.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: PENDING_PAYMENT, sequence: 2, total: {amount: '319800.00', currency: COP}}
    OrderPaymentAuthorizedEvent:
      summary: The bank holds the money, which is captured later.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-payment-authorized.v1}
              data: {$ref: '#/components/schemas/OrderPaymentAuthorized'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-payment-authorized.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: PENDING_PAYMENT, sequence: 2, amount: {amount: '319800.00', currency: COP}}
    OrderCaptureFailedEvent:
      summary: The held money could not be captured, so the customer owes it.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-capture-failed.v1}
              data: {$ref: '#/components/schemas/OrderCaptureFailed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-capture-failed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DISPATCHED, sequence: 5, amount: {amount: '319800.00', currency: COP}, declineCode: expired}
    OrderDisputedEvent:
      summary: The customer's bank has opened a dispute of the order's charge, or has decided it.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-disputed.v1}
              data: {$ref: '#/components/schemas/OrderDisputed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-disputed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DELIVERED, sequence: 6, amount: {amount: '319800.00', currency: COP},
                   dispute: {disputeId: du_1Mt, amount: '319800.00', status: OPEN, openedAt: '2026-11-20T09:00:00Z'}}
    OrderAmountReducedEvent:
      summary: Less is to be collected, as when units are cancelled before their money was taken.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-amount-reduced.v1}
              data: {$ref: '#/components/schemas/OrderAmountReduced'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-amount-reduced.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CONFIRMED, sequence: 4, refundId: rf_lines_7, amount: {amount: '159900.00', currency: COP},
                   refundedTotal: '0.00', waivedTotal: '159900.00'}
    OrderDebtSettledEvent:
      summary: Staff collected what the customer owed or wrote it off, or paid back a surplus payment.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-debt-settled.v1}
              data: {$ref: '#/components/schemas/OrderDebtSettled'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-debt-settled.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DELIVERED, sequence: 7, amount: {amount: '319800.00', currency: COP}, outcome: COLLECTED}
    OrderPaymentRejectedEvent:
      summary: The gateway declined the charge. `OrderCancelled` follows, unless the order waits for another attempt.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-payment-rejected.v1}
              data: {$ref: '#/components/schemas/OrderPaymentRejected'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-payment-rejected.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: PENDING_PAYMENT, sequence: 2, declineCode: insufficient_funds}
    OrderConfirmedEvent:
      summary: The order is paid and its stock is kept for good.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-confirmed.v1}
              data: {$ref: '#/components/schemas/OrderConfirmed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-confirmed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CONFIRMED, sequence: 3, total: {amount: '319800.00', currency: COP},
                   lines: [{lineId: '1', sku: SKU-1001, quantity: 2, unitPrice: '159900.00',
                   discount: '0.00', tax: '0.00'}]}
    OrderCancelledEvent:
      summary: The order will not be served.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-cancelled.v1}
              data: {$ref: '#/components/schemas/OrderCancelled'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-cancelled.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CANCELLED, sequence: 3, reason: PAYMENT_DECLINED}
    OrderRefundedEvent:
      summary: The gateway has given money back.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-refunded.v1}
              data: {$ref: '#/components/schemas/OrderRefunded'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-refunded.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CANCELLED, sequence: 4, refundId: rf_1, refund: {amount: '319800.00',
                   currency: COP}}
    OrderRefundDueEvent:
      summary: The partner collected the money, so the partner must give this back.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-refund-due.v1}
              data: {$ref: '#/components/schemas/OrderRefundDue'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-refund-due.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CANCELLED, sequence: 3, refundId: rf_1, refund: {amount: '319800.00',
                   currency: COP}}
    OrderRefundFailedEvent:
      summary: A refund did not reach the customer, even if it was announced as made. They are still owed it.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-refund-failed.v1}
              data: {$ref: '#/components/schemas/OrderRefundFailed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-refund-failed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CANCELLED, sequence: 5, refundId: rf_1, refund: {amount: '319800.00',
                   currency: COP}}
    OrderRefundMarkedAsGoodwillEvent:
      summary: A refund made at the gateway was a gift, and no longer counts toward what the customer is owed.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-refund-marked-as-goodwill.v1}
              data: {$ref: '#/components/schemas/OrderRefundMarkedAsGoodwill'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-refund-marked-as-goodwill.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CONFIRMED, sequence: 5, refundId: rf_re_3Q8x}
    ChargePaymentEvent:
      summary: Make one attempt to charge or authorise the order. At most one of its attempts keeps any money.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.charge-payment.v1}
              data: {$ref: '#/components/schemas/ChargePayment'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.charge-payment.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, partnerId: marketplace,
                   amount: '319800.00', currency: COP, sealedToken: azEAc2VhbGVk}
    VoidPaymentEvent:
      summary: >-
        Stop every attempt that has not gone through, and report the outcome either way. It may come before the
        charge. It leaves an authorisation alone unless it says `releaseAuthorization`.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.void-payment.v1}
              data: {$ref: '#/components/schemas/VoidPayment'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.void-payment.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    CapturePaymentEvent:
      summary: Take this much of the authorisation, and release the rest. Only the order's first such command counts.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.capture-payment.v1}
              data: {$ref: '#/components/schemas/CapturePayment'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.capture-payment.v1
            data: {orderId: ord_01JC8ZB7Q2X9, amount: '159900.00'}
    RefundPaymentEvent:
      summary: Give money back, once for each `refundId` of the order.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-payment.v1}
              data: {$ref: '#/components/schemas/RefundPayment'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.refund-payment.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_1, amount: '319800.00'}
    PaymentApprovedEvent:
      summary: >-
        The money is taken. This outranks any earlier or later decline or void, of any attempt. Only one attempt of an
        order is ever announced as approved or authorised, and it need not be the latest.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-approved.v1}
              data: {$ref: '#/components/schemas/PaymentApproved'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-approved.v1
            data: {orderId: ord_01JC8ZB7Q2X9, reference: pi_3Q8x}
    PaymentDeclinedEvent:
      summary: The gateway refused the charge.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-declined.v1}
              data: {$ref: '#/components/schemas/PaymentDeclined'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-declined.v1
            data: {orderId: ord_01JC8ZB7Q2X9, reference: pi_3Q8x, declineCode: insufficient_funds}
    PaymentActionRequiredEvent:
      summary: The customer must visit their bank's page, or pay a voucher.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-action-required.v1}
              data: {$ref: '#/components/schemas/PaymentActionRequired'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-action-required.v1
            data: {orderId: ord_01JC8ZB7Q2X9, reference: pi_3Q8x, nextAction: {type: REDIRECT,
                   url: 'https://bank.example/3ds/1'}}
    PaymentVoidedEvent:
      summary: >-
        No money was taken. After `PaymentAuthorized`, the authorisation was released or has lapsed. Where the gateway
        cannot withdraw an attempt, such as a voucher, the customer may still pay it, and `PaymentApproved` follows.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-voided.v1}
              data: {$ref: '#/components/schemas/PaymentVoided'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-voided.v1
            data: {orderId: ord_01JC8ZB7Q2X9, reference: pi_3Q8x}
    PaymentAuthorizedEvent:
      summary: The money is held. Like an approval, this outranks a decline or void of another attempt.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-authorized.v1}
              data: {$ref: '#/components/schemas/PaymentAuthorized'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-authorized.v1
            data: {orderId: ord_01JC8ZB7Q2X9, attempt: 1, gateway: stripe, method: CARD, reference: pi_3Q8x,
                   captureBefore: '2026-11-17T18:04:11Z'}
    PaymentCapturedEvent:
      summary: The authorised money is taken. The amount is what the gateway took, also if its dashboard was used.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.payment-captured.v1}
              data: {$ref: '#/components/schemas/PaymentCaptured'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.payment-captured.v1
            data: {orderId: ord_01JC8ZB7Q2X9, attempt: 1, gateway: stripe, method: CARD, reference: pi_3Q8x,
                   amount: '159900.00', occurredAt: '2026-11-11T09:30:00Z'}
    CaptureFailedEvent:
      summary: The money was not taken, so the customer owes it. Only `PaymentCaptured` outranks this.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.capture-failed.v1}
              data: {$ref: '#/components/schemas/CaptureFailed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.capture-failed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, failureCode: authorization_expired}
    SurplusPaymentFoundEvent:
      summary: >-
        An attempt took money after another had paid the order. The money is no part of the order's payment, and
        payments gives it back by itself. This is published again whenever its `status` changes.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.surplus-payment-found.v1}
              data: {$ref: '#/components/schemas/SurplusPaymentFound'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.surplus-payment-found.v1
            data: {orderId: ord_01JC8ZB7Q2X9, attempt: 1, gateway: stripe, method: CARD, reference: pi_3Q8x,
                   amount: '319800.00', occurredAt: '2026-11-10T18:09:00Z', status: REFUNDING}
    DisputeChangedEvent:
      summary: The customer's bank opened a chargeback, or it has ended. A lost one can still be won later.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.dispute-changed.v1}
              data: {$ref: '#/components/schemas/DisputeChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.dispute-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, disputeId: du_1Mt, attempt: 1, gateway: stripe, method: CARD,
                   reference: pi_3Q8x, amount: '319800.00', status: OPEN, reason: fraudulent, isSurplus: false,
                   openedAt: '2026-11-20T10:00:00Z', occurredAt: '2026-11-20T10:00:00Z'}
    RefundSucceededEvent:
      summary: The money is on its way back.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-succeeded.v1}
              data: {$ref: '#/components/schemas/RefundSucceeded'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.refund-succeeded.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_1}
    RefundFailedEvent:
      summary: The refund was not made, and needs an operator. It can follow `RefundSucceeded`, and is final.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-failed.v1}
              data: {$ref: '#/components/schemas/RefundFailed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.refund-failed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_1, failureCode: exceeds_payment}
    RefundSupersededEvent:
      summary: >-
        The refund was not attempted, because the gateway has an outside refund or a dispute that the command did not
        list. Orders works out what it still owes, and asks again under a new `refundId`.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-superseded.v1}
              data: {$ref: '#/components/schemas/RefundSuperseded'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.refund-superseded.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_1}
    RefundOwedEvent:
      summary: The gateway has no way to make this refund, so staff must pay it by hand. This is final.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-owed.v1}
              data: {$ref: '#/components/schemas/RefundOwed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.refund-owed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_1, amount: '319800.00'}
    OutsideRefundFoundEvent:
      summary: >-
        The gateway has a refund that Andes did not ask for, such as one from its dashboard. It is published again,
        with `failed`, if that refund later fails or is cancelled.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.outside-refund-found.v1}
              data: {$ref: '#/components/schemas/OutsideRefundFound'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/payments
            type: andes.outside-refund-found.v1
            data: {orderId: ord_01JC8ZB7Q2X9, reference: re_3Q8x, amount: '30000.00', failed: false}
    RegisterOrderEvent:
      summary: Create the confirmed order in the OMS. The adapter fetches the address over gRPC.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.register-order.v1}
              data: {$ref: '#/components/schemas/RegisterOrder'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.register-order.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   fulfillmentType: DELIVERY, locationId: BOG-01, total: {amount: '319800.00',
                   currency: COP}, taxIncluded: true, lines: [{lineId: '1', sku: SKU-1001, quantity: 2,
                   unitPrice: '159900.00', discount: '0.00', tax: '0.00'}], charges: []}
    ChangeAmountToCollectEvent:
      summary: Tell the OMS that an order which is paid on delivery collects another amount.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.change-amount-to-collect.v1}
              data: {$ref: '#/components/schemas/ChangeAmountToCollect'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.change-amount-to-collect.v1
            data: {orderId: ord_01JC8ZB7Q2X9, revision: 1, amountToCollect: '159900.00'}
    CancelOmsLinesEvent:
      summary: Ask the OMS to stop all of these units, or none. If it agrees, the answer is `OmsLinesCancelled`.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.cancel-oms-lines.v1}
              data: {$ref: '#/components/schemas/CancelOmsLines'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.cancel-oms-lines.v1
            data: {orderId: ord_01JC8ZB7Q2X9, omsOrderId: SO-100045, changeId: req_01JC8ZF6_1_0_0,
                   lines: [{lineId: '1', sku: SKU-1001, quantity: 1}]}
    ChangeOmsAddressEvent:
      summary: Ask the OMS to deliver to another address. The adapter fetches it over gRPC.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.change-oms-address.v1}
              data: {$ref: '#/components/schemas/ChangeOmsAddress'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.change-oms-address.v1
            data: {orderId: ord_01JC8ZB7Q2X9, omsOrderId: SO-100045, changeId: req_01JC8ZF6_1_0_0}
    RecordOmsRefundEvent:
      summary: Tell the OMS of a return, or of a refund that is for no goods. It is sent once, and has no answer.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.record-oms-refund.v1}
              data: {$ref: '#/components/schemas/RecordOmsRefund'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.record-oms-refund.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refundId: rf_req_01JC8ZF6_1_0_0, omsOrderId: SO-100045,
                   refund: {amount: '159900.00', currency: COP},
                   lines: [{lineId: '1', sku: SKU-1001, quantity: 1}]}
    OmsAddressChangedEvent:
      summary: The OMS has the address of this change.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-address-changed.v1}
              data: {$ref: '#/components/schemas/OmsAddressChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-address-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, changeId: req_01JC8ZF6_1_0_0}
    OmsChangeRefusedEvent:
      summary: The OMS will not cancel those units, or take that address. It has changed nothing.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-change-refused.v1}
              data: {$ref: '#/components/schemas/OmsChangeRefused'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-change-refused.v1
            data: {orderId: ord_01JC8ZB7Q2X9, changeId: req_01JC8ZF6_1_0_0, refusalCode: PICKED}
    OmsAmountChangedEvent:
      summary: The OMS has this revision of the amount to collect.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-amount-changed.v1}
              data: {$ref: '#/components/schemas/OmsAmountChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-amount-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, revision: 1}
    OmsOrderRegisteredEvent:
      summary: The OMS holds the order.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-order-registered.v1}
              data: {$ref: '#/components/schemas/OmsOrderRegistered'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-order-registered.v1
            data: {orderId: ord_01JC8ZB7Q2X9, omsOrderId: SO-100045}
    OmsRegistrationDelayedEvent:
      summary: The OMS could not be reached. The adapter keeps trying.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-registration-delayed.v1}
              data: {$ref: '#/components/schemas/OmsRegistrationDelayed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-registration-delayed.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    OmsOrderRefusedEvent:
      summary: The OMS will not take the order, which waits for an operator.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-order-refused.v1}
              data: {$ref: '#/components/schemas/OmsOrderRefused'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-order-refused.v1
            data: {orderId: ord_01JC8ZB7Q2X9, refusalCode: UNKNOWN_WAREHOUSE}
    OrderDispatchedEvent:
      summary: A parcel has left.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-dispatched.v1}
              data: {$ref: '#/components/schemas/OrderDispatched'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-dispatched.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DISPATCHED, sequence: 4, shipment: {shipmentId: '90017',
                   lines: [{lineId: '1', quantity: 2}], dispatchedAt: '2026-11-10T18:04:11Z'}}
    OrderDeliveredEvent:
      summary: All that was not cancelled has arrived.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-delivered.v1}
              data: {$ref: '#/components/schemas/OrderDelivered'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-delivered.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DELIVERED, sequence: 5}
    OrderReadyForPickupEvent:
      summary: The customer can come for the order, until `collectBy`.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-ready-for-pickup.v1}
              data: {$ref: '#/components/schemas/OrderReadyForPickup'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-ready-for-pickup.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: CONFIRMED, sequence: 4, collectBy: '2026-11-17T18:04:11Z'}
    OrderParcelFailedEvent:
      summary: A parcel was lost, or was returned to the sender.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-parcel-failed.v1}
              data: {$ref: '#/components/schemas/OrderParcelFailed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-parcel-failed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, externalOrderId: MKP-778899, channel: mkp-andino,
                   status: DISPATCHED, sequence: 5, shipment: {shipmentId: '90017',
                   lines: [{lineId: '1', quantity: 2}], dispatchedAt: '2026-11-10T18:04:11Z', failure: LOST,
                   failedAt: '2026-11-16T09:00:00Z'}}
    ProductListedEvent:
      summary: A price file names this SKU. It is made, active everywhere, only if it is unknown.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.product-listed.v1}
              data: {$ref: '#/components/schemas/ProductListed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/files
            type: andes.product-listed.v1
            data: {sku: SKU-1001, name: Moka}
    DispatchStartedEvent:
      summary: A parcel has left. A later one with its `shipmentId` can add units, or change the carrier or tracking number.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.dispatch-started.v1}
              data: {$ref: '#/components/schemas/DispatchStarted'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.dispatch-started.v1
            data: {orderId: ord_01JC8ZB7Q2X9, shipmentId: '90017', lines: [{sku: SKU-1001,
                   quantity: 2}], trackingNumber: TRK90017, occurredAt: '2026-11-10T18:04:11Z',
                   postedBy: '2026-11-10T18:04:11Z'}
    DeliveryConfirmedEvent:
      summary: A parcel has arrived. This may come before its dispatch.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.delivery-confirmed.v1}
              data: {$ref: '#/components/schemas/DeliveryConfirmed'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.delivery-confirmed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, shipmentId: '90017', occurredAt: '2026-11-10T18:04:11Z'}
    FulfillmentReportedEvent:
      summary: What a store, a carrier, a file, an adapter or staff have reported. It takes effect once for its `client` and `eventId`.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.fulfillment-reported.v1}
              data: {$ref: '#/components/schemas/FulfillmentReported'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.fulfillment-reported.v1
            data: {client: store, eventId: BOG-01-000417, orderId: ord_01JC8ZB7Q2X9, type: DISPATCHED,
                   lines: [{sku: SKU-1001, quantity: 2}], receivedAt: '2026-11-10T18:04:11Z'}
    ReportedStockChangedEvent:
      summary: All of an order's units that have left, but not in a parcel of the WMS's. It replaces the one before.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.reported-stock-changed.v1}
              data: {$ref: '#/components/schemas/ReportedStockChanged'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.reported-stock-changed.v1
            data: {orderId: ord_01JC8ZB7Q2X9, wmsLines: [],
                   parcels: [{leftAt: '2026-11-10T18:04:11Z', lines: [{sku: SKU-1001, quantity: 2}]}]}
    AdoptOmsOrderEvent:
      summary: An order that the OMS already has was imported. It is sent once, and has no answer.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.adopt-oms-order.v1}
              data: {$ref: '#/components/schemas/AdoptOmsOrder'}
      examples:
        - payload:
            <<: *envelope
            type: andes.adopt-oms-order.v1
            source: /andes/orders
            subject: ord_01JC8ZB7Q2X9
            data: {orderId: ord_01JC8ZB7Q2X9, omsOrderId: SO-88120, externalOrderId: WEB-1041, channel: web,
                   total: {amount: '100.00', currency: COP},
                   sale: {fulfillmentType: DELIVERY, storeId: BOG-01, taxIncluded: true, charges: [], stores: ['*'],
                          unknownSkus: [], listPrices: [],
                          lines: [{lineId: '1', sku: SKU-1001, quantity: 1, unitPrice: '100.00', discount: '0.00',
                                   tax: '0.00'}]}}
    CancelOmsOrderEvent:
      summary: Ask the OMS to stop the order. If it agrees, it will not take that order later either.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.cancel-oms-order.v1}
              data: {$ref: '#/components/schemas/CancelOmsOrder'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.cancel-oms-order.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    OmsOrderCancelledEvent:
      summary: The OMS has stopped the order before anything shipped, as asked or by itself.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-order-cancelled.v1}
              data: {$ref: '#/components/schemas/OmsOrderCancelled'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-order-cancelled.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    OmsCancellationRefusedEvent:
      summary: It is too late to stop the order.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-cancellation-refused.v1}
              data: {$ref: '#/components/schemas/OmsCancellationRefused'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-cancellation-refused.v1
            data: {orderId: ord_01JC8ZB7Q2X9}
    OmsLinesCancelledEvent:
      summary: These units will not ship, as after a short pick.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.oms-lines-cancelled.v1}
              data: {$ref: '#/components/schemas/OmsLinesCancelled'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/oms
            type: andes.oms-lines-cancelled.v1
            data: {orderId: ord_01JC8ZB7Q2X9, cancellationId: '5120', lines: [{lineId: '1',
                   quantity: 1}]}
    LookUpOrderEvent:
      summary: Say where this order stands, and what returning these units would refund.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.look-up-order.v1}
              data: {$ref: '#/components/schemas/LookUpOrder'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.look-up-order.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, partnerId: shop,
                   lines: [{lineId: '1', quantity: 1}]}
    RefundOrderEvent:
      summary: Give this much back.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.refund-order.v1}
              data: {$ref: '#/components/schemas/RefundOrder'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.refund-order.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, partnerId: shop, amount: '159900.00',
                   lines: [{lineId: '1', quantity: 1}], ifRefundCount: 0}
    CancelOrderEvent:
      summary: Stop this order if the OMS agrees, then release and refund it.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.cancel-order.v1}
              data: {$ref: '#/components/schemas/CancelOrder'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.cancel-order.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, partnerId: shop}
    ReturnReceivedEvent:
      summary: >-
        Goods that the customer sent back have arrived. They may be only a part of a return, and may come before it is
        approved.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.return-received.v1}
              data: {$ref: '#/components/schemas/ReturnReceived'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.return-received.v1
            data: {orderId: ord_01JC8ZB7Q2X9, receiptId: store/BOG-01-000502, receivedAt: '2026-11-20T15:00:00Z',
                   goods: [{sku: SKU-1001, quantity: 1}]}
    CancelOrderLinesEvent:
      summary: Stop all of these units if the OMS agrees, then release and refund them. Otherwise stop none.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.cancel-order-lines.v1}
              data: {$ref: '#/components/schemas/CancelOrderLines'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.cancel-order-lines.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, partnerId: shop,
                   lines: [{lineId: '1', quantity: 1}]}
    ReturnGoodsEvent:
      summary: Take these delivered units back, and refund what was paid for them, which may be nothing.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.return-goods.v1}
              data: {$ref: '#/components/schemas/ReturnGoods'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.return-goods.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, partnerId: shop,
                   lines: [{lineId: '1', quantity: 1}], limits: {COP: '200000'}}
    OrderLookedUpEvent:
      summary: The order as it now is.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-looked-up.v1}
              data: {$ref: '#/components/schemas/OrderLookedUp'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-looked-up.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, status: DELIVERED, currency: COP,
                   total: '319800.00', refunded: '0.00', refundable: '319800.00', refundCount: 0,
                   lines: [{lineId: '1', sku: SKU-1001, quantity: 2, unitPrice: '159900.00', total: '319800.00',
                            delivered: 2, refunded: 0, returnable: 2}],
                   quote: {returnable: true, refusal: '', amount: '159900.00', refundedAfter: '159900.00',
                           goods: [{sku: SKU-1001, quantity: 1}]}}
    OrderCommandAnsweredEvent:
      summary: Where a command stands. Only `PENDING` can change.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.order-command-answered.v1}
              data: {$ref: '#/components/schemas/OrderCommandAnswered'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/orders
            type: andes.order-command-answered.v1
            data: {commandId: req_01JC8ZF6_1_0_0, orderId: ord_01JC8ZB7Q2X9, outcome: REFUSED,
                   refusal: ALREADY_SHIPPED, status: DISPATCHED, refunded: '0.00'}
    RequestUpdatedEvent:
      summary: A request has a new entry in its history.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.request-updated.v1}
              data: {$ref: '#/components/schemas/RequestUpdated'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/flows
            type: andes.request-updated.v1
            data: {requestId: req_01JC8ZF6, type: return, orderId: ord_01JC8ZB7Q2X9, state: refunded,
                   status: COMPLETED, sequence: 3}
    PriceBatchImportedEvent:
      summary: Up to 1,000 rows of a file of prices, changed or not.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-batch-imported.v1}
              data: {$ref: '#/components/schemas/PriceBatchImported'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/files
            type: andes.price-batch-imported.v1
            data:
              entity: prices
              importId: imp_01JC8Z3M5Q
              asOf: '2026-11-10T18:00:00Z'
              rows: {skus: [SKU-1001], names: [Camiseta], channels: [web], segments: [null], unitPrices: ['159900.00'],
                     currencies: [COP], corrections: [false], validFrom: [null], validTo: ['2026-12-01T05:00:00Z'],
                     priceVersions: [pv_f5b1c09e2a7d34f6081aa], sequences: [912]}
    StockBatchImportedEvent:
      summary: Up to 1,000 rows of a file of counts, changed or not.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-batch-imported.v1}
              data: {$ref: '#/components/schemas/StockBatchImported'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/files
            type: andes.stock-batch-imported.v1
            data:
              entity: stock
              importId: imp_01JC8Z3M5Q
              asOf: '2026-11-10T18:00:00Z'
              rows: {skus: [SKU-1001, SKU-1002], locationIds: [BOG-01, BOG-01], onHand: [44, 0], safetyBuffers: [2, null],
                     sequences: [912, 913]}
    PriceBatchAppliedEvent:
      summary: The rows of an imported batch that did not merely repeat an earlier file.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-batch-applied.v1}
              data: {$ref: '#/components/schemas/PriceBatchApplied'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/pricing
            type: andes.price-batch-applied.v1
            data:
              entity: prices
              importId: imp_01JC8Z3M5Q
              asOf: '2026-11-10T18:00:00Z'
              rows: {skus: [SKU-1001], names: [Camiseta], channels: [web], segments: [null], unitPrices: ['159900.00'],
                     currencies: [COP], corrections: [false], validFrom: [null], validTo: ['2026-12-01T05:00:00Z'],
                     priceVersions: [pv_f5b1c09e2a7d34f6081aa], sequences: [912]}
    StockBatchAppliedEvent:
      summary: The rows of an imported batch that neither repeated an earlier file nor were too old.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-batch-applied.v1}
              data: {$ref: '#/components/schemas/StockBatchApplied'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/inventory
            type: andes.stock-batch-applied.v1
            data:
              entity: stock
              importId: imp_01JC8Z3M5Q
              asOf: '2026-11-10T18:00:00Z'
              rows: {skus: [SKU-1001, SKU-1002], locationIds: [BOG-01, BOG-01], onHand: [44, 0], safetyBuffers: [2, null],
                     sequences: [912, 913]}
    ProductBatchEvent:
      summary: Up to 500 changed products. Each is also published singly, so your own consumers can ignore this.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.product-batch.v1}
              data: {$ref: '#/components/schemas/ProductBatch'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/erp
            type: andes.product-batch.v1
            rowtype: andes.product-changed.v1
            data:
              sku: SKU-1001
              rows: [{sku: SKU-1001, name: Camiseta, active: true, changedAt: '2026-11-10T18:04:11Z', sequence: 7}]
    PriceBatchEvent:
      summary: Up to 500 of a feed's changed prices. Each is also published singly, so your own consumers can ignore this.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.price-batch.v1}
              data: {$ref: '#/components/schemas/PriceBatch'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/erp
            type: andes.price-batch.v1
            rowtype: andes.price-changed.v1
            data:
              sku: SKU-1001
              rows: [{sku: SKU-1001, unitPrice: '159900.00', currency: COP, priceVersion: pv_01JC8Z4T6M,
                      correction: false, changedAt: '2026-11-10T18:04:11Z', sequence: 8}]
    StockLevelBatchEvent:
      summary: Up to 500 of a feed's counts. Each is also published singly, so your own consumers can ignore this.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.stock-level-batch.v1}
              data: {$ref: '#/components/schemas/StockLevelBatch'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.stock-level-batch.v1
            rowtype: andes.stock-level-changed.v1
            data:
              sku: SKU-1001
              rows: [{sku: SKU-1001, locationId: BOG-01, onHand: 44, feed: wms, wmsAsOf: '2026-11-10T18:04:11Z',
                      sequence: 912}]
    RawRecordBatchEvent:
      summary: Up to 500 rows of the system. Each is also published singly, so your own consumers can ignore this.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.raw-record-batch.v1}
              data: {$ref: '#/components/schemas/RawRecordBatch'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.raw-record-batch.v1
            rowtype: andes.raw-record.v1
            data:
              system: wms
              entity: stock
              key: SKU-1001
              rows: [{system: wms, entity: stock, key: SKU-1001, fields: {itm_cd: SKU-1001, qty_oh: '44.000'},
                      deleted: false, changedAt: '2026-11-10T18:04:11Z', doubtfulTime: false, sequence: 912}]
    RawRecordEvent:
      summary: One row of the system.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.raw-record.v1}
              data: {$ref: '#/components/schemas/RawRecord'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.raw-record.v1
            data: {system: wms, entity: stock, key: SKU-1001, fields: {itm_cd: SKU-1001,
                   qty_oh: '44.000'}, deleted: false, changedAt: '2026-11-10T18:04:11Z',
                   doubtfulTime: false, sequence: 912}
    RawProgressEvent:
      summary: Every row changed up to `asOf` is earlier on this topic. It goes to every partition.
      payload:
        allOf:
          - $ref: '#/components/schemas/Envelope'
          - type: object
            required: [type, data]
            properties:
              type: {type: string, const: andes.raw-progress.v1}
              data: {$ref: '#/components/schemas/RawProgress'}
      examples:
        - payload:
            <<: *envelope
            source: /andes/wms
            type: andes.raw-progress.v1
            data: {system: wms, entity: stock, asOf: '2026-11-10T18:04:11Z'}

  schemas:
    Envelope:
      type: object
      description: The CloudEvents attributes of every message.
      required: [specversion, id, source, time, datacontenttype, correlationid, traceparent]
      properties:
        specversion: {type: string, const: '1.0'}
        id: {type: string, minLength: 1}
        source: {type: string, description: The service or adapter that wrote it.}
        subject: {type: string, description: The key.}
        time: {type: string, format: date-time}
        datacontenttype: {type: string, const: application/json}
        correlationid: {type: string, description: The id of the request that set this off.}
        traceparent: {type: string, description: W3C trace context., pattern: '^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$'}
        partnerid: {type: string, description: The partner whose order this concerns.}
        copyof: {type: string, description: 'On a row that a batch also holds: a file''s `importId`, or the `id` of a feed''s batch.'}
        rowtype: {type: string, description: 'On a feed''s batch: the `type` that each of its rows has as a single event.'}
    OrderLine:
      type: object
      required: [lineId, sku, quantity, unitPrice, discount, tax]
      properties:
        lineId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer, minimum: 1}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        discount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        tax: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    ProductChanged:
      type: object
      required: [sku, active, changedAt, sequence]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        name: {type: string}
        gtin: {type: string}
        active: {type: boolean}
        channels: {type: array, description: Absent for every channel., items: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        changedAt: {type: string, format: date-time}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
    PriceChanged:
      type: object
      required: [sku, unitPrice, currency, priceVersion, correction, changedAt, sequence]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        channel: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        segment: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        currency: {$ref: '../vocabulary.yaml#/components/schemas/Currency'}
        priceVersion: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        correction: {type: boolean, description: Ends all earlier versions at once.}
        validFrom:
          type: string
          format: date-time
          description: >-
            When the price starts. A SKU, channel and segment have one row for each `validFrom`, and one for each
            `validTo` that has no `validFrom`. This event replaces only that row. The valid row that began last wins.
        validTo: {type: string, format: date-time, description: The first moment at which it no longer applies.}
        changedAt: {type: string, format: date-time}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
    PriceWithdrawn:
      type: object
      required: [sku, priceVersion, changedAt, sequence]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        channel: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        segment: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        priceVersion: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        suspended:
          type: boolean
          description: >-
            The source has a price here, but it cannot be trusted. Until the next version no less specific price
            applies in its place, and all earlier versions end at once.
        validFrom: {type: string, format: date-time, description: 'With `validTo`, it names the row, as in `PriceChanged`.'}
        validTo: {type: string, format: date-time, description: A suspension holds only between the two.}
        changedAt: {type: string, format: date-time}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
    PriceFeedProgressed:
      type: object
      required: [asOf]
      properties:
        asOf: {type: string, format: date-time}
        heldBack: {type: array, description: 'SKUs with a change that could not be translated, for which this does not hold.', items: {type: string}}
    CustomerSegmentChanged:
      type: object
      required: [customerId, changedAt, sequence]
      properties:
        customerId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        segment: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        changedAt: {type: string, format: date-time}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
    StockLevelChanged:
      type: object
      required: [sku, locationId, onHand, wmsAsOf, sequence]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        locationId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        onHand: {type: integer, minimum: 0, maximum: 1000000000000}
        safetyBuffer: {type: integer, minimum: 0, maximum: 1000000000000, description: Replaces the channel's buffer for this SKU.}
        feed: {type: string, description: 'The feed whose progress keeps it fresh, such as `wms`. A count from a file has none, and stands only until the level''s feed has progressed past it.'}
        wmsAsOf: {type: string, format: date-time, description: 'When the source held this figure.'}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
        doubtfulTime: {type: boolean, description: 'The time was ambiguous, so the count can only lower the figure, like one from the future.'}
    StockCountRejected:
      type: object
      required: [sku, feed, wmsAsOf, sequence]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        locationId: {type: string, description: 'Absent if it is not known. The SKU is then in the feed''s `heldBack`, and none of its older counts from this feed may be sold.'}
        feed: {type: string}
        wmsAsOf: {type: string, format: date-time, description: 'When the source''s row changed.'}
        sequence: {type: integer, minimum: 0, description: Breaks a tie between equal times.}
    StockFeedProgressed:
      type: object
      required: [feed, asOf]
      properties:
        feed: {type: string}
        intervalSeconds: {type: number, minimum: 0, description: How often the feed reads its source.}
        asOf: {type: string, format: date-time}
        heldBack: {type: array, description: 'SKUs with a change that could not be translated, for which this does not hold.', items: {type: string}}
    ReservationChanged:
      type: object
      required: [orderId, status]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        status: {type: string, x-extensible-enum: [HELD, CONFIRMED, CONSUMED, RELEASED, EXPIRED]}
    AwaitedStockArrived:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
    LocationChanged:
      type: object
      required: [storeId, name, type, ships, pickup, priority]
      properties:
        storeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        name: {$ref: '../vocabulary.yaml#/components/schemas/Label'}
        type: {type: string, x-extensible-enum: [STORE, WAREHOUSE]}
        latitude: {$ref: '../vocabulary.yaml#/components/schemas/Latitude'}
        longitude: {$ref: '../vocabulary.yaml#/components/schemas/Longitude'}
        ships: {type: boolean}
        pickup: {type: boolean}
        priority: {type: integer}
        saleLagSeconds: {type: integer, description: Absent if the installation's default applies.}
    StoreSaleRecorded:
      type: object
      required: [storeId, saleId, soldAt, lines]
      properties:
        storeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        saleId: {$ref: '../vocabulary.yaml#/components/schemas/Label'}
        soldAt: {type: string, format: date-time}
        lines: {type: array, description: Each SKU once., items: {$ref: '#/components/schemas/SoldItem'}}
    SoldItem:
      type: object
      required: [sku, quantity]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer, minimum: 1}
    StoreSaleCleared:
      type: object
      required: [storeId, saleId]
      properties:
        storeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        saleId: {$ref: '../vocabulary.yaml#/components/schemas/Label'}
    OrderAccepted:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, total]
      properties:
        <<: &order
          orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
          externalOrderId: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
          channel: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
          status: {$ref: '../vocabulary.yaml#/components/schemas/OrderStatus'}
          sequence: {type: integer, minimum: 1, description: Grows with each event of the order.}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        paymentMode: {$ref: '../vocabulary.yaml#/components/schemas/PaymentMode'}
        paymentMethod: {type: string}
        waitsAfterDecline: {type: boolean}
        isSourced: {type: boolean, description: The order named no store.}
        prepaid: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Prepaid'}}
        sale: {$ref: '#/components/schemas/Sale'}
    Sale:
      type: object
      description: What an order that was already sold is for. It lets a restore rebuild one that is not confirmed yet.
      required: [fulfillmentType, taxIncluded, lines, charges, stores, unknownSkus, listPrices]
      properties:
        customerId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        fulfillmentType: {type: string, x-extensible-enum: [DELIVERY, PICKUP]}
        storeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        taxIncluded: {type: boolean}
        lines: {type: array, items: {$ref: '#/components/schemas/OrderLine'}}
        charges: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Charge'}}
        stores: {type: array, description: The stores of its partner's token., items: {type: string}}
        unknownSkus: {type: array, items: {type: string}}
        listPrices: {type: array, items: {$ref: '#/components/schemas/LineListPrice'}}
    LineListPrice:
      type: object
      required: [lineId, price]
      properties:
        lineId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        price: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
    OrderAwaitsCustomer:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, nextAction]
      properties:
        <<: *order
        nextAction: {$ref: '../vocabulary.yaml#/components/schemas/NextAction'}
    OrderAwaitsStock:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence]
      properties:
        <<: *order
    OrderChanged:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, changeId, change]
      properties:
        <<: *order
        changeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        change: {type: string, x-extensible-enum: [LINES_CANCELLED, ADDRESS_CHANGED]}
        lines: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/LineQuantity'}}
    OrderPaid:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, total]
      properties:
        <<: *order
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        amount:
          description: What was collected, which leaves out what was prepaid or cancelled first.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Money'}]
    OrderPaymentAuthorized:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, amount]
      properties:
        <<: *order
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
    OrderCaptureFailed:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, amount, declineCode]
      properties:
        <<: *order
        amount:
          description: What the customer owes.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Money'}]
        declineCode: {type: string}
    OrderDisputed:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, amount, dispute]
      properties:
        <<: *order
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        dispute: {$ref: '../vocabulary.yaml#/components/schemas/Dispute'}
    OrderDebtSettled:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, amount, outcome]
      properties:
        <<: *order
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        outcome: {type: string, enum: [COLLECTED, WRITTEN_OFF, SURPLUS_PAID_BACK]}
    OrderPaymentRejected:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, declineCode]
      properties:
        <<: *order
        declineCode: {type: string}
        attempt: {type: integer, description: 'The attempt''s number, if the order may have several.'}
    OrderConfirmed:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, total, lines]
      properties:
        <<: *order
        customerId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        lines: {type: array, items: {$ref: '#/components/schemas/OrderLine'}}
    OrderCancelled:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, reason]
      properties:
        <<: *order
        reason: {$ref: '../vocabulary.yaml#/components/schemas/CancellationReason'}
    OrderRefunded:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, refundId, refund]
      properties:
        <<: *order
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refund: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        refundedTotal: &refundedTotal
          description: All that the customer has had back or is owed on this order so far, this refund included.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        waivedTotal: &waivedTotal
          description: All that has been taken off this order before it was collected. It is in addition to `refundedTotal`.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
    OrderAmountReduced:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, refundId, amount, refundedTotal, waivedTotal]
      properties:
        <<: *order
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount:
          description: What the customer now pays in all, apart from what was prepaid.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Money'}]
        refundedTotal: *refundedTotal
        waivedTotal: *waivedTotal
    OrderRefundDue:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, refundId, refund]
      properties:
        <<: *order
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refund: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        refundedTotal: *refundedTotal
        waivedTotal: *waivedTotal
        owedBy: {$ref: '../vocabulary.yaml#/components/schemas/RefundPayer'}
        prepaid: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Prepaid'}}
    OrderRefundFailed:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, refundId, refund]
      properties:
        <<: *order
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refund: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        refundedTotal: *refundedTotal
        waivedTotal: *waivedTotal
    OrderRefundMarkedAsGoodwill:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, refundId]
      properties:
        <<: *order
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
    ChargePayment:
      type: object
      required: [orderId, externalOrderId, partnerId, amount, currency, sealedToken]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        externalOrderId: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
        partnerId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        currency: {$ref: '../vocabulary.yaml#/components/schemas/Currency'}
        sealedToken:
          type: string
          description: >-
            What the customer pays with, sealed (HPKE) to payments' key and to this order, in base64. It opens to the
            card's token alone, or to a line break and then the JSON object `{token, details, email}`.
        attempt: &attempt {type: integer, minimum: 1, description: Which of the order's attempts. The first if absent.}
        gateway: &gateway {type: string, description: The gateway's name. `stripe` if absent.}
        method: &method {type: string, description: '`CARD`, `TRANSFER`, `WALLET` or `CASH`. `CARD` if absent.'}
        authorizeOnly: {type: boolean, description: 'Hold the money, and wait for `CapturePayment`.'}
    VoidPayment:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        attempt: {type: integer, minimum: 1, description: The order's latest attempt. The first if absent.}
        releaseAuthorization: {type: boolean, description: 'Also release an authorisation, unless its capture was asked for.'}
    CapturePayment:
      type: object
      required: [orderId, amount]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    RefundPayment:
      type: object
      required: [orderId, refundId, amount]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        knownOutsideRefunds:
          type: array
          description: The `reference` of each outside refund that `amount` already allows for.
          items: {type: string}
        knownDisputes:
          type: array
          description: >-
            The `disputeId` of each dispute that `amount` already allows for. If this is absent, a dispute never
            supersedes the refund. Either way, a refund waits while a dispute is open.
          items: {type: string}
    PaymentApproved:
      type: object
      required: [orderId, reference]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        reference: {type: string}
        attempt: *attempt
        gateway: *gateway
        method: *method
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        occurredAt: &moved {type: string, format: date-time, description: 'When the money moved, by the gateway''s clock if it says.'}
    PaymentDeclined:
      type: object
      required: [orderId, declineCode]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        reference: {type: string}
        declineCode: {type: string}
        attempt: *attempt
    PaymentActionRequired:
      type: object
      required: [orderId, reference, nextAction]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        reference: {type: string}
        nextAction: {$ref: '../vocabulary.yaml#/components/schemas/NextAction'}
        attempt: *attempt
    PaymentVoided:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        reference: {type: string}
        attempt: *attempt
    PaymentAuthorized:
      type: object
      required: [orderId, attempt, gateway, method, reference, captureBefore]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        attempt: *attempt
        gateway: *gateway
        method: *method
        reference: {type: string}
        captureBefore: {type: string, format: date-time, description: When the authorisation lapses.}
    PaymentCaptured:
      type: object
      required: [orderId, attempt, gateway, method, reference, amount, occurredAt]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        attempt: *attempt
        gateway: *gateway
        method: *method
        reference: {type: string}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        occurredAt: *moved
    CaptureFailed:
      type: object
      required: [orderId, failureCode]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        failureCode: {type: string}
    SurplusPaymentFound:
      type: object
      required: [orderId, attempt, gateway, method, reference, amount, occurredAt, status]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        attempt: *attempt
        gateway: *gateway
        method: *method
        reference: {type: string}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        occurredAt: *moved
        status:
          type: string
          description: '`OWED`: the gateway could not give it back, so staff must. That can follow `REFUNDED`.'
          enum: [REFUNDING, REFUNDED, OWED]
        refundReference: {type: string, description: The gateway's id for the refund.}
        refundedAt: {type: string, format: date-time, description: Absent with `REFUNDED` if a lost dispute took the money back.}
    DisputeChanged:
      type: object
      required: [orderId, disputeId, attempt, gateway, method, reference, amount, status, isSurplus, openedAt, occurredAt]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        disputeId: {type: string, description: The gateway's id for the dispute.}
        attempt: *attempt
        gateway: *gateway
        method: *method
        reference: {type: string, description: The gateway's id for the charge.}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        status: {type: string, enum: [OPEN, WON, LOST]}
        reason: {type: string, description: The gateway's code for what the customer claims.}
        isSurplus: {type: boolean, description: 'It is about a surplus payment, and not about the one that paid the order.'}
        openedAt: {type: string, format: date-time}
        occurredAt: {type: string, format: date-time, description: When Andes first saw it in this status.}
    RefundSucceeded:
      type: object
      required: [orderId, refundId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        reference: {type: string, description: The gateway's id for the refund.}
        occurredAt: *moved
    RefundFailed:
      type: object
      required: [orderId, refundId, failureCode]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        failureCode: {type: string}
    RefundSuperseded:
      type: object
      required: [orderId, refundId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
    RefundOwed:
      type: object
      required: [orderId, refundId, amount]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    OutsideRefundFound:
      type: object
      required: [orderId, reference, amount, failed]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        reference: {type: string, description: The gateway's id for the refund.}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        failed: {type: boolean, description: The money did not reach the customer after all. This is final.}
        occurredAt: *moved
    RegisterOrder:
      type: object
      required: [orderId, externalOrderId, channel, fulfillmentType, locationId, total, taxIncluded, lines, charges]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        externalOrderId: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
        channel: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        customerId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        fulfillmentType: {type: string, x-extensible-enum: [DELIVERY, PICKUP]}
        locationId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        taxIncluded: {type: boolean}
        lines: {type: array, items: {$ref: '#/components/schemas/OrderLine'}}
        charges: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Charge'}}
        allocations:
          type: array
          description: Where each line's units are reserved. If absent, they are all at `locationId`.
          items: {$ref: '#/components/schemas/OmsAllocation'}
        payment: {$ref: '#/components/schemas/OmsPayment'}
    OmsAllocation:
      type: object
      required: [lineId, storeId, quantity]
      properties:
        lineId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        storeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        quantity: {type: integer, minimum: 1}
    OmsPayment:
      type: object
      description: How the order is paid. Only an order that is paid on delivery has `amountToCollect`.
      required: [mode]
      properties:
        mode: {type: string}
        method: {type: string}
        amountToCollect: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    ChangeAmountToCollect:
      type: object
      required: [orderId, revision, amountToCollect]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        revision: {type: integer, minimum: 1, description: Grows with each change. The highest wins.}
        amountToCollect:
          description: For the whole order, with what its parcels have collected already.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
    ChangeOmsAddress:
      type: object
      required: [orderId, omsOrderId, changeId]
      properties: &omsChange
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        changeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        omsOrderId: {type: string}
    CancelOmsLines:
      type: object
      required: [orderId, omsOrderId, changeId, lines]
      properties:
        <<: *omsChange
        lines: {type: array, minItems: 1, items: {$ref: '#/components/schemas/OmsUnits'}}
    OmsUnits:
      type: object
      required: [lineId, sku, quantity]
      properties:
        lineId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer, minimum: 1}
        storeId:
          description: For a cancellation on a split order, the location that must not ship them. A line may then repeat.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}]
    RecordOmsRefund:
      type: object
      required: [orderId, omsOrderId, refundId, refund, lines]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        omsOrderId: {type: string}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refund:
          description: What the customer gets back or is let off, in all. It is 0 for goods that cost nothing.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Money'}]
        lines: {type: array, description: The returned units. Empty for goodwill., items: {$ref: '#/components/schemas/OmsUnits'}}
    OmsAddressChanged:
      type: object
      required: [orderId, changeId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        changeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
    OmsChangeRefused:
      type: object
      required: [orderId, changeId, refusalCode]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        changeId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refusalCode: {type: string}
    OmsAmountChanged:
      type: object
      required: [orderId, revision]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        revision: {type: integer, minimum: 1}
    OmsOrderRegistered:
      type: object
      required: [orderId, omsOrderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        omsOrderId: {type: string}
        sequence: {type: integer, description: 'Set when this comes from the OMS''s log, to order it among refusals.'}
    OmsRegistrationDelayed:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
    OmsOrderRefused:
      type: object
      required: [orderId, refusalCode]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        refusalCode: {type: string}
        sequence: {type: integer, description: 'Set when the OMS refuses after it had taken the order. Grows each time.'}
    OrderDispatched:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, shipment]
      properties:
        <<: *order
        shipment: {$ref: '../vocabulary.yaml#/components/schemas/Shipment'}
    OrderDelivered:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence]
      properties:
        <<: *order
    OrderReadyForPickup:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, collectBy]
      properties:
        <<: *order
        collectBy: {type: string, format: date-time}
    OrderParcelFailed:
      type: object
      required: [orderId, externalOrderId, channel, status, sequence, shipment]
      properties:
        <<: *order
        shipment: {$ref: '../vocabulary.yaml#/components/schemas/Shipment'}
    ProductListed:
      type: object
      required: [sku]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        name: {type: string, description: 'Its name, unless the ERP has given it one.'}
    ShippedItem:
      type: object
      required: [sku, quantity]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer, minimum: 1, maximum: 1000000000000}
    DispatchStarted:
      type: object
      required: [orderId, shipmentId, lines, occurredAt, postedBy]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        shipmentId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        locationId: {type: string, description: 'Where it left from. If absent, it left from where its units are reserved.'}
        lines: {type: array, minItems: 1, items: {$ref: '#/components/schemas/ShippedItem'}}
        carrier: {type: string}
        trackingNumber: {type: string}
        occurredAt: {type: string, format: date-time, description: 'On the WMS''s clock.'}
        postedBy: {type: string, format: date-time, description: '`occurredAt` plus the posting lag. Counts as of this time lack these units.'}
    DeliveryConfirmed:
      type: object
      required: [orderId, shipmentId, occurredAt]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        shipmentId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        occurredAt: {type: string, format: date-time}
    FulfillmentReported:
      type: object
      required: [client, eventId, orderId, type, receivedAt]
      properties:
        client: {type: string, description: Who reported it.}
        eventId: {type: string}
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        type:
          type: string
          description: >-
            A type of `POST /v1/fulfillment-events`. Or `NOT_COLLECTED`, when the time to collect the order is over, or
            `TASKS_CLOSED`, when staff have dealt with its parcels' tasks.
        orderLines:
          type: array
          description: In place of `lines`, from a source that names the order's lines and not their SKUs.
          items: {$ref: '../vocabulary.yaml#/components/schemas/LineQuantity'}
        storeId: {type: string}
        shipmentId: {type: string}
        lines: {type: array, items: {$ref: '#/components/schemas/ShippedItem'}}
        carrier: {type: string}
        trackingNumber: {type: string}
        occurredAt: {type: string, format: date-time}
        receivedAt: {type: string, format: date-time}
    ReportedStockChanged:
      type: object
      required: [orderId, parcels, wmsLines]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        parcels: {type: array, items: {$ref: '#/components/schemas/ReportedParcel'}}
        wmsLines:
          type: array
          description: What the WMS had shipped by then. These are other units than those in `parcels`.
          items: {$ref: '#/components/schemas/ShippedItem'}
    ReportedParcel:
      type: object
      required: [leftAt, lines]
      properties:
        leftAt: {type: string, format: date-time, description: Counts that were taken after this time lack these units.}
        locationId: {type: string, description: 'Where it left from. If absent, it left from where its units are reserved.'}
        locationIsGuessed: {type: boolean, description: 'Nobody named the location, and another could have sent these units.'}
        lines: {type: array, items: {$ref: '#/components/schemas/ShippedItem'}}
    AdoptOmsOrder:
      type: object
      required: [orderId, omsOrderId, externalOrderId, channel, total, sale]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        omsOrderId: {type: string}
        externalOrderId: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
        channel: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        sale: {$ref: '#/components/schemas/Sale'}
    CancelOmsOrder:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        omsOrderId: {type: string, description: 'Of an imported order, which the OMS knows by no other id.'}
    OmsOrderCancelled:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
    OmsCancellationRefused:
      type: object
      required: [orderId]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
    OmsLinesCancelled:
      type: object
      required: [orderId, cancellationId, lines]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        cancellationId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        locationId: {type: string, description: 'The location that cannot find the units, if the OMS says.'}
        lines: {type: array, minItems: 1, items: {$ref: '../vocabulary.yaml#/components/schemas/LineQuantity'}}
    CancelOrder:
      type: object
      required: [commandId, orderId, partnerId]
      properties:
        <<: &command
          <<: &answer
            commandId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
            orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
          partnerId: {type: string, description: Another partner's order is not found.}
        byRetailer: &byRetailer {type: boolean, description: 'Staff started the request, and not the partner.'}
    LookUpOrder:
      type: object
      required: [commandId, orderId, partnerId]
      properties:
        <<: *command
        lines: &units {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/LineQuantity'}}
        amount:
          description: With no `lines`, the quote is for refunding this much.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        withFacts:
          type: boolean
          description: The answer then has `facts`, and its quote allows a return of goods for which nothing is refunded.
    RefundOrder:
      type: object
      required: [commandId, orderId, partnerId, amount]
      properties:
        <<: *command
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        lines: *units
        ifRefundCount: {type: integer, description: 'Refuse with `ORDER_CHANGED` unless this is still its `refundCount`.'}
        limits: &limits
          type: object
          description: >-
            By currency. Refuse with `OVER_LIMIT` unless the order's refunds, with this one, stay under the limit for
            its currency. A currency that is not listed is over the limit. If this is absent, there is no limit.
          additionalProperties: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    ReturnGoods:
      type: object
      required: [commandId, orderId, partnerId, lines]
      properties:
        <<: *command
        lines: *units
        limits: *limits
    CancelOrderLines:
      type: object
      required: [commandId, orderId, partnerId, lines]
      properties:
        <<: *command
        lines: *units
        byRetailer: *byRetailer
    OrderLookedUp:
      type: object
      required: [commandId, orderId, status, currency, total, refunded, refundable, refundCount, lines, quote]
      properties:
        <<: *answer
        status: {$ref: '../vocabulary.yaml#/components/schemas/OrderStatus'}
        currency: {$ref: '../vocabulary.yaml#/components/schemas/Currency'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        refunded: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        refundable: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        refundCount: {type: integer, description: 'How many refunds it has had, failed and outside ones included.'}
        lines: {type: array, items: {$ref: '#/components/schemas/LookedUpLine'}}
        quote: {$ref: '#/components/schemas/ReturnQuote'}
        facts: {$ref: '#/components/schemas/OrderFacts'}
    OrderFacts:
      type: object
      required: [createdAt, channel, fulfillmentType, paymentMode, charges, chargesTotal]
      properties:
        createdAt: {type: string, format: date-time}
        dispatchedAt: {type: string, format: date-time, description: Of its first parcel.}
        deliveredAt: {type: string, format: date-time, description: Of the parcel that arrived last.}
        daysSinceDelivery:
          type: integer
          description: >-
            Whole periods of 24 hours, so 0 on the first day. With `lines`, since the earliest delivery of those units,
            taking each line's most recently delivered units first. Otherwise since `deliveredAt`. Absent before any delivery.
        channel: {type: string}
        fulfillmentType: {type: string}
        paymentMode: {type: string}
        paymentMethod: {type: string, description: Absent if a partner that took the money did not say how.}
        charges: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Charge'}}
        chargesTotal:
          description: What the customer paid for the charges, with their tax.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
    LookedUpLine:
      type: object
      required: [lineId, sku, quantity, unitPrice, total, delivered, refunded, returnable]
      properties:
        lineId: {type: string}
        sku: {type: string}
        quantity: {type: integer}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        delivered: {type: integer}
        refunded: {type: integer}
        returnable: {type: integer, description: 'Delivered, and not yet returned.'}
    ReturnQuote:
      type: object
      required: [returnable, refusal, amount, refundedAfter, goods]
      properties:
        returnable: {type: boolean}
        refusal: {type: string, description: 'Why not, or empty.'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        refundedAfter: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        goods: {type: array, description: 'What the lines are, for a person to read.', items: {$ref: '#/components/schemas/QuotedGoods'}}
    ReturnReceived:
      type: object
      required: [orderId, receiptId, receivedAt]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        receiptId: {type: string, description: 'Unique in the order. An event that is delivered again has the same one.'}
        receivedAt: {type: string, format: date-time}
        goods:
          type: array
          description: >-
            What arrived this time, with each SKU once. It is absent if the report gave no lines, and then stands for
            all the goods of the returns that are open.
          items: {$ref: '#/components/schemas/QuotedGoods'}
    QuotedGoods:
      type: object
      required: [sku, quantity]
      properties:
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer}
    CommandOutcome:
      type: string
      description: '`REFUSED`: the order does not allow it. `FAILED`: the gateway would not refund.'
      x-extensible-enum: [PENDING, DONE, REFUSED, FAILED]
    OrderCommandAnswered:
      type: object
      required: [commandId, orderId, outcome]
      properties:
        <<: *answer
        outcome: {$ref: '#/components/schemas/CommandOutcome'}
        failureCode: {type: string, description: 'With `FAILED`: the gateway''s own code for the refund that it failed.'}
        refusal: {type: string, description: A stable code.}
        refundId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        refundStatus: {type: string, description: As the order shows it.}
        amount:
          description: What this command gave back or took off the bill. Only `ReturnGoods` and `CancelOrderLines` say.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        status: {$ref: '../vocabulary.yaml#/components/schemas/OrderStatus'}
        refunded: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
    RequestUpdated:
      type: object
      required: [requestId, type, state, status, sequence]
      properties:
        requestId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        type: {type: string}
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        state: {type: string}
        status: {$ref: '../vocabulary.yaml#/components/schemas/RequestStatus'}
        sequence: {type: integer, minimum: 1, description: Grows with each event of the request.}
    PriceBatchImported:
      type: object
      required: [entity, importId, asOf, rows]
      properties:
        entity: {type: string, description: 'Always `prices`, so that all such batches stay in order.'}
        importId: {type: string, description: The same for all the batches of one file.}
        asOf: {type: string, format: date-time, description: When the import began.}
        rows: {$ref: '#/components/schemas/PriceColumns'}
    StockBatchImported:
      type: object
      required: [entity, importId, asOf, rows]
      properties:
        entity: {type: string, description: 'Always `stock`, so that all such batches stay in order.'}
        importId: {type: string, description: The same for all the batches of one file.}
        asOf: {type: string, format: date-time, description: When the file was exported.}
        rows: {$ref: '#/components/schemas/CountColumns'}
    PriceBatchApplied:
      type: object
      required: [entity, importId, asOf, rows]
      properties:
        entity: {type: string, description: 'Always `prices`, so that all such batches stay in order.'}
        importId: {type: string, description: The same for all the batches of one file.}
        asOf: {type: string, format: date-time, description: When the import began.}
        rows: {$ref: '#/components/schemas/PriceColumns'}
    StockBatchApplied:
      type: object
      required: [entity, importId, asOf, rows]
      properties:
        entity: {type: string, description: 'Always `stock`, so that all such batches stay in order.'}
        importId: {type: string, description: The same for all the batches of one file.}
        asOf: {type: string, format: date-time, description: When the file was exported.}
        rows: {$ref: '#/components/schemas/CountColumns'}
    PriceColumns:
      type: object
      description: Each array has one item for each row. They mean what the fields of `PriceChanged` and `ProductListed` do.
      required: [skus, names, channels, segments, unitPrices, currencies, corrections, validFrom, validTo, priceVersions, sequences]
      properties:
        skus: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}}
        names: {type: array, items: {anyOf: [{type: string}, {type: 'null'}]}}
        channels: {type: array, items: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, {type: 'null'}]}}
        segments: {type: array, items: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, {type: 'null'}]}}
        unitPrices: {type: array, description: Null withdraws the price., items: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}, {type: 'null'}]}}
        currencies: {type: array, items: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Currency'}, {type: 'null'}]}}
        corrections: {type: array, items: {type: boolean}}
        validFrom: {type: array, items: {anyOf: [{type: string, format: date-time}, {type: 'null'}]}}
        validTo: {type: array, items: {anyOf: [{type: string, format: date-time}, {type: 'null'}]}}
        priceVersions: {type: array, description: Equal for rows with equal terms., items: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        sequences: {type: array, items: {type: integer, minimum: 0}}
    CountColumns:
      type: object
      description: Each array has one item for each row. They mean what the fields of `StockLevelChanged` do.
      required: [skus, locationIds, onHand, safetyBuffers, sequences]
      properties:
        skus: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}}
        locationIds: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        onHand: {type: array, items: {type: integer, minimum: 0, maximum: 1000000000000}}
        safetyBuffers: {type: array, items: {anyOf: [{type: integer, minimum: 0, maximum: 1000000000000}, {type: 'null'}]}}
        sequences: {type: array, items: {type: integer, minimum: 0}}
    ProductBatch:
      type: object
      required: [sku, rows]
      properties:
        sku: {type: string, description: The first row's. All the rows belong to the same partition.}
        rows: {type: array, items: {$ref: '#/components/schemas/ProductChanged'}}
    PriceBatch:
      type: object
      required: [sku, rows]
      properties:
        sku: {type: string, description: The first row's. All the rows belong to the same partition.}
        rows: {type: array, items: {$ref: '#/components/schemas/PriceChanged'}}
    StockLevelBatch:
      type: object
      required: [sku, rows]
      properties:
        sku: {type: string, description: The first row's. All the rows belong to the same partition.}
        rows: {type: array, items: {$ref: '#/components/schemas/StockLevelChanged'}}
    RawRecordBatch:
      type: object
      required: [system, entity, key, rows]
      properties:
        system: {type: string, description: 'The adapter''s name.'}
        entity: {type: string}
        key: {type: string, description: The first row's.}
        rows: {type: array, items: {$ref: '#/components/schemas/RawRecord'}}
    RawRecord:
      type: object
      required: [system, entity, key, fields, deleted, changedAt, doubtfulTime, sequence]
      properties:
        system: {type: string, description: 'The adapter''s name.'}
        entity: {type: string}
        key: {type: string, description: 'The SKU, customer or order that the row is about.'}
        fields: {type: object, description: As text. A null is left out., additionalProperties: {type: string}}
        row: {type: string, description: 'Set where a row replaces its earlier state: the same for each of its states.'}
        deleted: {type: boolean}
        changedAt: {type: string, format: date-time}
        doubtfulTime: {type: boolean}
        sequence: {type: integer, minimum: 0, description: The order in which rows were read.}
    RawProgress:
      type: object
      required: [system, entity, asOf]
      properties:
        system: {type: string, description: 'The adapter''s name.'}
        entity: {type: string}
        asOf: {type: string, format: date-time}
        intervalSeconds: {type: number, minimum: 0, description: How often the adapter reads its system.}
