tags:
  - {name: orders, description: Placing orders and following them., x-audience: partner}
paths:
  /v1/orders:
    post:
      operationId: createOrder
      tags: [orders]
      summary: Place an order
      description: |
        Checks the prices, reserves all of the stock or none, and starts the charge. Read the order until it is
        `CONFIRMED` or `CANCELLED`. A delivery that names no store is reserved at the fewest locations that have it all.

        On a channel that accepts sold orders, an `EXTERNAL` order is never refused for its prices, its SKUs or stock.
        If units are missing it is `AWAITING_STOCK`, and is confirmed by itself when they arrive.

        Retrying is safe. Both your key (for 24 hours) and your `externalOrderId` (for good) guard against a
        second order:

        | You send | You get |
        |---|---|
        | the same key and body, in any key order or spacing | the first reply, with `Idempotent-Replayed: true` |
        | the same, while the first is running | 409 `REQUEST_IN_PROGRESS` |
        | the same key with another body | 422 `IDEMPOTENCY_KEY_REUSED` |
        | a new key with a known `externalOrderId` | 200 with that order |
        | the same, with another channel, store, goods or total | 409 `EXTERNAL_ORDER_CONFLICT` |
        | the same, with only another card | 200 with that order. The card is not tried: see `payment.onDecline` |
        | a new key while another is creating that `externalOrderId` | 409 `REQUEST_IN_PROGRESS` |
        | the same key after a 5xx or no reply | that request is taken over within 10 seconds |

        A 400 or 403 does not use the key up. A refusal for stock, a SKU, a price, a store or a hold does, and
        leaves the `externalOrderId` free for a new key.
      security: [oauth: ['orders:write']]
      x-problems: [CHANNEL_NOT_ALLOWED, INSUFFICIENT_STOCK, EXTERNAL_ORDER_CONFLICT, REQUEST_IN_PROGRESS,
                   HOLD_ALREADY_USED, UNKNOWN_HOLD, UNKNOWN_STORE, UNKNOWN_SKU, PRICE_MISMATCH, IDEMPOTENCY_KEY_REUSED]
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          description: A UUID, bare or in double quotes. Make one for each order and keep it across retries.
          schema: {$ref: 'api.yaml#/components/schemas/IdempotencyKey'}
          example: 7c9e6679-7425-40de-944b-e07fc1f90ae7
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/OrderRequest'}
            example:
              externalOrderId: MKP-778899
              customer: {customerId: cus_8f3a21, name: Laura Gómez, email: laura@example.com, phone: '+573001234567'}
              fulfillment:
                type: DELIVERY
                storeId: BOG-01
                address: {line1: 'Calle 10 # 5-20', city: Bogotá, region: DC, country: CO}
              lines: [{sku: SKU-1001, quantity: 2, unitPrice: '159900.00'}]
              payment: {mode: CAPTURE, method: CARD, token: tok_4f9a7c2e, amount: '319800.00', currency: COP}
      responses:
        '202':
          description: The order is accepted, its stock reserved, and the charge under way.
          <<: &placed
            headers:
              Location: {description: Where to read the order., required: true, schema: {type: string}}
              Idempotent-Replayed: {$ref: 'api.yaml#/components/headers/IdempotentReplayed'}
            content:
              application/json:
                schema: {$ref: '#/components/schemas/OrderSummary'}
                example: &summary
                  orderId: ord_01JC8ZB7Q2X9
                  externalOrderId: MKP-778899
                  channel: mkp-andino
                  status: PENDING_PAYMENT
                  reservation: {expiresAt: '2026-11-10T18:19:30Z'}
                  total: {amount: '319800.00', currency: COP}
                  createdAt: '2026-11-10T18:04:30Z'
                  updatedAt: '2026-11-10T18:04:30Z'
                  links: {self: /v1/orders/ord_01JC8ZB7Q2X9}
            links:
              read: {operationId: getOrder, parameters: {orderId: '$response.body#/orderId'}}
        '200':
          description: This `externalOrderId` was placed before, under another key. Here is that order.
          <<: *placed
    get:
      operationId: listOrders
      tags: [orders]
      summary: List orders
      description: Your orders, newest first. To get the next page, repeat the request with `cursor`.
      security: [oauth: ['orders:read']]
      parameters:
        - name: externalOrderId
          in: query
          description: Only the order with this id of yours.
          schema: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
          example: MKP-778899
        - name: status
          in: query
          description: Only orders in this status.
          schema: {type: string, enum: [PENDING_PAYMENT, CONFIRMED, CANCELLED, DISPATCHED, DELIVERED, AWAITING_STOCK]}
        - name: updatedSince
          in: query
          description: Only orders changed at or after this time. When polling, overlap by a minute.
          schema: {type: string, format: date-time}
        - $ref: 'api.yaml#/components/parameters/Limit'
        - $ref: 'api.yaml#/components/parameters/Cursor'
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OrderPage'}
              example: {items: [*summary], nextCursor: ord_01JC8ZB7Q2X9}
  /v1/orders/{orderId}:
    get:
      operationId: getOrder
      tags: [orders]
      summary: Read an order
      description: One of your orders, whole, but for the customer's personal data, which is never sent back.
      security: [oauth: ['orders:read']]
      x-problems: [NOT_FOUND]
      parameters:
        - &orderId
          name: orderId
          in: path
          required: true
          description: The id from placing the order.
          schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
          example: ord_01JC8ZB7Q2X9
      responses:
        '200':
          description: The order.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
              example:
                <<: *summary
                status: CONFIRMED
                fulfillment: {type: DELIVERY, storeId: BOG-01}
                allocations: [{lineId: '1', storeId: BOG-01, quantity: 2}]
                taxIncluded: true
                lines:
                  - {lineId: '1', sku: SKU-1001, quantity: 2, unitPrice: '159900.00', priceVersion: pv_01JC8Z4T6M,
                     discount: '0.00', tax: '0.00', total: '319800.00', paid: 2, shipped: 0, cancelled: 0, refunded: 0}
                charges: []
                payment: {mode: CAPTURE, method: CARD, status: APPROVED, reference: pi_3Q8x, amount: '319800.00',
                          collected: '319800.00', refunded: '0.00'}
                omsSync: SYNCED
                omsOrderId: SO-100045
                shipments: []
                refunds: []
  /v1/orders/{orderId}/payments:
    post:
      operationId: createPaymentAttempt
      tags: [orders]
      summary: Try another card or method
      description: |
        Starts another attempt to pay an order that was placed with `payment.onDecline: WAIT`, for the same amount and in
        the same mode. Read the order for the outcome. However many you send at once, only one is started.

        It is 409 `INVALID_STATE` unless the order is `PENDING_PAYMENT`, every earlier attempt was declined, and there
        have been fewer than 5. A refusal does not use the key up.
      security: [oauth: ['orders:write']]
      x-problems: [CHANNEL_NOT_ALLOWED, NOT_FOUND, INVALID_STATE, REQUEST_IN_PROGRESS, IDEMPOTENCY_KEY_REUSED]
      parameters:
        - *orderId
        - name: Idempotency-Key
          in: header
          required: true
          description: A UUID, bare or in double quotes. Make one for each attempt and keep it across retries.
          schema: {$ref: 'api.yaml#/components/schemas/IdempotencyKey'}
          example: 1b4e28ba-2fa1-41d2-883f-0016d3cca427
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PaymentAttemptRequest'}
            example: {token: tok_8c1d5b90}
      responses:
        '202':
          description: The attempt is under way.
          headers:
            Location: {description: Where to read the order., required: true, schema: {type: string}}
            Idempotent-Replayed: {$ref: 'api.yaml#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OrderSummary'}
              example: *summary
  /v1/orders/{orderId}/cancel-missing-units:
    post:
      operationId: cancelMissingUnits
      tags: [orders]
      summary: Cancel the units that an order waits for
      description: >-
        Cancels the units of an `AWAITING_STOCK` order that have no allocation, and their refund is `DUE`. The rest is
        then confirmed. If it has no units at all, the whole order is cancelled. A repeat changes nothing. It is 409
        `INVALID_STATE` if the order was confirmed whole.
      security: [oauth: ['orders:write']]
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters: [*orderId]
      responses:
        '202': {description: The units are cancelled. Read the order for the outcome.}
