openapi: 3.1.0
info:
  title: Postrider
  version: '1'
  summary: Publish an event once. Postrider signs it, delivers it, retries it and keeps the record.
  license: {name: MIT, identifier: MIT}
  description: |
    Create an **endpoint** for a **tenant** (one of your customers), then publish **events** for that tenant.
    Each endpoint that subscribes to an event gets a **delivery**, and each request made for it is an **attempt**.

    ## Conventions
    - Send `Authorization: Bearer KEY`. Each operation names the scope that it needs.
    - Bodies are JSON in UTF-8, whatever `Content-Type` says, and may be sent with `Content-Encoding: gzip`.
      An unknown field or list parameter is refused, so a misspelling never passes in silence.
    - Ids are opaque, start with their kind (`evt_`, `ep_`, `dlv_`, `rsd_`, `ref_`, `key_`, `aud_`) and hold no dot.
    - Times are RFC 3339 in UTC. Durations are strings such as `500ms`, `6h` or `30d`.
    - Limits on the length of text count bytes of UTF-8.
    - Lists go newest first. Pass `next_cursor` as `cursor` until it is null.
    - Every answer carries `X-Correlation-Id`: the one in the request's header of that name, or a new one.

    ## Errors
    Every error is an RFC 9457 problem. Branch on its `code`, and show its `detail`, which names the field and
    the mend. After 429 or 503, wait for `Retry-After` and send the same request again. Beyond the answers
    listed, any operation can give 500 `internal`, whose cause is in the node's log under the correlation id,
    and 408 `unreadable_body` if its upload takes over a minute.
servers:
  - url: /
    description: The node that serves this file.
