openapi: 3.1.0
info: {title: Shop, version: '1'}
webhooks:
  invoice.paid:
    post:
      description: |
        An invoice was **paid** in full, at the café or online.

        Ship the order when you get this. See [the guide](https://docs.example.com/invoices) for:

        - partial payments, which send `invoice.updated`
        - refunds
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Invoice'}
            example:
              id: 9007199254740993123
              currency: EUR
              due: 2026-03-04
              total: 12.50
              customer: {name: Zoë & <Co>, country: NO}
              lines:
                - {sku: '007', quantity: 2}
              payment: {kind: card, last4: '4242'}
  invoice.sent:
    post:
      summary: An invoice was sent to the customer.
      deprecated: true
      requestBody: {$ref: '#/components/requestBodies/Invoice'}
  payout.flagged:
    post:
      x-restricted: true
      description: A payout waits for a fraud review.
  ping:
    post: {}
components:
  requestBodies:
    Invoice:
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Invoice'}
  schemas:
    Record:
      type: object
      required: [id]
      properties:
        id: {type: integer, maximum: 18446744073709551615, description: Unique among records of its kind.}
    Invoice:
      allOf:
        - $ref: '#/components/schemas/Record'
      required: [currency, lines]
      properties:
        currency: {enum: [EUR, NOK, USD], description: An ISO 4217 code.}
        due: {type: [string, 'null'], format: date}
        total: {type: number, minimum: 0, deprecated: true, description: Add up `lines` instead.}
        customer: {$ref: '#/components/schemas/Customer'}
        lines:
          type: array
          minItems: 1
          items:
            type: object
            required: [sku]
            properties:
              sku: {type: string, pattern: '^[0-9A-Z-]+$'}
              quantity: {type: integer, default: 1}
        payment:
          description: How it was paid.
          oneOf:
            - $ref: '#/components/schemas/Card'
            - title: Bank transfer
              required: [kind]
              properties:
                kind: {const: transfer}
                iban: {type: string}
    Card:
      required: [kind]
      properties:
        kind: {const: card}
        last4: {type: string}
    Customer:
      type: object
      description: Who pays.
      properties:
        name: {type: string}
        country: {type: string}
        parent: {$ref: '#/components/schemas/Customer'}