components:
  schemas:
    OrderRequest:
      type: object
      description: An order to place. Any optional field in it may be sent as `""` or `null`, which is the same as leaving it out.
      additionalProperties: false
      required: [externalOrderId, customer, fulfillment, lines, payment]
      properties:
        externalOrderId: {$ref: '../vocabulary.yaml#/components/schemas/ExternalOrderId'}
        channel: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'},
                          &blank {$ref: 'api.yaml#/components/schemas/Blank'}]}
        customer: {$ref: '#/components/schemas/Customer'}
        fulfillment: {$ref: '#/components/schemas/FulfillmentRequest'}
        holdId:
          anyOf:
            - type: string
              description: >-
                A hold of yours, whose units the order takes over. Any more that it needs are reserved, and the rest
                are freed. A hold that has expired is no error.
              pattern: '^hold_[A-Za-z0-9]{1,59}$'
              x-format: hold-id
            - *blank
        lines:
          type: array
          description: A SKU may stand on several lines, at different accepted prices.
          minItems: 1
          maxItems: 2000
          items: {$ref: '#/components/schemas/LineRequest'}
        charges: {anyOf: [{type: array, maxItems: 20, items: {$ref: '#/components/schemas/ChargeRequest'}}, *blank]}
        taxIncluded:
          anyOf:
            - type: boolean
              default: true
              description: Whether each `tax` is part of its price already. If false, it is added to the total.
            - *blank
        payment: {$ref: '#/components/schemas/PaymentRequest'}
        prepaid:
          anyOf:
            - type: array
              description: >-
                Gift cards and points that you have already collected. Your token needs the `EXTERNAL` mode. Refunds go
                to these first, in this order.
              maxItems: 10
              items: {$ref: '#/components/schemas/PrepaidRequest'}
            - *blank
    PersonalText:
      type: string
      description: >-
        Refused if it holds a card number: 13 to 19 digits that pass the Luhn check, with an issuer's prefix and length,
        written together or in a card's groups.
      minLength: 1
      maxLength: 200
      pattern: '^[^\x00]*$'
      x-format: text
      x-check: no-card-number
    Customer:
      type: object
      description: Who buys. All but `customerId` is encrypted at rest and given only to the OMS.
      additionalProperties: false
      required: [name]
      properties:
        customerId: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, *blank]}
        name: {$ref: '#/components/schemas/PersonalText'}
        email:
          anyOf:
            - {type: string, maxLength: 254, pattern: '^[\t\n\r ]*([^@\x00-\x20]+@[^@\x00-\x20]+[\t\n\r ]*)?$', x-format: email,
               x-check: no-card-number, description: Invisible marks and the spaces around it are dropped.}
            - *blank
        phone:
          anyOf:
            - type: string
              description: >-
                As the customer wrote it, such as `601 555 0142 ext. 12` or `030/5550142`. Invisible marks are dropped,
                and each kind of space becomes a plain one.
              maxLength: 64
              # It has a digit, or is the empty mask of a form's field, or has only spaces and invisible marks.
              pattern: '^([^\x00]*[0-9\u0660-\u0669\u06f0-\u06f9\uff10-\uff19][^\x00]*|[+(][ ().-]*|[\t\n\r \xa0\u200b-\u200f\u202a-\u202f]+)$'
              x-format: phone
            - *blank
        taxId: {anyOf: [{type: string, minLength: 1, maxLength: 64, pattern: '^[^\x00]*$', x-format: text}, *blank]}
    FulfillmentRequest:
      type: object
      description: >-
        Where the goods come from and go to. `PICKUP` needs a `storeId`. `DELIVERY` needs an address, and without a
        `storeId` the layer chooses among the locations that ship and that your token allows.
      additionalProperties: false
      required: [type]
      properties:
        type: {type: string, enum: [DELIVERY, PICKUP]}
        storeId: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, *blank]}
        address: {anyOf: [{$ref: '#/components/schemas/Address'}, *blank]}
    Address:
      type: object
      description: >-
        Where to deliver. Give both `latitude` and `longitude`, or neither. They serve only to choose the nearest
        locations, and are not kept.
      additionalProperties: false
      required: [line1, city, country]
      properties:
        recipient: {anyOf: [{$ref: '#/components/schemas/PersonalText'}, *blank]}
        line1: {$ref: '#/components/schemas/PersonalText'}
        line2: {anyOf: [{$ref: '#/components/schemas/PersonalText'}, *blank]}
        city: {$ref: '#/components/schemas/PersonalText'}
        region: {anyOf: [{$ref: '#/components/schemas/PersonalText'}, *blank]}
        postalCode: {anyOf: [{$ref: '#/components/schemas/PersonalText'}, *blank]}
        country: {type: string, description: ISO 3166-1 alpha-2., pattern: '^[A-Z]{2}$', x-format: country}
        latitude: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Latitude'}, *blank]}
        longitude: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Longitude'}, *blank]}
    LineRequest:
      type: object
      description: >-
        Units of one SKU at one price. `discount` and `tax` are amounts for the whole line; the channel's policy
        limits the discount, to none by default. `lineId` is the line's number unless you give one.
        `priceVersion`, if sent, must be the version of this price.
      additionalProperties: false
      required: [sku, quantity, unitPrice]
      properties:
        lineId: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, *blank]}
        sku: {$ref: '../vocabulary.yaml#/components/schemas/Sku'}
        quantity: {type: integer, minimum: 1, maximum: 1000000}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        priceVersion: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, *blank]}
        discount: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}, *blank]}
        tax: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}, *blank]}
    ChargeRequest:
      type: object
      description: Something to pay for besides the goods. `type` is a word such as `SHIPPING` or `GIFT_WRAP`.
      additionalProperties: false
      required: [type, amount]
      properties:
        type: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        tax: {anyOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}, *blank]}
    PaymentRequest:
      type: object
      description: >-
        How the order is paid. `amount` and the order's `prepaid` must add up to the lines, less their discounts, plus
        charges, plus tax where it is not included. A card needs a token unless `amount` is 0. `EXTERNAL` and
        `ON_DELIVERY` use no gateway, so they take no `token`, `details` or `onDecline: WAIT`. A mode, method or currency
        that the channel's gateway lacks is a 400.
      additionalProperties: false
      required: [mode, amount, currency]
      properties:
        mode:
          type: string
          description: >-
            `CAPTURE` charges now. `AUTHORIZE` holds the money, and captures it at the first dispatch. `EXTERNAL` is for
            money that you have collected. `ON_DELIVERY` has each parcel collect for its own units.
          enum: [CAPTURE, AUTHORIZE, EXTERNAL, ON_DELIVERY]
        method: &method
          anyOf:
            - type: string
              description: >-
                `CAPTURE` takes those that the channel's gateway has, and `AUTHORIZE` only `CARD`. The default is `CARD`,
                or `CASH` on delivery.
              enum: [CARD, CASH, TRANSFER, WALLET, OTHER]
            - *blank
        token: &token
          anyOf:
            - type: string
              description: The gateway's token for the card, never its number.
              pattern: '^[ -~]{1,255}$'
              x-format: token
              x-check: no-card-number
            - *blank
        details: &details {anyOf: [{$ref: '#/components/schemas/PaymentDetails'}, *blank]}
        onDecline:
          anyOf:
            - type: string
              description: >-
                With `WAIT`, a declined order keeps its stock until the reservation ends, and you can post another attempt
                to its `payments`. The default is `CANCEL`.
              enum: [CANCEL, WAIT]
            - *blank
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        currency: {$ref: '../vocabulary.yaml#/components/schemas/Currency'}
    PaymentDetails:
      type: object
      description: >-
        What the gateway needs for the method, such as a bank's code. It is sealed like the token. A value of `""` is
        the same as leaving its key out.
      maxProperties: 20
      additionalProperties: {type: string, maxLength: 2000, pattern: '^[^\x00]*$', x-format: text, x-check: no-card-number}
    PaymentAttemptRequest:
      type: object
      description: Another way to pay an order. `method` is `CARD` unless you give it, and a card needs a token.
      additionalProperties: false
      properties:
        method: *method
        token: *token
        details: *details
    PrepaidRequest:
      type: object
      description: A part of the total that you have already collected, in the order's currency.
      additionalProperties: false
      required: [method, amount]
      properties:
        method:
          type: string
          description: A word such as `GIFT_CARD` or `POINTS`.
          pattern: '^[A-Za-z0-9][A-Za-z0-9._:-]{0,63}$'
          x-format: identifier
          x-check: no-card-number
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        reference:
          anyOf:
            - type: string
              description: Your id for the redemption, which staff can read. Never send a code that can be spent.
              maxLength: 128
              pattern: '^[^\x00]*$'
              x-format: text
              x-check: no-card-number
            - *blank
    OrderSummary:
      type: object
      description: An order in brief.
      required: [orderId, externalOrderId, channel, status, reservation, total, createdAt, updatedAt, links]
      properties:
        orderId: {$ref: '../vocabulary.yaml#/components/schemas/OrderId'}
        externalOrderId: {type: string}
        channel: {type: string}
        status: {$ref: '../vocabulary.yaml#/components/schemas/OrderStatus'}
        cancellationReason: {$ref: '../vocabulary.yaml#/components/schemas/CancellationReason'}
        reservation: {$ref: '#/components/schemas/Reservation'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Money'}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        links: {$ref: '#/components/schemas/OrderLinks'}
    Reservation:
      type: object
      description: The hold on an order's stock.
      required: [expiresAt]
      properties:
        expiresAt: {type: string, format: date-time, description: When the hold ends if the order is still unpaid.}
    OrderLinks:
      type: object
      description: Related routes.
      required: [self]
      properties:
        self: {type: string}
    OrderPage:
      type: object
      description: A page of orders.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/OrderSummary'}}
        nextCursor: {type: string, description: Absent on the last page.}
    Order:
      description: An order, whole.
      allOf:
        - $ref: '#/components/schemas/OrderSummary'
        - type: object
          required: [fulfillment, taxIncluded, lines, charges, payment, omsSync, shipments, refunds]
          properties:
            fulfillment: {$ref: '#/components/schemas/Fulfillment'}
            allocations: {type: array, items: {$ref: '#/components/schemas/Allocation'}}
            taxIncluded: {type: boolean}
            lines: {type: array, items: {$ref: '#/components/schemas/Line'}}
            charges: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Charge'}}
            payment: {$ref: '#/components/schemas/Payment'}
            prepaid: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Prepaid'}}
            omsSync: {$ref: '#/components/schemas/OmsSync'}
            omsOrderId: {type: string, description: The order's id in the retailer's OMS.}
            shipments: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Shipment'}}
            pickup: {$ref: '#/components/schemas/Pickup'}
            refunds: {type: array, items: {$ref: '#/components/schemas/Refund'}}
            disputes: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/Dispute'}}
    Fulfillment:
      type: object
      description: How and from where the order is served. `storeId` is that of its first allocation.
      required: [type, storeId]
      properties:
        type: {type: string, x-extensible-enum: [DELIVERY, PICKUP]}
        storeId: {type: string}
    Pickup:
      type: object
      description: When the order became ready to collect. If nobody has come by `collectBy`, it is cancelled.
      required: [readyAt, collectBy]
      properties:
        readyAt: {type: string, format: date-time}
        collectBy: {type: string, format: date-time}
    Allocation:
      type: object
      description: Units of a line that were reserved at one location. A parcel's `storeId` says where they really left.
      required: [lineId, storeId, quantity]
      properties:
        lineId: {type: string}
        storeId: {type: string}
        quantity: {type: integer}
    Line:
      type: object
      description: A line as ordered. `paid`, `shipped`, `cancelled` and `refunded` count its units.
      required: [lineId, sku, quantity, unitPrice, priceVersion, discount, tax, total, paid, shipped, cancelled, refunded]
      properties:
        lineId: {type: string}
        sku: {type: string}
        quantity: {type: integer}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        priceVersion: {type: string}
        listPrice:
          description: The retailer's unit price, if the order was already sold at a price or discount that would have been refused.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        listCurrency: {type: string, description: 'The currency of `listPrice`, if it is not the order''s.'}
        discount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        tax: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        total: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        paid: {type: integer}
        shipped: {type: integer}
        cancelled: {type: integer}
        refunded: {type: integer}
    Payment:
      type: object
      description: Where the money stands.
      required: [mode, status, refunded]
      properties:
        mode: {$ref: '../vocabulary.yaml#/components/schemas/PaymentMode'}
        method: {$ref: '#/components/schemas/PaymentMethod'}
        status: {$ref: '#/components/schemas/PaymentStatus'}
        amount:
          description: What the customer pays in this mode. It is the total, less `prepaid` and what was cancelled before it was collected.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        collected:
          description: How much of `amount` has been collected. Refunds do not lower it.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        reference: {type: string, description: 'The gateway''s id for the charge, kept for a decline too.'}
        declineCode: {type: string, description: 'The gateway''s reason for a decline, such as `insufficient_funds`.'}
        nextAction: {$ref: '../vocabulary.yaml#/components/schemas/NextAction'}
        refunded: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        owed:
          description: >-
            What the retailer must still pay back, because a refund failed or no gateway can make it. It is absent if
            nothing is owed.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        owedByCustomer:
          description: What a failed capture has left the customer owing. It is absent if nothing is owed.
          allOf: [{$ref: '../vocabulary.yaml#/components/schemas/Amount'}]
        takesAnotherAttempt:
          type: boolean
          description: It is true while a declined order waits for another attempt and has one left, and absent otherwise.
        attempts:
          type: array
          description: Each attempt at the gateway, oldest first.
          items: {$ref: '#/components/schemas/PaymentAttempt'}
    PaymentAttempt:
      type: object
      description: One attempt to pay through the gateway.
      required: [number, status]
      properties:
        number: {type: integer}
        method: {$ref: '#/components/schemas/PaymentMethod'}
        status: {$ref: '#/components/schemas/PaymentStatus'}
        reference: {type: string}
        declineCode: {type: string}
        surplus:
          type: string
          description: It took money after another attempt had paid the order. This says how that is going back.
          x-extensible-enum: [REFUNDING, REFUNDED, OWED, PAID_BY_STAFF]
    PaymentMethod:
      type: string
      description: How the customer pays. New values may appear.
      x-extensible-enum: [CARD, CASH, TRANSFER, WALLET, OTHER]
    PaymentStatus:
      type: string
      description: >-
        `AUTHORIZED`: the money is held, and not yet captured. `DUE`: it is still to be collected, on delivery or after a
        failed capture. `APPROVED`: all of it is collected. `VOIDED`: it was stopped before any money moved. New values
        may appear.
      x-extensible-enum: [PENDING, ACTION_REQUIRED, AUTHORIZED, DUE, APPROVED, DECLINED, VOIDED]
    OmsSync:
      type: string
      description: Whether the retailer's OMS has the order. It does not affect `status`. New values may appear.
      x-extensible-enum: [PENDING, SYNCED, RETRYING]
    Refund:
      type: object
      description: Money going back. Refunds, pending ones included, never add up to more than was paid.
      required: [refundId, amount, status, lines, createdAt]
      properties:
        refundId: {type: string}
        amount: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        status: {$ref: '#/components/schemas/RefundStatus'}
        lines: {type: array, items: {$ref: '../vocabulary.yaml#/components/schemas/LineQuantity'}}
        createdAt: {type: string, format: date-time}
        origin: {$ref: '#/components/schemas/RefundOrigin'}
        owedBy: {$ref: '../vocabulary.yaml#/components/schemas/RefundPayer'}
        prepaid:
          type: array
          description: Of a refund to gift cards and points, what goes back to each.
          items: {$ref: '../vocabulary.yaml#/components/schemas/Prepaid'}
        goodwill: {type: boolean, description: 'Of a `GATEWAY` refund: it was a gift, and pays nothing that is owed.'}
    RefundOrigin:
      type: string
      description: >-
        `GATEWAY`: the retailer made it at the gateway, outside Andes. It counts toward later refunds, which are that
        much smaller. `STAFF`: the retailer paid it another way than through the gateway. New values may appear.
      x-extensible-enum: [ANDES, GATEWAY, STAFF]
    RefundStatus:
      type: string
      description: >-
        `DUE`: no gateway has the money, so `owedBy` says who pays it back. `FAILED` is final, and can follow `SUCCEEDED`;
        another refund then pays the money. New values may appear.
      x-extensible-enum: [PENDING, SUCCEEDED, FAILED, DUE]