tags:
  - {name: Events, description: What happened in your product.}
  - {name: Event types, description: The optional catalogue.}
  - {name: Refusals, description: Events from the SQL function that could not be published.}
  - {name: Tenants, description: Your customers.}
  - {name: Endpoints, description: Where a tenant's webhooks go.}
  - {name: Pull, description: Endpoints whose subscribers fetch their webhooks.}
  - {name: Deliveries, description: One event's way to one endpoint.}
  - {name: Runs, description: 'Bulk resends, recoveries, bulk discards, recalls and erasures.'}
  - {name: Pauses, description: What is not being sent just now.}
  - {name: Statistics, description: Counts that outlive the events.}
  - {name: Audit, description: Who did what.}
  - {name: Keys, description: Who may call this API.}
  - {name: Node, description: Served by every node.}
  - {name: Webhooks, description: What a subscriber receives.}

paths:
  /v1/events:
    post:
      operationId: publishEvent
      tags: [Events]
      summary: Publish an event
      description: |
        Answers once the event is committed to disk, with a delivery for each of the tenant's endpoints that
        subscribes to its type. An event that matches none is stored too.

        An idempotency key is required, in the header or the body. It holds per tenant while the event is kept,
        so a publish that got no answer can always be sent again. The same key with another type or other payload
        bytes is 422 `idempotency_key_reused`, with the first `event_id`.

        A payload that breaks its type's schema is 422 `schema_violation`, with the `path` of the fault.
      security: [{apiKey: [publish]}]
      parameters:
        - name: Idempotency-Key
          in: header
          description: Required unless the body has `idempotency_key`. If both are sent they must agree.
          schema: {$ref: '#/components/schemas/Name'}
          example: order-1042-paid
        - name: X-Correlation-Id
          in: header
          description: Kept with the event, logged with each attempt and sent on to subscribers.
          schema: {$ref: '#/components/schemas/Name'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PublishRequest'}
      responses:
        '202':
          description: Stored.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
        '200':
          description: Stored before, with this key, type and payload. Answered even while the backlog is over its limit.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
              example: {id: evt_019cb8f2a1c07d3e9b5a4c6d8e0f1a2b, deliveries: 2, duplicate: true}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listEvents
      tags: [Events]
      summary: Search events
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Type'
        - {name: idempotency_key, in: query, description: The exact key., schema: {$ref: '#/components/schemas/Name'}}
        - {name: correlation_id, in: query, description: The exact correlation id., schema: {$ref: '#/components/schemas/Name'}}
        - {name: tag, in: query, description: One of the event's tags., schema: {$ref: '#/components/schemas/Name'}}
        - name: q
          in: query
          description: |
            Text in the key, tags or payload, in any case. It needs a tenant. A search that reads for more than
            10 seconds is 422 `search_too_broad`: narrow it with `since` and `until`.
          schema: {$ref: '#/components/schemas/Name'}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of events, without their payloads.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/events/batch:
    post:
      operationId: publishBatch
      tags: [Events]
      summary: Publish up to 1,000 events
      description: |
        Each tenant's events are stored in order, and a bad one fails alone. The body may be 32 MiB. Each event has its own
        `idempotency_key`, so the whole batch can always be sent again.
      security: [{apiKey: [publish]}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BatchRequest'}
      responses:
        '200':
          description: A result for each event, in the order sent.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BatchAnswer'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/events/{id}:
    parameters:
      - $ref: '#/components/parameters/EventId'
    get:
      operationId: getEvent
      tags: [Events]
      summary: Read an event and every endpoint's fate
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The event, its deliveries, and the endpoints that were passed over.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventDetail'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/events/{id}/payload:
    parameters:
      - $ref: '#/components/parameters/EventId'
    get:
      operationId: getEventPayload
      tags: [Events]
      summary: Read an event's payload
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The exact bytes that were published, which are what subscribers receive.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Payload'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Erased'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: eraseEventPayload
      tags: [Events]
      summary: Erase an event's payload, its copies and the stored answers to them
      description: |
        The event and its key stay. Its waiting deliveries turn dead with the reason `erased`.
      security: [{apiKey: [admin]}]
      responses:
        '204':
          description: Erased.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/events/{id}/copies:
    parameters:
      - $ref: '#/components/parameters/EventId'
    post:
      operationId: copyEvent
      tags: [Events]
      summary: Send an event again as a new one
      description: |
        The copy has a new id and key, so subscribers do not take it for a repeat. It keeps the tenant, type, tags
        and correlation id. Its `copy_of` names the original, whose `copies` name it.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CopyRequest'}
      responses:
        '202':
          description: Stored.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
        '200':
          description: Stored before, with this key and payload.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Erased'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/refusals:
    get:
      operationId: listRefusals
      tags: [Refusals]
      summary: List refused events
      description: |
        What a producer committed with `postrider.publish` and Postrider then refused. Each stays until it is dismissed.
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - {name: q, in: query, description: 'Text in the key, correlation id or tags, in any case.', schema: {type: string, maxLength: 4096}}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of refusals, without their payloads.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RefusalPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/refusals/{id}:
    parameters:
      - $ref: '#/components/parameters/RefusalId'
    delete:
      operationId: dismissRefusal
      tags: [Refusals]
      summary: Delete a refusal with its payload
      security: [{apiKey: [admin]}]
      responses:
        '204':
          description: Dismissed.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/refusals/{id}/payload:
    parameters:
      - $ref: '#/components/parameters/RefusalId'
    get:
      operationId: getRefusedPayload
      tags: [Refusals]
      summary: Read a refused event's payload
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The exact bytes that the producer wrote.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Payload'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/event-types:
    get:
      operationId: listEventTypes
      tags: [Event types]
      summary: List the catalogue
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of event types.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventTypePage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/event-types/{name}:
    parameters:
      - $ref: '#/components/parameters/EventTypeName'
    get:
      operationId: getEventType
      tags: [Event types]
      summary: Read an event type
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '200':
          description: The event type.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventType'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: putEventType
      tags: [Event types]
      summary: Create or replace an event type
      description: |
        The catalogue is shared by all tenants, so a key that is bound to one cannot change it.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EventTypeDefinition'}
      responses:
        '201':
          description: Created.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventType'}
        '200':
          description: Replaced.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EventType'}
        '204':
          description: With `dry_run`, it would be saved.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteEventType
      tags: [Event types]
      summary: Remove an event type
      description: |
        A restricted type gets 409 `type_restricted`, as its restriction would go with it. Lift that first.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204':
          description: Removed. Events of the type can still be published.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/catalogue/openapi.json:
    get:
      operationId: exportEventTypes
      tags: [Event types]
      summary: Export the catalogue as OpenAPI 3.1
      security: [{apiKey: [read]}]
      parameters:
        - {name: public, in: query, description: Leave out the restricted types., schema: {type: boolean, default: false}}
      responses:
        '200':
          description: An OpenAPI document, with a member of `webhooks` for each type.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema:
                type: object
                required: [openapi, info, webhooks]
                properties:
                  openapi: {type: string}
                  info: {type: object}
                  webhooks: {type: object}
                  components: {type: object}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints:
    post:
      operationId: createEndpoint
      tags: [Endpoints]
      summary: Create an endpoint
      description: |
        A tenant exists from its first use, and may have 100 endpoints unless the operator says otherwise; one
        more is 422 `too_many_endpoints`. A `name` that the tenant already uses is 409 `name_taken`.
      security: [{apiKey: [admin]}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EndpointCreate'}
      responses:
        '201': {$ref: '#/components/responses/EndpointCreated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listEndpoints
      tags: [Endpoints]
      summary: List endpoints
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - {name: state, in: query, schema: {$ref: '#/components/schemas/EndpointState'}}
        - {name: q, in: query, description: 'Text in the URL, name or description, in any case.', schema: {type: string, maxLength: 4096}}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of endpoints, each with its health.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EndpointPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    get:
      operationId: getEndpoint
      tags: [Endpoints]
      summary: Read an endpoint
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '200': {$ref: '#/components/responses/Endpoint'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: updateEndpoint
      tags: [Endpoints]
      summary: Edit an endpoint
      description: |
        A field that is left out stays as it is, null restores its default, and a masked value stands for the
        stored one, so an endpoint can be read, changed and sent back whole. `headers` and lists are replaced;
        `retry` is merged.

        An event published after the answer obeys the change at once, and waiting deliveries within 2 seconds.
        A new URL or state clears holds.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EndpointUpdate'}
      responses:
        '200': {$ref: '#/components/responses/Endpoint'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteEndpoint
      tags: [Endpoints]
      summary: Delete an endpoint
      description: Wipes its secrets and frees its name. Its history stays, and its waiting deliveries turn dead with the reason `endpoint_deleted`.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204':
          description: Deleted.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/secret:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    get:
      operationId: getEndpointSecret
      tags: [Endpoints]
      summary: Reveal an endpoint's signing secret
      security: [{apiKey: [admin]}]
      responses:
        '200':
          description: The secret with which the subscriber verifies webhooks.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EndpointSecret'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/secret/rotate:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: rotateEndpointSecret
      tags: [Endpoints]
      summary: Rotate an endpoint's signing secret
      description: |
        The old secret signs beside the new one until the grace ends, and no older one outlasts that. At most four
        earlier secrets sign at once; one more is 409 `too_many_secrets`. With `v2a`, the key pair is rotated in the same way.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rotation'}
      responses:
        '200':
          description: The new secret.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Rotated'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/test:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: testEndpoint
      tags: [Endpoints]
      summary: Send a test event
      description: |
        Sends now, with one attempt, to this endpoint alone, whatever its state and `event_types`. No answer changes the
        endpoint's state or health. A test that fails ends as `discarded`, with its `reason` and `cause`.
        A restricted type that the endpoint was not granted gets 409 `type_restricted`.
      security: [{apiKey: [admin]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TestEvent'}
      responses:
        '202':
          description: The test's delivery. Read it again to see what the receiver answered.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/preview:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: previewEndpoint
      tags: [Endpoints]
      summary: Show the request that an event would make
      description: |
        Sends nothing and saves nothing. Settings in the body are applied as an edit would be. Signatures, the endpoint's own
        headers and the tokens in its URL are masked. A transform that fails on the event gets 422 `transform_failed`.
      security: [{apiKey: [read]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PreviewRequest'}
      responses:
        '200':
          description: The request.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Preview'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Erased'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/recover:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: recoverEndpoint
      tags: [Runs]
      summary: Send an endpoint all that it is owed
      description: |
        Makes the endpoint active, clears its holds, and resends its pending, dead and skipped deliveries, but for
        tests. The filters narrow that. A dry run changes nothing. Otherwise it works as a bulk resend does.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecoverRequest'}
      responses:
        '202': {$ref: '#/components/responses/RunStarted'}
        '200': {$ref: '#/components/responses/RunCounted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/pull-token:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    get:
      operationId: getPullToken
      tags: [Pull]
      summary: Reveal a pull endpoint's token
      description: |
        An endpoint that has a URL answers 409 `not_pull`.
      security: [{apiKey: [admin]}]
      responses:
        '200':
          description: The token with which the subscriber pulls.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PullTokenAnswer'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/pull-token/rotate:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: rotatePullToken
      tags: [Pull]
      summary: Rotate a pull endpoint's token
      description: |
        The old token works beside the new one until the grace ends, and no older one outlasts that. At most four
        earlier tokens work at once; one more is 409 `too_many_secrets`.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PullTokenRotation'}
      responses:
        '200':
          description: The new token.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RotatedPullToken'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/pull:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: pullWebhooks
      tags: [Pull]
      summary: Fetch webhooks
      description: |
        Answers as soon as there is anything to fetch, or with none once `wait` has passed. Each webhook is leased: nobody
        else gets it until it is acknowledged or refused, or its lease runs out. An answer holds about 4 MiB of bodies at most,
        or one that is larger. An endpoint has at most 1,000 leases open, and 1,000 pulls on one node (429 `too_many_pulls`).
      security: [{pullToken: []}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PullRequest'}
      responses:
        '200':
          description: The webhooks, signed as if they had been sent.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pulled'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/ack:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: ackWebhooks
      tags: [Pull]
      summary: Acknowledge pulled webhooks
      description: |
        They become delivered, even if their leases have run out. It is safe to repeat.
      security: [{pullToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PullReceipts'}
      responses:
        '200':
          description: What came of the receipts.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Settled'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/endpoints/{id}/nack:
    parameters:
      - $ref: '#/components/parameters/EndpointId'
    post:
      operationId: nackWebhooks
      tags: [Pull]
      summary: Refuse pulled webhooks
      description: |
        Each is a failed attempt, and is retried on the endpoint's schedule. It is safe to repeat.
      security: [{pullToken: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PullReceipts'}
      responses:
        '200':
          description: What came of the receipts.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Settled'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tenants:
    get:
      operationId: listTenants
      tags: [Tenants]
      summary: List tenants
      description: |
        A tenant exists from its first event, endpoint or portal link, until it is erased.
      security: [{apiKey: [read]}]
      parameters:
        - name: q
          in: query
          description: Text in the id or the name, in any case.
          schema: {type: string, maxLength: 255}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of tenants.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TenantPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tenants/{id}:
    parameters:
      - $ref: '#/components/parameters/TenantId'
    get:
      operationId: getTenant
      tags: [Tenants]
      summary: Get a tenant's record
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '200': {$ref: '#/components/responses/Tenant'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: putTenant
      tags: [Tenants]
      summary: Create or replace a tenant's record
      description: |
        A field that is left out is emptied. `contacts` that are left out stay, as customers keep them too, and so
        does `max_backlog` for a key that is bound to the tenant.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TenantSettings'}
      responses:
        '201': {$ref: '#/components/responses/Tenant'}
        '200': {$ref: '#/components/responses/Tenant'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: updateTenant
      tags: [Tenants]
      summary: Change a tenant's record
      description: A field that is left out stays, `null` empties it, and a value replaces the whole of it.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TenantSettings'}
      responses:
        '200': {$ref: '#/components/responses/Tenant'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: eraseTenant
      tags: [Tenants]
      summary: Erase all of a tenant
      description: |
        Answers when all is gone, and goes on if the caller does not wait. Its record, keys, portal links,
        mail and statistics go too. An erasure that was cut short is finished by asking again.
      security: [{apiKey: [admin]}]
      responses:
        '204':
          description: Erased.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tenants/{id}/portal-links:
    parameters:
      - $ref: '#/components/parameters/TenantId'
    post:
      operationId: createPortalLink
      tags: [Tenants]
      summary: Make a link to a tenant's portal
      description: |
        Whoever holds the link manages the tenant's endpoints and reads what was sent to it. The link ends when it
        expires or is revoked, and with the key that made it.
      security: [{apiKey: [portal]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PortalLinkRequest'}
      responses:
        '201':
          description: The link. Only its hash is stored, so it is never shown again.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PortalLink'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: revokePortalLinks
      tags: [Tenants]
      summary: End all of a tenant's portal links
      security: [{apiKey: [portal]}]
      responses:
        '204':
          description: None of them works any more, in any open tab.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tenants/{id}/portal-links/{link}:
    parameters:
      - $ref: '#/components/parameters/TenantId'
      - {name: link, in: path, required: true, description: The link's `id`., schema: {type: string}}
    delete:
      operationId: revokePortalLink
      tags: [Tenants]
      summary: End one portal link
      security: [{apiKey: [portal]}]
      responses:
        '204':
          description: It works no more, in any open tab.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tenants/{id}/endpoints/{name}:
    parameters:
      - $ref: '#/components/parameters/TenantId'
      - {name: name, in: path, required: true, description: Your own name for the endpoint., schema: {$ref: '#/components/schemas/Name'}, example: billing}
    put:
      operationId: upsertEndpoint
      tags: [Endpoints]
      summary: Create or replace an endpoint by name
      description: |
        For scripts that run twice. An omitted `state`, `secret` or `svix_headers`, or a masked value, means unchanged.
        Any other setting that is left out goes back to its default.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EndpointUpsert'}
      responses:
        '201': {$ref: '#/components/responses/EndpointCreated'}
        '200': {$ref: '#/components/responses/Endpoint'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries:
    get:
      operationId: listDeliveries
      tags: [Deliveries]
      summary: List deliveries
      description: '`status=dead` lists the dead letters.'
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Status'
        - $ref: '#/components/parameters/Reason'
        - $ref: '#/components/parameters/Cause'
        - $ref: '#/components/parameters/Suspect'
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Endpoint'
        - $ref: '#/components/parameters/Event'
        - $ref: '#/components/parameters/Run'
        - $ref: '#/components/parameters/Recall'
        - $ref: '#/components/parameters/Received'
        - $ref: '#/components/parameters/EventTag'
        - $ref: '#/components/parameters/EventCorrelationId'
        - $ref: '#/components/parameters/OrderingKey'
        - $ref: '#/components/parameters/Type'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of deliveries, without their attempts.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeliveryPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/export:
    get:
      operationId: exportDeliveries
      tags: [Deliveries]
      summary: Download every delivery that matches
      description: |
        Newest first, with no paging. A fault midway breaks the connection, so a part is never taken for the whole.
      security: [{apiKey: [read]}]
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [csv, jsonl], default: csv}}
        - $ref: '#/components/parameters/Status'
        - $ref: '#/components/parameters/Reason'
        - $ref: '#/components/parameters/Cause'
        - $ref: '#/components/parameters/Suspect'
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Endpoint'
        - $ref: '#/components/parameters/Event'
        - $ref: '#/components/parameters/Run'
        - $ref: '#/components/parameters/Recall'
        - $ref: '#/components/parameters/Received'
        - $ref: '#/components/parameters/EventTag'
        - $ref: '#/components/parameters/EventCorrelationId'
        - $ref: '#/components/parameters/OrderingKey'
        - $ref: '#/components/parameters/Type'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
      responses:
        '200':
          description: CSV with a header row, or a `Delivery` on each line. A CSV cell that a spreadsheet would run as a formula is led by an apostrophe.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            text/csv:
              schema: {type: string}
            application/jsonl:
              schema: {type: string}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    get:
      operationId: getDelivery
      tags: [Deliveries]
      summary: Read a delivery and its attempts
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The delivery.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeliveryDetail'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}/resend:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    post:
      operationId: resendDelivery
      tags: [Deliveries]
      summary: Send a delivery again
      description: |
        Keeps the ids and the idempotency key, and starts a new retry budget. On a pending delivery it means
        "now". It is 409 `endpoint_disabled` or `endpoint_deleted` when there is nowhere to send to, and
        409 `erased` or `payload_removed` when there is nothing to send, 409 `expired` after its `expires_at`, and 409 `scheduled` while it
        waits for its `deliver_at`. It passes no pause, and no earlier delivery of its order. It overrides a recall.
      security: [{apiKey: [admin]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        '202':
          description: The delivery, pending again.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}/discard:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    post:
      operationId: discardDelivery
      tags: [Deliveries]
      summary: Give a delivery up
      description: |
        It can still be resent. A request that is already open runs on, and counts if it succeeds.
        Discarding twice changes nothing, and a delivery that has arrived is 409 `already_delivered`.
      security: [{apiKey: [admin]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        '200':
          description: The discarded delivery.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}/check:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    post:
      operationId: checkDelivery
      tags: [Deliveries]
      summary: Mark a suspect delivery as checked
      description: |
        Clears `suspect`, once someone has made sure that the subscriber has the event. A delivery that is not
        `delivered` is 409 `not_suspect`.
      security: [{apiKey: [admin]}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        '200':
          description: The delivery.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}/try:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    post:
      operationId: tryDelivery
      tags: [Deliveries]
      summary: Try a delivery against a sandbox
      description: |
        Sends the webhook once to another URL, through the address guard, signed with a throw-away secret. Neither
        the endpoint's secret nor its headers go with it, and the delivery stays as it is.
      security: [{apiKey: [admin]}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TryRequest'}
      responses:
        '200':
          description: What came of it, which may be a failure.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Trial'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Erased'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/deliveries/{id}/curl:
    parameters:
      - $ref: '#/components/parameters/DeliveryId'
    get:
      operationId: getDeliveryAsCurl
      tags: [Deliveries]
      summary: Read a delivery as a curl command
      description: |
        Commands for a POSIX shell with curl and openssl. They sign with the secret in the variable `WEBHOOK_SECRET`,
        and hold no secret, URL credentials or custom headers.
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The commands.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            text/plain:
              schema: {type: string}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Erased'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/resends:
    get:
      operationId: listRuns
      tags: [Runs]
      summary: List runs of every kind
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - {name: state, in: query, schema: {type: string, enum: [running, done, cancelled]}}
        - name: endpoint
          in: query
          description: Runs that name this endpoint, and those under way that have any of its deliveries on their list.
          schema: {$ref: '#/components/schemas/EndpointId'}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of runs, newest first.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RunPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: resendDeliveries
      tags: [Runs]
      summary: Resend all that matches
      description: |
        Lists what matches now, however much that is, and resends just that in the order of the events. A delivery
        that was resent, discarded or delivered meanwhile is left alone. Fresh events do not wait behind the run,
        unless their endpoint is ordered.

        Deliveries of disabled or deleted endpoints are left out, and naming such an `endpoint` is 409.
        While a run is `running`, a request with the same filters answers that run and starts no other.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RunRequest'}
      responses:
        '202': {$ref: '#/components/responses/RunStarted'}
        '200': {$ref: '#/components/responses/RunCounted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/resends/{id}:
    parameters:
      - $ref: '#/components/parameters/RunId'
    get:
      operationId: getRun
      tags: [Runs]
      summary: Read the progress of a run of any kind
      security: [{apiKey: [read]}]
      responses:
        '200':
          description: The run.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/resends/{id}/cancel:
    parameters:
      - $ref: '#/components/parameters/RunId'
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: Stop a run where it is
      description: |
        What it has resent stays pending. A run that is over is left as it is. A recall or an erasure is 409 `not_cancellable`.
        A recovery that has pending deliveries still to release leaves its endpoint paused, as they would all go at once.
      security: [{apiKey: [admin]}]
      responses:
        '200':
          description: The run.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Run'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/discards:
    post:
      operationId: discardDeliveries
      tags: [Runs]
      summary: Discard all that matches
      description: |
        Works as a bulk resend does. What has arrived cannot be discarded, so `status` may not include `delivered`.
        From two seconds after the answer, no pending delivery on its list starts, however far the run has come.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RunRequest'}
      responses:
        '202': {$ref: '#/components/responses/RunStarted'}
        '200': {$ref: '#/components/responses/RunCounted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/recalls:
    post:
      operationId: recallEvents
      tags: [Runs]
      summary: Take events back
      description: |
        Takes back the events that match now. From two seconds after the answer none of their deliveries starts, on any
        node, however far the run has come. Those that have not arrived become `discarded` with the reason `recalled`.
        The deliveries' filters `recall` and `received` tell who had already received what.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecallRequest'}
      responses:
        '202': {$ref: '#/components/responses/RunStarted'}
        '200': {$ref: '#/components/responses/RunCounted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/erasures:
    post:
      operationId: eraseEvents
      tags: [Runs]
      summary: Erase all events that match
      description: |
        Erases the events that match now, with their copies, keys, tags, deliveries and attempts. None of them is sent
        from two seconds after the answer. The filters themselves are not kept. It cannot be undone.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/OptionalIdempotencyKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ErasureRequest'}
      responses:
        '202': {$ref: '#/components/responses/RunStarted'}
        '200': {$ref: '#/components/responses/RunCounted'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/stats:
    get:
      operationId: getStats
      tags: [Statistics]
      summary: Count events, deliveries and attempts
      description: |
        A row for each hour or day in UTC that the span touches, oldest first. By default that is the last 24 hours or 30 days.
        Counts are kept for 13 months, whatever retention removes. Each thing counts at the time when it happened, and tests are left out.
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Endpoint'
        - {name: interval, in: query, schema: {type: string, enum: [hour, day], default: day}}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - {name: format, in: query, schema: {type: string, enum: [json, csv], default: json}}
      responses:
        '200':
          description: The counts. The CSV has the rows of `data`.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Stats'}
            text/csv:
              schema: {type: string}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/pauses:
    post:
      operationId: createPause
      tags: [Pauses]
      summary: Stop sending
      description: |
        Stops what matches, or everything if neither `tenant` nor `type` is given, on every node within two seconds.
        Publishing goes on. Tests and Postrider's own alerts are still sent. Each pause stands until it is deleted itself.
      security: [{apiKey: [admin]}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PauseRequest'}
      responses:
        '201':
          description: The pause.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pause'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listPauses
      tags: [Pauses]
      summary: List the pauses in force
      description: With `tenant`, those of that tenant and those of every tenant.
      security: [{apiKey: [read]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of pauses.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PausePage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/pauses/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/PauseId'}}
    delete:
      operationId: endPause
      tags: [Pauses]
      summary: End a pause
      description: What it held back goes within each endpoint's limits, unless another pause covers it.
      security: [{apiKey: [admin]}]
      responses:
        '204':
          description: Ended.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/audit:
    get:
      operationId: listAudit
      tags: [Audit]
      summary: List who did what
      description: |
        A key that is bound to a tenant sees that tenant's entries only.
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - {name: actor, in: query, schema: {$ref: '#/components/schemas/Name'}, example: 'key:support'}
        - {name: action, in: query, schema: {$ref: '#/components/schemas/Name'}, example: delivery.resend}
        - {name: subject, in: query, schema: {$ref: '#/components/schemas/Name'}, example: dlv_019cb8f2a1c17b60842d3e4f5a6b7c8d}
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of entries.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AuditPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/keys:
    post:
      operationId: createKey
      tags: [Keys]
      summary: Create an API key
      description: A key that is bound to a tenant makes keys for that tenant only.
      security: [{apiKey: [admin]}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/KeyCreate'}
      responses:
        '201':
          description: The key. Only its hash is stored, so `key` is never shown again.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyWithSecret'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnsupportedEncoding'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listKeys
      tags: [Keys]
      summary: List API keys
      description: '`POSTRIDER_ADMIN_KEY` is a setting, and is not listed.'
      security: [{apiKey: [admin]}]
      parameters:
        - $ref: '#/components/parameters/Tenant'
        - $ref: '#/components/parameters/Since'
        - $ref: '#/components/parameters/Until'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: A page of keys, without their secrets.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/KeyPage'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/keys/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/KeyId'}}
    delete:
      operationId: revokeKey
      tags: [Keys]
      summary: Revoke an API key
      description: It stops working on every node within a second.
      security: [{apiKey: [admin]}]
      responses:
        '204':
          description: Revoked.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Node]
      summary: Read the node's metrics
      description: |
        They are about all tenants, so a key that is bound to one gets 403. While the database is away, a key
        that this node has accepted before still works here.
      security: [{apiKey: [metrics]}]
      responses:
        '200':
          description: Prometheus text.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            text/plain:
              schema: {type: string}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /healthz:
    get:
      operationId: getHealth
      tags: [Node]
      summary: Is the process alive?
      security: []
      responses:
        '200':
          description: It is, whether or not its database is.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
              example: {status: ok}
    head:
      operationId: headHealth
      tags: [Node]
      summary: Is the process alive? With no body
      security: []
      responses:
        '200':
          description: It is, whether or not its database is.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}

  /readyz:
    get:
      operationId: getReadiness
      tags: [Node]
      summary: Can the node do its work?
      security: []
      responses:
        '200':
          description: It reaches its database and, if it is a worker, holds its lease.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeStatus'}
              example: {status: ready}
        '503': {$ref: '#/components/responses/Unavailable'}
    head:
      operationId: headReadiness
      tags: [Node]
      summary: Can the node do its work? With no body
      security: []
      responses:
        '200':
          description: It can.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        '503':
          description: It cannot. `GET` says why.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}

  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [Node]
      summary: This file
      security: []
      responses:
        '200':
          description: The API as this node serves it.
          headers:
            X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
          content:
            application/yaml:
              schema: {type: object}

webhooks:
  event:
    post:
      operationId: receiveWebhook
      tags: [Webhooks]
      summary: An event arrives at an endpoint
      description: |
        Delivery is at least once: verify the signature with any Standard Webhooks library, and drop repeats by
        `X-Idempotency-Key`. The endpoint's custom headers are sent too. The `X-` headers are not signed.
        A timeout, or a DNS, TLS or connection error, is retried.
      security: []
      parameters:
        - {name: webhook-id, in: header, required: true, description: The event's id., schema: {$ref: '#/components/schemas/EventId'}}
        - name: webhook-timestamp
          in: header
          required: true
          description: This attempt's time, in Unix seconds.
          schema: {type: integer, format: int64}
        - name: webhook-signature
          in: header
          required: true
          description: '`v1,` and the base64 HMAC-SHA256 of `id.timestamp.body`, keyed by the decoded secret. Several are separated by spaces.'
          schema: {type: string, pattern: '^v1,\S+( v1,\S+)*$'}
        - name: X-Idempotency-Key
          in: header
          required: true
          description: '`EVENT_ID:HEX_SHA256_OF_BODY`, led by `NAMESPACE-` when one is set. The same on every retry, restart and resend.'
          schema: {type: string, pattern: '^(.+-)?evt_\w+:[0-9a-f]{64}$'}
        - {name: X-Event-Id, in: header, required: true, schema: {$ref: '#/components/schemas/EventId'}}
        - {name: X-Event-Type, in: header, required: true, schema: {$ref: '#/components/schemas/Name'}}
        - {name: X-Event-Time, in: header, required: true, description: When the event was published., schema: {$ref: '#/components/schemas/Time'}}
        - {name: X-Tenant-Id, in: header, required: true, schema: {$ref: '#/components/schemas/Name'}}
        - {name: X-Delivery-Id, in: header, required: true, schema: {$ref: '#/components/schemas/DeliveryId'}}
        - name: X-Delivery-Attempt
          in: header
          required: true
          description: Counts from 1, and goes on counting after a resend.
          schema: {type: integer, minimum: 1}
        - {name: X-Correlation-Id, in: header, required: true, description: The event's correlation id., schema: {$ref: '#/components/schemas/Name'}}
        - {name: X-Ordering-Key, in: header, description: 'The event''s `ordering_key`, if it has one.', schema: {$ref: '#/components/schemas/Name'}}
        - name: User-Agent
          in: header
          required: true
          description: '`Postrider/VERSION`, unless the endpoint sets its own.'
          schema: {type: string}
      requestBody:
        required: true
        description: The published `payload`, byte for byte, with no envelope.
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Payload'}
      responses:
        2XX: {description: 'Delivered, whatever the body.'}
        3XX: {description: Retried. A redirect is never followed.}
        '408': {description: Retried.}
        '409': {description: 'Delivered: the receiver already has this key. Marked `suspect` unless an earlier attempt may have arrived.'}
        '410': {description: 'Dead with the reason `gone`, and the endpoint is disabled.'}
        '413': {description: 'Retried if it has `Retry-After`, and otherwise as any 4XX.'}
        '421': {description: Retried.}
        '425': {description: Retried.}
        '429': {$ref: '#/components/responses/ReceiverBusy'}
        4XX: {description: 'Dead at once with the reason `rejected`, unless the code is in the endpoint''s `retry_statuses`.'}
        '503': {$ref: '#/components/responses/ReceiverBusy'}
        5XX: {description: Retried.}

components:
  securitySchemes:
    pullToken:
      type: http
      scheme: bearer
      description: A pull endpoint's `pull_token`. It works for that endpoint's `pull`, `ack` and `nack`, and for nothing else.
    apiKey:
      type: http
      scheme: bearer
      description: |
        The scopes are `publish`, `read`, `metrics`, `portal` and `admin`. `read` includes `metrics`, and `admin` all.
        Only `admin` sees the tokens in endpoints' URLs; others read `****` in their place.

        A key that is bound to a tenant may leave `tenant` out, gets 403 for naming another, and 404 for another's ids.
        Unless it has `admin`, it sees what that customer may: no event that none of their endpoints was given, no
        refusal and no `note`, and `sender` or `subscriber` for `requested_by`.

  headers:
    CorrelationId:
      description: The caller's correlation id, or a new one.
      required: true
      schema: {$ref: '#/components/schemas/Name'}
    ETag:
      description: The version of the endpoint or event type, for `If-Match`. Every write changes it, and an endpoint's health does not.
      required: true
      schema: {type: string}
    RetryAfter:
      description: Seconds to wait before sending the same request again.
      required: true
      schema: {type: integer, minimum: 1}

  parameters:
    EventId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/EventId'}}
    EndpointId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/EndpointId'}}
    DeliveryId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/DeliveryId'}}
    RunId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/RunId'}}
    RefusalId: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/RefusalId'}}
    TenantId: {name: id, in: path, required: true, description: The tenant., schema: {$ref: '#/components/schemas/Name'}, example: acme}
    EventTypeName: {name: name, in: path, required: true, schema: {$ref: '#/components/schemas/Name'}, example: invoice.paid}
    IfMatch:
      name: If-Match
      in: header
      description: Act only on this version. It is an `ETag` with its quotes, a list of them, or `*` for any that exists. A weak tag never matches.
      schema: {type: string}
    OptionalIdempotencyKey:
      name: Idempotency-Key
      in: header
      description: Stands in for `idempotency_key` in the body.
      schema: {$ref: '#/components/schemas/Name'}
    Tenant:
      name: tenant
      in: query
      description: Only this tenant's.
      schema: {$ref: '#/components/schemas/Name'}
      example: acme
    Status:
      name: status
      in: query
      description: Any of these.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/DeliveryStatus'}}
    Reason:
      name: reason
      in: query
      description: Any of these.
      explode: false
      schema: {type: array, items: {$ref: '#/components/schemas/Reason'}}
    Cause: {name: cause, in: query, description: What went wrong last., schema: {type: string}, example: http_401}
    Suspect: {name: suspect, in: query, schema: {type: boolean}}
    Endpoint: {name: endpoint, in: query, schema: {$ref: '#/components/schemas/EndpointId'}}
    Event: {name: event, in: query, schema: {$ref: '#/components/schemas/EventId'}}
    Run: {name: run, in: query, description: The run that last changed the delivery., schema: {$ref: '#/components/schemas/RunId'}}
    Recall: {name: recall, in: query, description: The run that recalled the delivery's event., schema: {$ref: '#/components/schemas/RunId'}}
    Received: {name: received, in: query, description: 'Whether any attempt arrived, or may have.', schema: {type: boolean}}
    EventTag: {name: tag, in: query, description: Of the delivery's event., schema: {$ref: '#/components/schemas/Name'}}
    EventCorrelationId: {name: correlation_id, in: query, description: Of the delivery's event., schema: {$ref: '#/components/schemas/Name'}}
    OrderingKey: {name: ordering_key, in: query, schema: {$ref: '#/components/schemas/Name'}}
    Type:
      name: type
      in: query
      description: An event type, or a prefix such as `invoice.*`.
      schema: {$ref: '#/components/schemas/Name'}
    Since:
      name: since
      in: query
      description: Created at or after this time. RFC 3339, or a date such as `2026-03-04`. With no zone it is UTC.
      schema: {type: string}
      example: '2026-03-04T15:04:05Z'
    Until:
      name: until
      in: query
      description: Created before this time, written as `since` is.
      schema: {type: string}
    Limit:
      name: limit
      in: query
      description: The most rows on a page.
      schema: {type: integer, minimum: 1, maximum: 250, default: 50}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before. Send the same filters with it.
      schema: {type: string}

  responses:
    Endpoint:
      description: The endpoint, with header values and its URL's password masked.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Endpoint'}
    Tenant:
      description: The tenant's record.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Tenant'}
    EndpointCreated:
      description: Created. Give `secret` to the subscriber.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/EndpointWithSecret'}
    RunStarted:
      description: The run, new or started before by the same request.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Run'}
    RunCounted:
      description: A dry run, which has the counts and no id.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Run'}
    BadRequest:
      description: Something is malformed or missing.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Bad Request, status: 400, code: malformed_json, detail: 'the body is not valid JSON at line 1, column 17: it ends before the JSON does'}
    Unauthorized:
      description: The API key is missing, unknown or revoked.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        WWW-Authenticate: {required: true, schema: {type: string, const: Bearer}}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Unauthorized, status: 401, code: unauthorized, detail: the API key in the Authorization header is unknown or revoked}
    Forbidden:
      description: The key lacks the scope, or is bound to another tenant.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Forbidden, status: 403, code: forbidden, detail: 'this API key lacks the scope "admin": use one that has it'}
    NotFound:
      description: Nothing within the key's reach has this id.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Not Found, status: 404, code: not_found, detail: there is no event evt_019cb8f2a1c07d3e9b5a4c6d8e0f1a2b}
    Conflict:
      description: The present state does not allow this.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Conflict, status: 409, code: endpoint_disabled, detail: 'endpoint ep_019cb8e07b117a42a3c19d5e6f708192 is disabled: set its state to active, then resend'}
    Erased:
      description: The event's payload was erased (`erased`), or retention has removed it (`payload_removed`).
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Gone, status: 410, code: erased, detail: the payload of event evt_019cb8f2a1c07d3e9b5a4c6d8e0f1a2b was erased}
    PreconditionFailed:
      description: '`If-Match` does not name the current version. Nothing was changed.'
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Precondition Failed, status: 412, code: precondition_failed, field: If-Match, detail: 'If-Match is not the current version, so nothing was changed: read it again, and send the new ETag'}
    TooLarge:
      description: The payload is past its limit, or the rest of the body is past 256 KiB. Gzip counts at its full size.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Request Entity Too Large, status: 413, code: too_large, field: payload, detail: 'payload is 1048577 bytes, and the limit is 1 MiB'}
    UnsupportedEncoding:
      description: '`Content-Encoding` is neither gzip nor absent.'
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Unsupported Media Type, status: 415, code: unsupported_encoding, detail: 'Content-Encoding is "br": send gzip or none'}
    Invalid:
      description: A field, parameter or header is unknown or has a value that cannot be used.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    TooManyRequests:
      description: A backlog is over its limit, the tenant has too many runs, or its share of the node's intake is full. Nothing was stored.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Too Many Requests, status: 429, code: intake_full, detail: 'requests are arriving faster than this node can serve them, and this one has no room within POSTRIDER_MAX_INTAKE of 64 MiB: send it again shortly, and an event with the same key'}
    Unavailable:
      description: The database cannot be reached. A write may or may not have happened.
      headers:
        X-Correlation-Id: {$ref: '#/components/headers/CorrelationId'}
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          example: {type: 'about:blank', title: Service Unavailable, status: 503, code: unavailable, detail: 'the database cannot be reached: send the same request again shortly'}
    ReceiverBusy:
      description: Retried, with fewer requests open at once.
      headers:
        Retry-After:
          description: Seconds or an HTTP date, capped at 6 hours. It is the least wait, and holds the whole endpoint.
          schema: {type: string}

  # A schema named …Fields is the shared part of others. Those close it with
  # unevaluatedProperties, which is additionalProperties that sees through allOf.
  schemas:
    EventId: {type: string, pattern: '^evt_\w+$', examples: [evt_019cb8f2a1c07d3e9b5a4c6d8e0f1a2b]}
    EndpointId: {type: string, pattern: '^ep_\w+$', examples: [ep_019cb8e07b117a42a3c19d5e6f708192]}
    DeliveryId: {type: string, pattern: '^dlv_\w+$', examples: [dlv_019cb8f2a1c17b60842d3e4f5a6b7c8d]}
    KeyId: {type: string, pattern: '^key_\w+$', examples: [key_019cb8d1c9027f15b7e8091a2b3c4d5e]}
    RunId: {type: string, pattern: '^rsd_\w+$', examples: [rsd_019cb9037a5e7c21a4b5c6d7e8f90a1b]}
    PauseId: {type: string, pattern: '^pau_\w+$', examples: [pau_019cb90a41d27c55a0b1c2d3e4f50617]}
    RefusalId: {type: string, pattern: '^ref_\w+$', examples: [ref_019cb9114c2d7e08b1a2c3d4e5f60718]}
    Name:
      description: One line of text with no control characters. Spaces around it are trimmed, and case counts.
      type: string
      minLength: 1
      maxLength: 255
    Time: {type: string, format: date-time, pattern: 'Z$', examples: ['2026-03-04T15:04:05.123Z']}
    TimeOrNull: {type: [string, 'null'], format: date-time, pattern: 'Z$'}
    Duration:
      description: Numbers with the units `ms`, `s`, `m`, `h` or `d` (24 hours).
      type: string
      pattern: '^([0-9.]+(ms|s|m|h|d))+$'
      examples: [15s, 1h30m]
    NextCursor:
      description: Pass it as `cursor` for the next page. Null on the last.
      type: [string, 'null']
    Payload:
      description: |
        Any JSON value but null, kept byte for byte. At most 1 MiB unless the operator says otherwise, and
        nested at most 256 deep.
      not: {type: 'null'}
      examples: [{id: 1042, total: '19.90'}]

    PublishRequest:
      type: object
      additionalProperties: false
      required: [type, payload]
      properties:
        tenant:
          $ref: '#/components/schemas/Name'
          description: Your customer. Required unless the key is bound to one. `_system` is reserved.
        type:
          $ref: '#/components/schemas/Name'
          description: What happened.
        payload: {$ref: '#/components/schemas/Payload'}
        idempotency_key:
          $ref: '#/components/schemas/Name'
          description: The same each time this event is sent. Required unless the `Idempotency-Key` header is there.
        correlation_id:
          $ref: '#/components/schemas/Name'
          description: Takes the place of the `X-Correlation-Id` header, in the answer too.
        tags:
          description: Words to find the event by, such as an order number. Subscribers do not see them.
          type: array
          maxItems: 20
          items: {$ref: '#/components/schemas/Name'}
        channels:
          description: Such as a customer's projects. An endpoint with `channels` gets only the events that share one with it. A name holds no comma.
          type: [array, 'null']
          maxItems: 10
          items: {$ref: '#/components/schemas/Name'}
        ordering_key:
          description: Events that share one go in publish order to an endpoint with `order_by_key`.
          type: [string, 'null']
          maxLength: 255
        deliver_at:
          description: No attempt starts before this time, which needs its zone and is at most a year ahead. Endpoints are chosen now.
          type: [string, 'null']
          examples: ['2026-03-04T15:00:00+01:00']
        expires_at:
          description: No attempt starts after this time. It needs its zone, and is after the time of sending by at most a year.
          type: [string, 'null']
      examples:
        - {tenant: acme, type: invoice.paid, payload: {id: 1042}, tags: [order-1042]}
    Receipt:
      type: object
      additionalProperties: false
      required: [id, deliveries, duplicate]
      properties:
        id: {$ref: '#/components/schemas/EventId'}
        deliveries: {type: integer, minimum: 0, description: 'How many endpoints matched, paused and disabled ones included.'}
        duplicate: {type: boolean, description: Whether the event was already stored.}
      examples:
        - {id: evt_019cb8f2a1c07d3e9b5a4c6d8e0f1a2b, deliveries: 2, duplicate: false}
    BatchRequest:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        events: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/PublishRequest'}}
    BatchAnswer:
      type: object
      additionalProperties: false
      required: [failed, results]
      properties:
        failed: {type: integer, minimum: 0, description: How many results have an `error`.}
        results: {type: array, items: {$ref: '#/components/schemas/BatchResult'}}
    BatchResult:
      description: The fields of a `Receipt`, or an `error`.
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: integer, description: The HTTP status that the event would have had alone.}
        id: {$ref: '#/components/schemas/EventId'}
        deliveries: {type: integer, minimum: 0}
        duplicate: {type: boolean}
        error: {$ref: '#/components/schemas/Problem'}
        retry_after: {type: integer, minimum: 1, description: 'With 429 or 503, the seconds to wait.'}
    EventFields:
      type: object
      required: [id, tenant, type, idempotency_key, correlation_id, tags, channels, ordering_key, deliver_at, expires_at, payload_size,
        erased, payload_removed_at, recalled, delivery_count, copy_of, created_at]
      properties:
        id: {$ref: '#/components/schemas/EventId'}
        tenant: {$ref: '#/components/schemas/Name'}
        type: {$ref: '#/components/schemas/Name'}
        idempotency_key: {$ref: '#/components/schemas/Name'}
        correlation_id: {$ref: '#/components/schemas/Name'}
        tags: {type: array, items: {$ref: '#/components/schemas/Name'}}
        channels: {type: array, items: {$ref: '#/components/schemas/Name'}}
        ordering_key: {type: [string, 'null']}
        deliver_at: {$ref: '#/components/schemas/TimeOrNull'}
        expires_at: {$ref: '#/components/schemas/TimeOrNull'}
        payload_size: {type: integer, minimum: 0, description: In bytes.}
        recalled: {type: boolean}
        erased: {type: boolean, description: Whether the payload was erased.}
        payload_removed_at:
          description: When `POSTRIDER_PAYLOAD_RETENTION` removed the payload and the stored answers. That is no erasure.
          $ref: '#/components/schemas/TimeOrNull'
        delivery_count: {type: integer, minimum: 0}
        copy_of:
          description: The event that this is a copy of.
          oneOf:
            - $ref: '#/components/schemas/EventId'
            - type: 'null'
        created_at: {$ref: '#/components/schemas/Time'}
    Event:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EventFields'
    EventDetail:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EventFields'
        - type: object
          required: [deliveries, passed_over, copies]
          properties:
            deliveries: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
            passed_over: {type: array, items: {$ref: '#/components/schemas/PassedOver'}}
            copies: {type: array, items: {$ref: '#/components/schemas/EventId'}, description: Oldest first.}
    PassedOver:
      description: An endpoint that the tenant had when the event was published, and that got no delivery.
      type: object
      additionalProperties: false
      required: [endpoint_id, endpoint_url, reason, detail]
      properties:
        endpoint_id: {$ref: '#/components/schemas/EndpointId'}
        endpoint_url: {type: string}
        reason:
          description: |
            - `event_type`: it did not subscribe to the type.
            - `restricted`: its `event_types` match, but the type is restricted and was not granted to it.
            - `channel`: it has channels, and the event is in none of them.
            - `filter`: its filter was false.
            - `filter_error`: its filter failed, and `detail` says how.
            - `expired`: it had a delivery, which retention has removed.
            - `endpoint_disabled`: it had been disabled for longer than history is kept. A recovery with `missing` sends the event.
          type: string
          enum: [event_type, restricted, channel, filter, filter_error, expired, endpoint_disabled]
        detail: {type: string, examples: [its event_types did not include "invoice.paid" when the event was published]}
    CopyRequest:
      type: object
      additionalProperties: false
      properties:
        endpoint:
          $ref: '#/components/schemas/EndpointId'
          description: The one endpoint to send to, whatever its `event_types` and `filter`. Its `channels` and a type's restriction still hold. Without it, all that subscribe now.
        payload:
          $ref: '#/components/schemas/Payload'
          description: A corrected payload. Without it, the original's bytes.
        idempotency_key:
          $ref: '#/components/schemas/Name'
          description: The copy's key, which makes the request safe to repeat. Without it, one is made.
        note: {$ref: '#/components/schemas/NoteText'}
    EventPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Event'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Refusal:
      type: object
      additionalProperties: false
      required: [id, created_at, tenant, type, idempotency_key, correlation_id, tags, channels, ordering_key, deliver_at, expires_at, code, detail, event_id]
      properties:
        id: {$ref: '#/components/schemas/RefusalId'}
        created_at: {$ref: '#/components/schemas/Time'}
        tenant: {$ref: '#/components/schemas/Name'}
        type: {type: string}
        idempotency_key: {type: string}
        correlation_id: {type: string, description: Empty if the producer gave none.}
        tags: {type: array, items: {type: string}}
        channels: {type: array, items: {type: string}}
        ordering_key: {type: [string, 'null']}
        deliver_at: {$ref: '#/components/schemas/TimeOrNull'}
        expires_at: {$ref: '#/components/schemas/TimeOrNull'}
        code: {$ref: '#/components/schemas/ProblemCode'}
        detail: {type: string, description: What the API would have answered.}
        event_id:
          description: With `idempotency_key_reused`, the event that holds the key.
          oneOf:
            - $ref: '#/components/schemas/EventId'
            - type: 'null'
    RefusalPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Refusal'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    PayloadSchema:
      description: |
        A JSON Schema that payloads of the type must meet; draft 2020-12 unless `$schema` says otherwise.
        A reference to anything outside it is refused.
      type: [object, boolean, 'null']
    EventTypeDefinition:
      description: A description, schema or example that is left out is removed, and a flag is kept. `name` and the times are taken and ignored.
      type: object
      additionalProperties: false
      properties:
        description: {type: string, maxLength: 4096, description: Markdown.}
        schema: {$ref: '#/components/schemas/PayloadSchema'}
        example: {type: [object, array, string, number, boolean, 'null'], items: {}, description: 'A payload, which must meet the schema.'}
        restricted:
          type: [boolean, 'null']
          description: The type reaches only endpoints that staff or an admin key subscribed to it by its full name, and customers see it nowhere else.
        deprecated: {type: [boolean, 'null'], description: Readers are told to move off the type. It is still published and sent.}
        schema_advisory:
          type: [boolean, 'null']
          description: The schema is only for readers, and no payload is checked against it. A schema that first comes through `/api/v1` is advisory.
        dry_run: {type: boolean, default: false, description: 'Check it, and save nothing.'}
        name: {$ref: '#/components/schemas/Name'}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
    EventType:
      type: object
      additionalProperties: false
      required: [name, description, schema, example, restricted, deprecated, created_at, updated_at]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        description: {type: string}
        schema: {$ref: '#/components/schemas/PayloadSchema'}
        example: {type: [object, array, string, number, boolean, 'null'], items: {}, description: A payload.}
        restricted: {type: boolean}
        deprecated: {type: boolean}
        schema_advisory: {type: boolean}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
    EventTypePage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/EventType'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Tenant:
      description: A key that is bound to the tenant and is no admin gets no `name`, `metadata` or `endpoint_defaults`.
      type: object
      additionalProperties: false
      required: [id, contacts, max_backlog, endpoint_count, created_at, updated_at]
      properties:
        id: {$ref: '#/components/schemas/Name'}
        name: {type: string, description: Empty if it has none.}
        metadata: {type: object, additionalProperties: {type: string}}
        contacts: {type: array, items: {type: string}}
        endpoint_defaults: {$ref: '#/components/schemas/EndpointDefaults'}
        max_backlog: {type: [integer, 'null'], description: Null for the installation's limit.}
        endpoint_count: {type: integer, minimum: 0}
        created_at:
          $ref: '#/components/schemas/Time'
          description: Of its first use.
        updated_at: {$ref: '#/components/schemas/Time'}
    TenantSettings:
      description: The fields that only reads have are taken and ignored, so that a tenant can be sent back as it was read.
      type: object
      additionalProperties: false
      properties:
        name: {type: [string, 'null'], maxLength: 255, description: What your staff call it. Customers do not see it.}
        metadata:
          description: Your own labels. Customers do not see them. A key is up to 64 bytes, and a value up to 500.
          maxProperties: 50
          type: [object, 'null']
          additionalProperties: {type: string}
        contacts:
          description: Addresses that get mail about its endpoints, without being asked first. A key that is bound to the tenant can only remove some.
          type: [array, 'null']
          maxItems: 10
          items: {type: string, maxLength: 254}
        endpoint_defaults:
          oneOf:
            - $ref: '#/components/schemas/EndpointDefaults'
            - type: 'null'
        max_backlog:
          description: Pending deliveries above which it gets 429, in place of the installation's limit. A key that is bound to the tenant cannot change it.
          type: [integer, 'null']
          minimum: 1
          maximum: 1000000000000
        id: {$ref: '#/components/schemas/Name'}
        endpoint_count: {type: integer}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
      examples:
        - {name: Acme Ltd, contacts: [ops@acme.example], endpoint_defaults: {retry_statuses: [401, 404]}}
    EndpointDefaults:
      description: For the tenant's new endpoints, and for a setting that is reset. Each wins over the installation's, and a null is as if it were left out.
      type: object
      additionalProperties: false
      properties:
        signatures: {$ref: '#/components/schemas/EndpointSettingsFields/properties/signatures'}
        svix_headers: {$ref: '#/components/schemas/EndpointSettingsFields/properties/svix_headers'}
        format: {$ref: '#/components/schemas/EndpointSettingsFields/properties/format'}
        timeout: {$ref: '#/components/schemas/EndpointSettingsFields/properties/timeout'}
        max_concurrency: {$ref: '#/components/schemas/EndpointSettingsFields/properties/max_concurrency'}
        rate_limit: {$ref: '#/components/schemas/EndpointSettingsFields/properties/rate_limit'}
        retry: {$ref: '#/components/schemas/EndpointSettingsFields/properties/retry'}
        retry_statuses: {$ref: '#/components/schemas/EndpointSettingsFields/properties/retry_statuses'}
    TenantPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Tenant'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}
    PortalLinkRequest:
      type: object
      additionalProperties: false
      properties:
        ttl: {type: [string, 'null'], description: 'How long the link works, at most `7d`. The default is `1h`.'}
        read_only: {type: [boolean, 'null'], description: 'Its holder can change nothing, and sees no secret and no token in a URL.'}
        user:
          type: [string, 'null']
          description: Whom the link is for, in one line of up to 200 bytes. What they do has the actor `portal:LINK_ID for USER`.
        return_url:
          type: [string, 'null']
          description: An `https` or `http` URL of up to 2,000 bytes, which is offered once the link has ended. It is no secret.
    PortalLink:
      type: object
      additionalProperties: false
      required: [id, url, expires_at]
      properties:
        id: {type: string, pattern: '^lnk_\w+$'}
        url: {type: string}
        expires_at: {$ref: '#/components/schemas/Time'}

    EndpointState:
      description: '`paused` keeps deliveries waiting. `disabled` turns waiting ones dead and records new ones as `skipped`.'
      type: string
      enum: [active, paused, disabled]
    EndpointSettingsFields:
      type: object
      properties:
        tenant:
          $ref: '#/components/schemas/Name'
          description: Required to create, unless the key is bound to a tenant or the path names one. It never changes.
        name:
          description: Your own name for the endpoint, unique within its tenant.
          type: [string, 'null']
          minLength: 1
          maxLength: 255
        pull:
          description: |
            The subscriber fetches its webhooks, and the endpoint has no `url`, `oauth2` or `tls`. The default is false.
            It cannot be changed once the endpoint exists.
          type: [boolean, 'null']
        url:
          description: |
            Required, unless `pull` is true. Sent as saved, less any fragment. It must be `https://` unless the operator allows `http://`.
            Credentials in it become basic authentication.
          type: string
          maxLength: 4096
        description: {type: [string, 'null'], maxLength: 1024}
        headers:
          description: |
            Sent with every webhook; 16 KiB in all. `Authorization` and `User-Agent` may be set. Those that frame
            the request, such as `Host`, and Postrider's own may not.
          type: [object, 'null']
          maxProperties: 30
          additionalProperties: {type: string}
        secret:
          description: |
            A secret to import: 16 to 256 bytes in base64, with or without `whsec_`. A new endpoint that is given
            none has one made.
          type: string
        event_types:
          description: Names, or prefixes such as `invoice.*`. With none, the endpoint gets every type that is not restricted.
          type: [array, 'null']
          maxItems: 500
          items: {$ref: '#/components/schemas/Name'}
        grant_types:
          description: Names to grant, and so to take out of `customer_types`. A name that you add to `event_types` is granted without this.
          type: [array, 'null']
          maxItems: 500
          items: {$ref: '#/components/schemas/Name'}
        channels:
          description: The endpoint gets only the events that share one of these. With none, channels make no difference. A name holds no comma.
          type: [array, 'null']
          maxItems: 10
          items: {$ref: '#/components/schemas/Name'}
        metadata:
          description: Your own labels, with keys of up to 64 bytes. They are replaced as a whole, and customers never see them.
          type: [object, 'null']
          maxProperties: 50
          additionalProperties: {type: string, maxLength: 500}
        legacy_signature:
          oneOf:
            - $ref: '#/components/schemas/LegacySignature'
            - type: 'null'
        oauth2:
          oneOf:
            - $ref: '#/components/schemas/OAuth2'
            - type: 'null'
        tls:
          oneOf:
            - $ref: '#/components/schemas/TLS'
            - type: 'null'
        signatures:
          description: Standard Webhooks' `v1` (HMAC, by the secret), `v2a` (Ed25519, see `public_keys`), or both. The default is `["v1"]`.
          type: [array, 'null']
          minItems: 1
          items: {type: string, enum: [v1, v2a]}
        svix_headers:
          description: Also send `svix-id`, `svix-timestamp` and `svix-signature`, which no custom header may then be named. The default is false.
          type: [boolean, 'null']
        filter:
          description: CEL over `type`, `tags` and `payload`. The endpoint gets the events for which it is true.
          type: [string, 'null']
          examples: [payload.amount > 100]
        format:
          description: |
            How the body is written. The default is `raw`, the payload itself. `envelope` has `type`, `timestamp` and `data`.
            `cloudevents` is 1.0, structured. `form` has a field for each member. `slack` is a message of plain text.
          type: [string, 'null']
          enum: [raw, envelope, cloudevents, form, slack, null]
        transform:
          description: |
            CEL over `id`, `tenant`, `time`, `type`, `tags` and `payload`, whose result takes the payload's place before `format`.
            A string is the body, and any other value is sent as JSON. It is stored and shown in the clear.
          type: [string, 'null']
          maxLength: 4096
          examples: ['payload.without("card")']
        content_type:
          description: The request's `Content-Type`, in place of the format's own.
          type: [string, 'null']
          maxLength: 255
        state: {$ref: '#/components/schemas/EndpointState'}
        timeout:
          description: For the whole exchange, from `100ms` to `60s`. The default is `15s`.
          type: [string, 'null']
        max_concurrency:
          description: Open requests, across all nodes. The default is 20.
          type: [integer, 'null']
          minimum: 1
          maximum: 200
        rate_limit:
          description: Requests a second, across all nodes. The default is no limit.
          type: [number, 'null']
          minimum: 0.001
          maximum: 100000
        ordered:
          description: One at a time in publish order. A retry holds the rest back; a dead letter lets them go on. The default is false.
          type: [boolean, 'null']
        order_by_key:
          description: As `ordered` within each `ordering_key`, with keys side by side. Refused together with `ordered`. The default is false.
          type: [boolean, 'null']
        hold_on_dead:
          description: With either order, a dead or skipped delivery holds what follows it until it is resent or discarded. The default is false.
          type: [boolean, 'null']
        retry:
          description: Any subset of the schedule. Durations run from `10ms` to `365d`.
          type: [object, 'null']
          additionalProperties: false
          properties:
            initial_delay: {type: [string, 'null'], description: The default is `1s`.}
            factor: {type: [number, 'null'], minimum: 1, maximum: 100, description: The default is 2.}
            max_delay: {type: [string, 'null'], description: The default is `6h`.}
            max_attempts: {type: [integer, 'null'], minimum: 1, maximum: 10000, description: The default is 32.}
            max_age: {type: [string, 'null'], description: The default is `72h`.}
        retry_statuses:
          description: Further codes to retry, such as 404, or 409 for a receiver that means "conflict" by it.
          type: [array, 'null']
          items: {type: integer, minimum: 300, maximum: 599}
    EndpointIgnoredFields:
      description: Taken and ignored, so that an endpoint can be sent back as it was read.
      type: object
      properties:
        id: {$ref: '#/components/schemas/EndpointId'}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        health: {$ref: '#/components/schemas/Health'}
        customer_types: {type: array, items: {type: string}}
        public_keys: {$ref: '#/components/schemas/PublicKeys'}
    EndpointCreate:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EndpointSettingsFields'
      examples:
        - {tenant: acme, url: 'https://example.com/webhooks', event_types: [invoice.*]}
    EndpointUpdate:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EndpointSettingsFields'
        - $ref: '#/components/schemas/EndpointIgnoredFields'
      examples:
        - {state: paused, retry: {max_attempts: 10}}
    EndpointUpsert:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EndpointSettingsFields'
        - $ref: '#/components/schemas/EndpointIgnoredFields'
      examples:
        - {url: 'https://example.com/webhooks', event_types: [invoice.*]}
    EndpointFields:
      type: object
      required: [id, tenant, name, url, description, headers, legacy_signature, oauth2, tls, signatures, svix_headers, event_types, channels, filter, state, timeout,
        max_concurrency, rate_limit, ordered, order_by_key, hold_on_dead, retry, retry_statuses, format, transform, content_type, pull, created_at, updated_at, health]
      properties:
        id: {$ref: '#/components/schemas/EndpointId'}
        tenant: {$ref: '#/components/schemas/Name'}
        name: {type: [string, 'null']}
        url:
          description: A password, or a user name that stands alone, is shown as `****`. It is empty for a pull endpoint.
          type: string
          examples: ['https://user:****@example.com/webhooks']
        description: {type: string}
        headers:
          description: The custom headers, with every value masked.
          type: object
          additionalProperties: {type: string, pattern: '^\*{4}$'}
          examples: [{Authorization: '****'}]
        event_types: {type: array, items: {$ref: '#/components/schemas/Name'}, description: Empty for every type.}
        customer_types:
          description: The names in `event_types` that a customer added, which bring no restricted type. Left out if there are none, and for customers.
          type: array
          items: {$ref: '#/components/schemas/Name'}
        channels: {type: array, items: {$ref: '#/components/schemas/Name'}}
        metadata: {type: object, additionalProperties: {type: string}, description: Left out for customers.}
        signatures: {type: array, minItems: 1, items: {type: string, enum: [v1, v2a]}}
        public_keys: {$ref: '#/components/schemas/PublicKeys'}
        svix_headers: {type: boolean}
        legacy_signature:
          oneOf:
            - $ref: '#/components/schemas/LegacySignature'
            - type: 'null'
        oauth2:
          oneOf:
            - $ref: '#/components/schemas/OAuth2'
            - type: 'null'
        tls:
          oneOf:
            - $ref: '#/components/schemas/TLS'
            - type: 'null'
        filter:
          description: CEL over `type`, `tags` and `payload`. The endpoint gets the events for which it is true.
          type: [string, 'null']
          examples: [payload.amount > 100]
        format: {type: string, enum: [raw, envelope, cloudevents, form, slack]}
        transform: {type: [string, 'null']}
        content_type: {type: [string, 'null']}
        state: {$ref: '#/components/schemas/EndpointState'}
        timeout: {$ref: '#/components/schemas/Duration'}
        max_concurrency: {type: integer, minimum: 1, maximum: 200}
        rate_limit: {type: [number, 'null'], description: Requests a second.}
        ordered: {type: boolean}
        order_by_key: {type: boolean}
        hold_on_dead: {type: boolean}
        pull: {type: boolean}
        retry: {$ref: '#/components/schemas/Retry'}
        retry_statuses: {type: array, items: {type: integer}}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        health: {$ref: '#/components/schemas/Health'}
    Endpoint:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EndpointFields'
    EndpointWithSecret:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EndpointFields'
        - type: object
          required: [secret]
          properties:
            secret: {$ref: '#/components/schemas/Secret'}
            pull_token: {$ref: '#/components/schemas/PullToken'}
    Secret: {type: string, pattern: '^whsec_[A-Za-z0-9+/]+=*$', examples: [whsec_ZXhhbXBsZS1vbmx5LW5vdC1hLXNlY3JldA==]}
    PublicKeys:
      description: |
        The keys that verify `v2a` signatures, together with the endpoint's `id`. The newest is first, and the others are in a
        rotation's grace. Left out unless the endpoint signs with `v2a`. No route gives a private key.
      type: array
      maxItems: 5
      items: {type: string, pattern: '^whpk_[A-Za-z0-9+/]{43}=$'}
    EndpointSecret:
      type: object
      additionalProperties: false
      required: [secret]
      properties:
        secret: {$ref: '#/components/schemas/Secret'}
    Rotation:
      type: object
      additionalProperties: false
      properties:
        grace: {type: [string, 'null'], description: 'How long the old secret still signs, from `0s` to `90d`. The default is `24h`.'}
        secret: {type: [string, 'null'], description: 'A secret to import. Without it, one is made.'}
    Rotated:
      type: object
      additionalProperties: false
      required: [secret, grace_ends_at]
      properties:
        secret: {$ref: '#/components/schemas/Secret'}
        public_keys: {$ref: '#/components/schemas/PublicKeys'}
        grace_ends_at: {$ref: '#/components/schemas/Time'}
    OAuth2:
      description: |
        Client credentials. Each request carries a token from `token_url` as `Authorization: Bearer`, so the endpoint can have
        no other `Authorization` header, and no user or password in its URL. An edit replaces the whole object.
      type: object
      additionalProperties: false
      required: [token_url, client_id, client_secret]
      properties:
        token_url:
          description: Checked and masked like an endpoint's URL. It holds no user or password.
          type: string
          maxLength: 4096
          examples: ['https://login.example.com/oauth/token']
        client_id: {type: string, maxLength: 1024}
        client_secret:
          description: It reads as `****`. That keeps the stored one, unless `url` or `token_url` moves to another host, port or scheme.
          type: string
          maxLength: 4096
        scopes:
          description: Up to 50, and 4096 bytes in all. An entry with spaces is split.
          type: array
          items: {type: string}
        audience: {type: string, maxLength: 1024}
    TLS:
      description: |
        A client certificate to present, and authorities to trust, for `url` and for the token URL. Each part is PEM of up to 32 KiB
        and 10 certificates. One that has expired or is not yet valid is refused. An edit replaces the whole object.
      type: object
      additionalProperties: false
      properties:
        certificate: {type: string, description: The client certificate and its chain. It may hold the key too.}
        key:
          description: |
            Its private key, with no passphrase: RSA of 2048 to 4096 bits, ECDSA or Ed25519. It reads as `****`. That keeps the
            stored one, unless `url` or the token URL now leads to a host, port or scheme that the key was not given for.
          type: string
        ca: {type: string, description: Authorities that are trusted beside the system's.}
    LegacySignature:
      description: An older sender's HMAC header, sent beside the standard ones.
      type: object
      additionalProperties: false
      required: [header]
      properties:
        header: {type: string, examples: [X-Hub-Signature-256]}
        secret: {type: string, maxLength: 1024, description: 'Raw text, used as the key. It reads as `****`; that, or leaving it out, keeps the stored one.'}
        content: {type: string, description: 'What is signed: `{body}` once, and perhaps `{id}` and `{timestamp}`. The default is `{body}`.'}
        value: {type: string, description: 'The header''s value: `{signature}` once, and perhaps `{id}` and `{timestamp}`. The default is `{signature}`.'}
        encoding: {type: string, enum: [hex, base64], description: The default is `hex`.}
        algorithm: {type: string, enum: [sha256, sha512, sha1], description: The default is `sha256`.}
    Retry:
      description: |
        Retry n waits a random time between half and all of min(`max_delay`, `initial_delay` × `factor`^(n−1)).
        When an attempt fails and `max_attempts` or `max_age` is spent, the delivery is dead.
      type: object
      additionalProperties: false
      required: [initial_delay, factor, max_delay, max_attempts, max_age]
      properties:
        initial_delay: {$ref: '#/components/schemas/Duration'}
        factor: {type: number}
        max_delay: {$ref: '#/components/schemas/Duration'}
        max_attempts: {type: integer}
        max_age: {$ref: '#/components/schemas/Duration'}
      examples:
        - {initial_delay: 1s, factor: 2, max_delay: 6h, max_attempts: 32, max_age: 72h}
    Health:
      type: object
      additionalProperties: false
      required: [rating, recent_failures, breaker, next_probe_at, held_until, backlog, oldest_wait, failing_since,
        filter_failing_since, disabled_reason, old_secret_until, certificate_expires_at, held_behind, sending_paused, last_pulled_at, not_pulled]
      properties:
        rating:
          description: |
            How its last 20 attempts went, without tests. `failing`: the last three failed, or all did, or the breaker is open.
            `unreliable`: at least three and a quarter of them failed, the last within six hours. The count starts afresh
            when the URL changes, and when the endpoint is enabled or recovered.
          type: string
          enum: [healthy, unreliable, failing]
        recent_failures:
          description: Null if none of those attempts failed, or the last failure was six hours ago.
          type: [object, 'null']
          additionalProperties: false
          required: [failed, attempts, last_at, cause]
          properties:
            failed: {type: integer, minimum: 1}
            attempts: {type: integer, minimum: 1, maximum: 20}
            last_at: {$ref: '#/components/schemas/Time'}
            cause: {$ref: '#/components/schemas/Cause'}
        certificate_expires_at:
          $ref: '#/components/schemas/TimeOrNull'
          description: When the first of the certificates in `tls` ends. Warnings begin 30 days before.
        last_pulled_at:
          $ref: '#/components/schemas/TimeOrNull'
          description: When its subscriber last pulled, to within a minute.
        not_pulled:
          description: At a pull endpoint, a delivery has waited for five minutes in which nobody pulled. `rating` goes only by attempts.
          type: boolean
        old_secret_until:
          $ref: '#/components/schemas/TimeOrNull'
          description: Set while a secret from before a rotation still signs.
        breaker:
          description: While it is open, one delivery at a time probes the endpoint and the rest wait.
          type: string
          enum: [closed, open]
        next_probe_at:
          $ref: '#/components/schemas/TimeOrNull'
          description: Set while the breaker is open.
        held_until:
          $ref: '#/components/schemas/TimeOrNull'
          description: Set while the receiver's `Retry-After` holds the endpoint.
        held_behind:
          description: The oldest dead letter that holds others back.
          oneOf:
            - $ref: '#/components/schemas/DeliveryId'
            - type: 'null'
        sending_paused: {type: boolean, description: 'A pause covers all of its types, or the first in its order.'}
        backlog: {type: integer, minimum: 0, description: 'Pending deliveries, scheduled ones too.'}
        oldest_wait: {type: [string, 'null'], description: How long the first of them that is in line has waited. A resend does not shorten it., examples: [2m3.5s]}
        failing_since:
          $ref: '#/components/schemas/TimeOrNull'
          description: The first failure since the last success. Tests do not count, either way.
        filter_failing_since:
          $ref: '#/components/schemas/TimeOrNull'
          description: |
            The filter's first failure since it last worked. Events that it fails on are not sent. It clears when
            `filter` or `event_types` is edited, when the filter lets an event through, or when it judges one of the
            type that it began to fail on.
        disabled_reason:
          description: '`manual`: by an edit. `gone`: it answered 410. `failing`: failures went on for five days, and some retries ran out or twenty deliveries were rejected.'
          type: [string, 'null']
          enum: [manual, gone, failing, null]
    PullToken: {type: string, pattern: '^prpull_', description: Only a pull endpoint has one., examples: [prpull_EXAMPLEONLYNOTAREALTOKEN22]}
    PullTokenAnswer:
      type: object
      additionalProperties: false
      required: [pull_token]
      properties:
        pull_token: {$ref: '#/components/schemas/PullToken'}
    PullTokenRotation:
      type: object
      additionalProperties: false
      properties:
        grace: {type: [string, 'null'], description: 'How long the old token still works, from `0s` to `90d`. The default is `24h`.'}
    RotatedPullToken:
      type: object
      additionalProperties: false
      required: [pull_token, grace_ends_at]
      properties:
        pull_token: {$ref: '#/components/schemas/PullToken'}
        grace_ends_at: {$ref: '#/components/schemas/Time'}
    PullRequest:
      type: object
      additionalProperties: false
      properties:
        max: {type: [integer, 'null'], minimum: 1, maximum: 100, description: The most webhooks to fetch. The default is 100.}
        wait: {type: [string, 'null'], description: 'How long to wait if there is none, from `0s` to `30s`. The default is `20s`.'}
        lease: {type: [string, 'null'], description: 'How long you have to answer for them, from `1s` to `1h`. The default is `30s`.'}
      examples:
        - {max: 100, wait: 20s, lease: 30s}
    Pulled:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        data:
          type: array
          maxItems: 100
          items: {$ref: '#/components/schemas/PulledWebhook'}
    PulledWebhook:
      type: object
      additionalProperties: false
      required: [receipt, headers, body]
      properties:
        receipt: {type: string, description: Names this attempt in `ack` and `nack`.}
        headers: {type: object, additionalProperties: {type: string}, description: 'Those of a webhook, with their names in lower case.'}
        body: {type: string, description: Its bytes in UTF-8 are what is signed.}
    PullReceipts:
      type: object
      additionalProperties: false
      required: [receipts]
      properties:
        receipts: {type: array, maxItems: 1000, items: {type: string}}
    Settled:
      type: object
      additionalProperties: false
      required: [accepted, stale]
      properties:
        accepted: {type: integer, minimum: 0, description: How many different receipts now stand as the call asked.}
        stale:
          description: Those that changed nothing, as their leases had ended in another way or are not this endpoint's.
          type: array
          items: {type: string}
    EndpointPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Endpoint'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}
    PreviewRequest:
      unevaluatedProperties: false
      allOf:
        - description: With neither `event` nor `type`, a short message of the type `postrider.test` is shown.
          type: object
          properties:
            event: {$ref: '#/components/schemas/EventId', description: An event of the endpoint's tenant.}
            type: {$ref: '#/components/schemas/Name', description: A type of the catalogue that has an example.}
        - $ref: '#/components/schemas/EndpointSettingsFields'
        - $ref: '#/components/schemas/EndpointIgnoredFields'
      examples:
        - {type: invoice.paid, format: envelope, transform: 'payload.without("card")'}
    Preview:
      type: object
      additionalProperties: false
      required: [url, headers, body]
      properties:
        url: {type: string}
        headers: {type: object, additionalProperties: {type: string}}
        body: {type: string}
    TestEvent:
      description: With neither field, a short message of the type `postrider.test` is sent.
      type: object
      additionalProperties: false
      properties:
        type: {$ref: '#/components/schemas/Name'}
        payload: {$ref: '#/components/schemas/Payload'}

    DeliveryStatus:
      description: '`dead` was given up by Postrider, and `discarded` by a person. One that expires and a test that fails are `discarded` too. `skipped` was never tried, as the endpoint was disabled.'
      type: string
      enum: [pending, delivered, dead, discarded, skipped]
    Reason:
      description: |
        Why a delivery is dead or skipped, was recalled or has expired, or why a test failed.
        - `exhausted`: its retry budget is spent.
        - `rejected`: the receiver answered a 4xx that is not retried.
        - `gone`: the receiver answered 410.
        - `blocked_address`: the address is not public and not allowed, so nothing was sent.
        - `transform_failed`: the endpoint's transform failed on the event, so nothing was sent.
        - `endpoint_disabled`, `endpoint_deleted`: there was nowhere to send it.
        - `erased`: its payload was erased.
        - `recalled`: a recall took its event back.
        - `expired`: its `expires_at` came first.
      type: string
      enum: [exhausted, rejected, gone, blocked_address, transform_failed, endpoint_disabled, endpoint_deleted, erased, recalled, expired]
    Cause:
      description: |
        What went wrong, or null if nothing did: `http_` and a status, `timeout`, `dns`, `connection_refused`,
        `connection_failed`, `connection_broken`, `invalid_answer`, `certificate_expired`, `certificate_untrusted`,
        `certificate_wrong_host`, `tls`, `client_certificate_required`, `client_certificate_rejected`, `token_failed`,
        `blocked_address`, `transform_failed`, `nacked`, `lease_expired`, `interrupted`, `endpoint_disabled` or
        `endpoint_deleted`. More may be added.
      type: [string, 'null']
      examples: [http_503]
    RequestedBy:
      description: Who asked for the test, resend or discard, if anyone did.
      type: [string, 'null']
      examples: ['key:support']
    DeliveryFields:
      type: object
      required: [id, event_id, endpoint_id, endpoint_url, tenant, type, status, reason, cause, suspect, test,
        interrupted, attempt_count, next_attempt_at, awaits_run, requested_by, note, status_since, created_at, idempotency_key, tags, last_attempt_url,
        waiting_for, held_behind, recalled, ordering_key, deliver_at, expires_at]
      properties:
        id: {$ref: '#/components/schemas/DeliveryId'}
        event_id: {$ref: '#/components/schemas/EventId'}
        endpoint_id: {$ref: '#/components/schemas/EndpointId'}
        endpoint_url: {type: string, description: 'The endpoint''s URL now, masked. Each attempt has the one that it used.'}
        last_attempt_url: {type: [string, 'null'], description: 'Where its last attempt went, masked. Null if it has had none.'}
        idempotency_key: {type: string, description: Of its event.}
        tags: {type: array, items: {type: string}, description: Of its event.}
        tenant: {$ref: '#/components/schemas/Name'}
        type: {$ref: '#/components/schemas/Name'}
        status: {$ref: '#/components/schemas/DeliveryStatus'}
        reason:
          oneOf:
            - $ref: '#/components/schemas/Reason'
            - type: 'null'
        cause: {$ref: '#/components/schemas/Cause'}
        suspect:
          description: |
            The receiver answered 409, "already have it", though no earlier attempt can have arrived. Receivers
            that store the key before they process it lose events this way.
          type: boolean
        test: {type: boolean, description: Whether this is a test event's delivery.}
        interrupted: {type: boolean, description: 'A node died that may have been sending it, so it may have arrived with no attempt to show.'}
        attempt_count: {type: integer, minimum: 0}
        next_attempt_at:
          $ref: '#/components/schemas/TimeOrNull'
          description: The earliest time of the next attempt. Null unless pending, and while `awaits_run`.
        awaits_run: {type: boolean, description: 'It is pending, and waits for its turn in a recovery.'}
        waiting_for:
          description: |
            What keeps a pending delivery from going, beside its endpoint and its retry schedule. The first that applies is given.
            `discard` means that a recall or a bulk discard has taken it back, and has yet to come to it.
          type: [string, 'null']
          enum: [discard, deliver_at, pause, dead_letter, earlier_delivery, null]
        held_behind:
          description: The delivery that must be dealt with before this pending one can go.
          oneOf:
            - $ref: '#/components/schemas/DeliveryId'
            - type: 'null'
        recalled: {type: boolean, description: 'Its event was recalled, even if it had arrived, and no admin has resent it since.'}
        ordering_key: {type: [string, 'null']}
        deliver_at: {$ref: '#/components/schemas/TimeOrNull'}
        expires_at: {$ref: '#/components/schemas/TimeOrNull'}
        requested_by: {$ref: '#/components/schemas/RequestedBy'}
        note: {type: [string, 'null'], description: 'From the last resend, discard or check.'}
        status_since: {$ref: '#/components/schemas/Time'}
        created_at: {$ref: '#/components/schemas/Time'}
    Delivery:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/DeliveryFields'
    DeliveryDetail:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/DeliveryFields'
        - type: object
          required: [attempts]
          properties:
            attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}, description: Oldest first.}
    Attempt:
      type: object
      additionalProperties: false
      required: [number, started_at, duration_ms, url, status_code, cause, error, maybe_received, response_headers,
        response_body, requested_by]
      properties:
        number: {type: integer, minimum: 1}
        started_at: {$ref: '#/components/schemas/Time'}
        duration_ms: {type: integer, minimum: 0}
        url: {type: string, description: 'Where it went, masked. It is empty at a pull endpoint.'}
        status_code: {type: [integer, 'null'], description: 'Null if no answer came, and at a pull endpoint.'}
        cause: {$ref: '#/components/schemas/Cause'}
        error: {type: [string, 'null'], description: What went wrong in plain words.}
        maybe_received: {type: boolean, description: The receiver may have processed it without Postrider hearing so.}
        response_headers: {type: object, additionalProperties: {type: string}}
        response_body: {type: string, description: The first 4 KiB. Bytes that are not UTF-8 are shown as U+FFFD.}
        requested_by: {$ref: '#/components/schemas/RequestedBy'}
    DeliveryPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Delivery'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}
    NoteText: {type: string, maxLength: 2000, description: 'Why, for whoever reads the delivery or the audit log later.'}
    Note:
      type: object
      additionalProperties: false
      properties:
        note: {$ref: '#/components/schemas/NoteText'}
      examples:
        - {note: The customer has mended their handler.}
    TryRequest:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string, maxLength: 4096, description: By the rules for an endpoint's URL.}
    Trial:
      type: object
      additionalProperties: false
      required: [url, secret, status_code, error, duration_ms, response_headers, response_body]
      properties:
        url: {type: string, description: 'Where it went, masked.'}
        secret:
          $ref: '#/components/schemas/Secret'
          description: What signed this one request.
        status_code: {type: [integer, 'null'], description: Null if no answer came.}
        error: {type: [string, 'null'], description: What went wrong in plain words.}
        duration_ms: {type: integer, minimum: 0}
        response_headers: {type: object, additionalProperties: {type: string}}
        response_body: {type: string, description: The first 4 KiB.}

    Filter:
      description: As the parameter of that name in the list of deliveries. A blank one is refused, so that an unset variable cannot match everything.
      type: [string, 'null']
      minLength: 1
    ListFilter:
      description: Any of these, as a list or with commas between.
      type: [string, array, 'null']
      items: {type: string}
    RunRequestFields:
      type: object
      properties:
        status:
          $ref: '#/components/schemas/ListFilter'
          description: A resend or discard takes `dead,skipped`, unless it has `ids` or `suspect` is true.
        reason: {$ref: '#/components/schemas/ListFilter'}
        suspect: {type: [boolean, string, 'null']}
        cause: {$ref: '#/components/schemas/Filter'}
        tenant: {$ref: '#/components/schemas/Filter'}
        endpoint: {$ref: '#/components/schemas/Filter'}
        event: {$ref: '#/components/schemas/Filter'}
        run: {$ref: '#/components/schemas/Filter'}
        recall: {$ref: '#/components/schemas/Filter'}
        tag: {$ref: '#/components/schemas/Filter'}
        correlation_id: {$ref: '#/components/schemas/Filter'}
        ordering_key: {$ref: '#/components/schemas/Filter'}
        received: {type: [boolean, string, 'null']}
        type: {$ref: '#/components/schemas/Filter'}
        since: {$ref: '#/components/schemas/Filter'}
        until: {$ref: '#/components/schemas/Filter'}
        ids: {type: array, minItems: 1, items: {$ref: '#/components/schemas/DeliveryId'}, description: Only these deliveries.}
        rate: {type: [number, 'null'], minimum: 0.01, maximum: 100000, description: Deliveries a second. The default is no limit.}
        dry_run: {type: boolean, description: 'Count, and change nothing.'}
        note: {$ref: '#/components/schemas/NoteText'}
        idempotency_key:
          $ref: '#/components/schemas/Name'
          description: With it, a request with the same filters finds its run even after the run has ended.
    RunRequest:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/RunRequestFields'
      examples:
        - {tenant: acme, status: dead, cause: http_401, rate: 20, note: The customer has mended their token.}
    RecoverRequest:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/RunRequestFields'
        - type: object
          properties:
            missing:
              description: |
                Also send the tenant's events that the endpoint subscribes to now and never had a delivery of.
                It needs `since`. Of the other filters, `until`, `type` and `event` narrow these.
              type: boolean
      examples:
        - {since: '2026-03-04', missing: true, rate: 20}
    EventSelection:
      description: One filter is required, and a blank one is refused.
      type: object
      properties:
        tenant: {$ref: '#/components/schemas/Filter'}
        type: {$ref: '#/components/schemas/Filter'}
        tag: {$ref: '#/components/schemas/Filter'}
        correlation_id: {$ref: '#/components/schemas/Filter'}
        since: {$ref: '#/components/schemas/Filter'}
        until: {$ref: '#/components/schemas/Filter'}
        ids: {type: array, minItems: 1, items: {$ref: '#/components/schemas/EventId'}, description: Only these events.}
        dry_run: {type: boolean, description: 'Count, and change nothing.'}
        note: {$ref: '#/components/schemas/NoteText'}
        idempotency_key:
          $ref: '#/components/schemas/Name'
          description: With it, a request with the same filters finds its run even after the run has ended.
    RecallRequest:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EventSelection'
      examples:
        - {type: invoice.paid, since: '2026-03-04T15:04:00Z', note: The deploy at 15:04 had wrong amounts.}
    ErasureRequest:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/EventSelection'
        - type: object
          properties:
            q:
              $ref: '#/components/schemas/Filter'
              description: Text in the key, the tags or the payload. It needs a tenant.
      examples:
        - {tenant: acme, tag: user-77, dry_run: true}
    Run:
      type: object
      additionalProperties: false
      required: [id, kind, state, dry_run, tenant, endpoint_id, rate, total, matched, processed, changed, outcomes,
        requested_by, note, created_at, finished_at, waiting_since, paused_endpoint, already_running, events, already_delivered]
      properties:
        id:
          description: Null for a dry run.
          oneOf:
            - $ref: '#/components/schemas/RunId'
            - type: 'null'
        kind: {type: string, enum: [resend, recover, discard, recall, erase]}
        state:
          description: A run is `done` once everything is queued. `outcomes` shows how the sending goes.
          type: string
          enum: [running, done, cancelled]
        dry_run: {type: boolean}
        tenant: {type: [string, 'null'], description: Null for a run that may span tenants.}
        endpoint_id:
          oneOf:
            - $ref: '#/components/schemas/EndpointId'
            - type: 'null'
        rate: {type: [number, 'null']}
        total: {type: integer, minimum: 0, description: 'How many deliveries the run works through, or for an erasure how many events.'}
        events: {type: integer, minimum: 0, description: How many events a recall or an erasure matched.}
        already_delivered: {type: integer, minimum: 0, description: How many of their deliveries had arrived.}
        matched:
          description: What matched at the start, by its status then.
          type: object
          additionalProperties: false
          required: [pending, delivered, dead, discarded, skipped, missing, unsendable]
          properties:
            pending: {type: integer, minimum: 0}
            delivered: {type: integer, minimum: 0}
            dead: {type: integer, minimum: 0}
            discarded: {type: integer, minimum: 0}
            skipped: {type: integer, minimum: 0}
            missing: {type: integer, minimum: 0, description: 'Events that the endpoint never had a delivery of.'}
            unsendable: {type: integer, minimum: 0, description: 'Left out of the total, as their endpoint is disabled or deleted, their payload is gone, or they are expired or recalled.'}
        processed: {type: integer, minimum: 0, description: 'How many it has come to.'}
        changed: {type: integer, minimum: 0, description: 'How many of those it resent or discarded. The rest were dealt with meanwhile.'}
        outcomes:
          description: What came of the resends. Once the run is over and none is pending, these never change.
          type: object
          additionalProperties: false
          required: [pending, delivered, dead, withdrawn]
          properties:
            pending: {type: integer, minimum: 0}
            delivered: {type: integer, minimum: 0}
            dead: {type: integer, minimum: 0}
            withdrawn: {type: integer, minimum: 0, description: 'Discarded, removed or resent by someone else before they had a result.'}
        paused_endpoint: {type: boolean, description: Cancelling this recovery paused its endpoint.}
        already_running: {type: boolean, description: 'A start found the run of another request, so its own `rate` and `note` were not used.'}
        requested_by: {type: string, examples: ['key:support']}
        note: {type: [string, 'null']}
        waiting_since:
          description: Set while the run is held up by a backlog that has no room for it or, if it has a rate, by a pause. A recovery also waits for an earlier one.
          oneOf:
            - $ref: '#/components/schemas/Time'
            - type: 'null'
        created_at: {$ref: '#/components/schemas/Time'}
        finished_at: {$ref: '#/components/schemas/TimeOrNull'}

    RunPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    PauseRequest:
      type: object
      additionalProperties: false
      properties:
        tenant: {type: [string, 'null'], description: Left out for every tenant that the key reaches.}
        type: {type: [string, 'null'], description: 'A name, or a prefix such as `invoice.*`. Left out for every type.'}
        note: {$ref: '#/components/schemas/NoteText'}
      examples:
        - {type: 'invoice.*', note: Wrong amounts since the last deploy.}
    Pause:
      type: object
      additionalProperties: false
      required: [id, tenant, type, note, created_by, created_at]
      properties:
        id: {$ref: '#/components/schemas/PauseId'}
        tenant: {type: [string, 'null'], description: Null for every tenant.}
        type: {type: [string, 'null'], description: Null for every type.}
        note: {type: [string, 'null']}
        created_by: {type: string, examples: ['key:ops']}
        created_at: {$ref: '#/components/schemas/Time'}
    PausePage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Pause'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Stats:
      type: object
      additionalProperties: false
      required: [interval, data, total, counted_since]
      properties:
        interval: {type: string, enum: [hour, day]}
        data: {type: array, items: {$ref: '#/components/schemas/Counts'}}
        total: {$ref: '#/components/schemas/Counts'}
        counted_since: {$ref: '#/components/schemas/Time', description: Nothing is known of the time before.}
    Counts:
      type: object
      additionalProperties: false
      required: [published, delivered, dead, attempts, failed_attempts, answer_p50_ms, answer_p95_ms, answer_p99_ms]
      properties:
        start: {$ref: '#/components/schemas/Time', description: Of the hour or day. The total has none.}
        published: {type: integer, description: 'Events, or for one endpoint the deliveries that it was given.'}
        delivered: {type: integer}
        dead: {type: integer, description: How often a delivery became a dead letter. A resend takes nothing off.}
        attempts: {type: integer}
        failed_attempts: {type: integer}
        answer_p50_ms: {type: [integer, 'null'], description: 'The median time to an answer, at most 19% too high. Null if there was none.'}
        answer_p95_ms: {type: [integer, 'null']}
        answer_p99_ms: {type: [integer, 'null']}

    AuditEntry:
      type: object
      additionalProperties: false
      required: [id, created_at, actor, action, tenant, subject, detail, note]
      properties:
        id: {type: string, pattern: '^aud_\w+$'}
        created_at: {$ref: '#/components/schemas/Time'}
        actor: {type: string, description: '`key:NAME`, `key:NAME for import`, `user:NAME`, `portal:LINK_ID`, `portal:LINK_ID for USER`, `mail recipient`, `command line` or `postrider`.'}
        action:
          description: More may be added.
          type: string
          enum: [endpoint.create, endpoint.edit, endpoint.delete, endpoint.reveal_secret, endpoint.test, event.copy,
            delivery.resend, delivery.discard, delivery.check, delivery.try, delivery.erase_answer, bulk.resend, bulk.recover, bulk.discard,
            bulk.recall, bulk.erase, pause.create, pause.end, bulk.cancel, key.create, key.revoke, user.add, user.set_role, user.set_password, user.sign_out, user.remove,
            user.rename, user.shut_out, user.let_in,
            endpoint.rotate_secret, endpoint.reveal_pull_token, endpoint.rotate_pull_token, event.erase, event_type.put, event_type.delete, refusal.dismiss, tenant.erase,
            tenant.create, tenant.edit, contact.invite, contact.confirm, contact.remove, contact.unsubscribe, contact.decline,
            portal_link.create, portal_link.revoke, encryption_key.rotate]
        tenant: {type: [string, 'null']}
        subject: {type: string, description: The id or name of what was acted on.}
        detail: {type: [string, 'null'], description: What changed. Never a secret or a payload.}
        note: {type: [string, 'null'], description: The actor's own words.}
    AuditPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    Scope: {type: string, enum: [publish, read, metrics, portal, admin]}
    KeyCreate:
      type: object
      additionalProperties: false
      required: [name, scopes]
      properties:
        name:
          $ref: '#/components/schemas/Name'
          description: Who will use the key. History shows it as `key:NAME`.
        scopes: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Scope'}}
        tenant:
          description: Binds the key to one tenant. Without it, the key reaches all that its maker does.
          type: [string, 'null']
          minLength: 1
          maxLength: 255
        expires_at:
          description: When it stops working, within 100 years. Without it, never.
          type: [string, 'null']
      examples:
        - {name: billing-service, scopes: [publish]}
    KeyFields:
      type: object
      required: [id, name, scopes, tenant, created_at, expires_at, last_used_at]
      properties:
        id: {$ref: '#/components/schemas/KeyId'}
        name: {$ref: '#/components/schemas/Name'}
        scopes: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Scope'}}
        tenant: {type: [string, 'null'], description: Null for a key that reaches every tenant.}
        expires_at: {$ref: '#/components/schemas/TimeOrNull'}
        last_used_at:
          $ref: '#/components/schemas/TimeOrNull'
          description: Right to within a minute.
        created_at: {$ref: '#/components/schemas/Time'}
    Key:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/KeyFields'
    KeyWithSecret:
      unevaluatedProperties: false
      allOf:
        - $ref: '#/components/schemas/KeyFields'
        - type: object
          required: [key]
          properties:
            key: {type: string, pattern: '^prk_\w+$', description: What to send after `Bearer`.}
    KeyPage:
      type: object
      additionalProperties: false
      required: [data, next_cursor]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Key'}}
        next_cursor: {$ref: '#/components/schemas/NextCursor'}

    NodeStatus:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string, enum: [ok, ready]}
    Problem:
      description: An RFC 9457 problem.
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {type: string, const: 'about:blank'}
        title: {type: string, description: The status in words.}
        status: {type: integer, minimum: 400, maximum: 599}
        code: {$ref: '#/components/schemas/ProblemCode'}
        detail: {type: string, description: What is wrong and how to mend it. The wording may change.}
        field: {type: string, description: 'The field, header or parameter at fault, if one is.', examples: ['tags[2]']}
        path: {type: string, description: 'With `schema_violation`, a JSON Pointer to the fault, or `/` for the whole payload.', examples: [/lines/0/amount]}
        event_id:
          $ref: '#/components/schemas/EventId'
          description: With `idempotency_key_reused`, the event that holds the key.
      examples:
        - type: about:blank
          title: Unprocessable Entity
          status: 422
          code: invalid_value
          field: max_concurrency
          detail: max_concurrency is 500, and must be from 1 to 200
    ProblemCode:
      description: Stable. More may be added.
      type: string
      enum:
        # 400
        - malformed_json
        - malformed_query
        - unreadable_body
        - missing_field
        - idempotency_key_required
        # 401, 403, 404, 405
        - unauthorized
        - forbidden
        - not_found
        - method_not_allowed
        # 409
        - name_taken
        - endpoint_disabled
        - endpoint_deleted
        - already_delivered
        - not_suspect
        - too_many_secrets
        - not_pull
        - too_many_pauses
        - expired
        - scheduled
        - not_cancellable
        # 409, 410
        - erased
        - payload_removed
        # 412
        - precondition_failed
        # 413, 415
        - too_large
        - unsupported_encoding
        # 422
        - invalid_value
        - unknown_field
        - idempotency_key_reused
        - type_restricted
        - transform_failed
        - too_many_endpoints
        - search_too_broad
        - schema_violation
        - unknown_type
        # 429
        - tenant_backlog_full
        - backlog_full
        - intake_full
        - too_many_pulls
        - too_many_runs
        - too_many_tries
        - too_many_deleted_endpoints
        # In refusals only
        - unpublishable
        # 500, 503
        - internal
        - unavailable
