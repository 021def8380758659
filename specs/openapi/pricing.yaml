tags:
  - {name: pricing, description: What a SKU costs in your channel., x-audience: partner}
paths:
  /v1/prices:
    get:
      operationId: getPrices
      tags: [pricing]
      summary: Read prices
      description: >-
        The most specific price wins: channel and segment, then channel, then segment, then base. An order may use
        the current price, or one replaced less than the channel's reservation time ago (15 minutes by default),
        unless the retailer has corrected it.
      security: [oauth: ['prices:read']]
      x-problems: [CHANNEL_NOT_ALLOWED]
      parameters:
        - $ref: 'api.yaml#/components/parameters/Skus'
        - $ref: 'api.yaml#/components/parameters/Channel'
        - name: customerId
          in: query
          description: The customer whose segment chooses the price.
          schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
          example: cus_8f3a21
      responses:
        '200':
          description: The prices, in the order asked.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PriceList'}
              example:
                items:
                  - {sku: SKU-1001, channel: mkp-andino, unitPrice: '159900.00', currency: COP,
                     priceVersion: pv_01JC8Z4T6M, asOf: '2026-11-10T18:04:11Z', stale: false}
                notFound: [SKU-2002]
components:
  schemas:
    PriceList:
      type: object
      description: The answer for each SKU asked.
      required: [items, notFound]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Price'}}
        notFound:
          type: array
          description: SKUs that are unknown, inactive, without a price, or not sold in this channel.
          items: {type: string}
    Price:
      type: object
      description: The current price of one SKU.
      required: [sku, channel, unitPrice, currency, priceVersion, asOf, stale]
      properties:
        sku: {type: string}
        channel: {type: string}
        unitPrice: {$ref: '../vocabulary.yaml#/components/schemas/Amount'}
        currency: {$ref: '../vocabulary.yaml#/components/schemas/Currency'}
        priceVersion: {type: string, description: May be sent back on an order's line.}
        asOf: {type: string, format: date-time, description: The latest moment at which the ERP is known to have held it.}
        stale: {type: boolean, description: True when `asOf` is older than the channel's threshold.}
