tags:
  - {name: requests, description: 'Returns, cancellations and the like.', x-audience: partner}
paths:
  /v1/requests:
    post:
      operationId: startRequest
      tags: [requests]
      summary: Start a request
      description: |
        Starts one run of the flow that the retailer has made active for this `type`. The flow says what `data` must
        hold. `data.orderId` must be an order of yours. Read the request, or take `request.updated` webhooks, until its
        `status` is `COMPLETED`; its `state` is then the outcome.

        | Type, as shipped | `data` | Ends in |
        |---|---|---|
        | `cancellation` | `orderId`, and optionally `lines` (`lineId`, `quantity`) and `reason` | `cancelled` or `refused` |
        | `address-change` | `orderId`, `address` (as in an order), and optionally `reason` | `changed` or `refused` |
        | `return` | `orderId`, `lines`, and optionally `reason` | `refunded`, `refused`, `withdrawn` or `expired` |
        | `goodwill-refund`, for staff | `orderId`, `amount`, `reason` | `refunded` or `refused` |

        A flow may name the roles that can start it, and anyone else gets `ACCESS_DENIED`. Staff with such a role can
        start it on any order. The request then belongs to that order's partner, who can read it and gets its webhooks.

        The same key and body give the same request, with `Idempotent-Replayed: true`. A refusal does not use the key up.
      security: &write [oauth: ['requests:write']]
      x-roles: &starters [OPERATOR, SUPPORT, RETURNS_AGENT, FLOW_AGENT]
      x-problems: [NOT_FOUND, NO_ACTIVE_FLOW, IDEMPOTENCY_KEY_REUSED]
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          description: A UUID, bare or in double quotes. Make one for each request and keep it across retries.
          schema: {$ref: 'api.yaml#/components/schemas/IdempotencyKey'}
          example: 9b2f0c1e-5d3a-4f6b-8c7d-1e2f3a4b5c6d
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RequestStart'}
            example:
              type: return
              data: &data {orderId: ord_01JC8ZB7Q2X9, lines: [{lineId: '1', quantity: 1}], reason: Too small}
      responses:
        '202':
          description: The request has started.
          headers:
            Location: {description: Where to read the request., required: true, schema: {type: string}}
            Idempotent-Replayed: {$ref: 'api.yaml#/components/headers/IdempotentReplayed'}
          <<: &requestReply
            content:
              application/json:
                schema: {$ref: '#/components/schemas/Request'}
                example:
                  <<: &summary {requestId: req_01JC8ZF6, type: return, partnerId: shop, orderId: ord_01JC8ZB7Q2X9,
                                flowId: flw_01JC8ZE5, flowVersion: 1, state: received, status: RUNNING, sequence: 1,
                                erased: false, createdAt: '2026-11-12T09:00:00Z', updatedAt: '2026-11-12T09:00:00Z'}
                  data: *data
                  tasks: []
                  documents: []
                  history: [{sequence: 1, at: '2026-11-12T09:00:00Z', kind: STARTED, state: received, role: PARTNER}]
          links:
            read: {operationId: getRequest, parameters: {requestId: '$response.body#/requestId'}}
    get:
      operationId: listRequests
      tags: [requests]
      summary: List requests
      description: Yours, newest first. Staff get every partner's.
      security: &read [oauth: ['requests:read']]
      x-roles: &readers [OPERATOR, SUPPORT, PRIVACY_OFFICER, RETURNS_AGENT, FLOW_AGENT]
      parameters:
        - {name: orderId, in: query, description: Only those about this order.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: type, in: query, description: Only those of this type.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: state, in: query, description: Only those in this state of their flow.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: status, in: query, description: Only those in this status.,
           schema: {type: string, enum: [RUNNING, WAITING, STUCK, COMPLETED, ABANDONED]}}
        - $ref: 'api.yaml#/components/parameters/Limit'
        - $ref: 'api.yaml#/components/parameters/Cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RequestPage'}
              example: {items: [*summary]}
  /v1/request-types:
    get:
      operationId: listStartableTypes
      tags: [requests]
      summary: List the requests that you can start
      description: Each type whose active flow you may start, with the schema of its `data`.
      security: *read
      x-roles: *starters
      responses:
        '200':
          description: The types, by key.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StartableTypeList'}
              example: {items: [{type: cancellation, title: Cancel an order, inputSchema: {type: object}}]}
  /v1/requests/{requestId}:
    get:
      operationId: getRequest
      tags: [requests]
      summary: Read a request
      description: >-
        With its data, open tasks, documents and history. Staff see `data` and file names only with one of the flow's
        business roles, or by `reveal`. Whoever started it sees its `data` too.
      security: *read
      x-roles: *readers
      x-problems: [NOT_FOUND]
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - {name: reveal, in: query, description: 'For a `PRIVACY_OFFICER`: show the personal data. It is audited.',
           schema: {type: boolean}}
      responses:
        '200': {description: The request., <<: *requestReply}
  /v1/requests/{requestId}/events:
    post:
      operationId: sendRequestEvent
      tags: [requests]
      summary: Send an event
      description: >-
        Moves a `WAITING` request on, as when you complete one of its tasks. `INVALID_STATE` means that it does not take
        this event now, and `ACCESS_DENIED` that the event is for another role.
      security: *write
      x-roles: &business [RETURNS_AGENT, FLOW_AGENT]
      x-problems: [NOT_FOUND, INVALID_STATE, SECOND_PERSON_NEEDED, IDEMPOTENCY_KEY_REUSED]
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - name: Idempotency-Key
          in: header
          description: A UUID. With it, a retry within 24 hours does nothing again.
          schema: {$ref: 'api.yaml#/components/schemas/IdempotencyKey'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RequestEvent'}
            example: {event: attach_photo, payload: {documentId: &documentId 3f0c8a52-6b1d-4e7a-9c34-5d2e8f1a7b60}}
      responses:
        '202':
          description: The event is taken.
          headers:
            Idempotent-Replayed: {$ref: 'api.yaml#/components/headers/IdempotentReplayed'}
          <<: *requestReply
  /v1/requests/{requestId}/documents:
    post:
      operationId: uploadDocument
      tags: [requests]
      summary: Upload a document
      description: >-
        For an open `DOCUMENT_UPLOAD` task of yours. The body is the file itself. Its kind is judged by its content,
        whatever `Content-Type` says. Then send the task's event with the `documentId`. The same file again gives the
        same document, and a request takes 20. The request, the task and `Content-Length` are checked before the file is read.
      security: *write
      x-roles: *business
      x-problems: [NOT_FOUND, INVALID_STATE, DOCUMENT_NOT_ACCEPTED]
      x-max-body-bytes: 10485760
      parameters:
        - $ref: '#/components/parameters/RequestId'
        - {name: documentType, in: query, description: The task's. Needed only if several are open.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: fileName, in: query, description: 'A name for staff to see. It is personal data too.',
           schema: {type: string, minLength: 1, maxLength: 255, pattern: '^[^\x00-\x1f]*$', x-format: one-line}}
      requestBody:
        required: true
        content: &file
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        '201':
          description: The document is stored.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Document'}
              example: {documentId: *documentId, documentType: RETURN_PHOTO, mediaType: image/jpeg, size: 48213,
                        registered: false, createdAt: '2026-11-12T09:05:00Z'}
  /v1/documents/{documentId}:
    get:
      operationId: downloadDocument
      tags: [requests]
      summary: Download a document
      description: Always as an attachment, never as a page. It is for those who may see its request's `data`.
      security: *read
      x-roles: [PRIVACY_OFFICER, RETURNS_AGENT, FLOW_AGENT]
      x-problems: [NOT_FOUND]
      parameters:
        - {name: documentId, in: path, required: true, description: The document's id., example: *documentId,
           schema: {type: string, pattern: '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'}}
      responses:
        '200':
          description: The file.
          content: *file
components:
  parameters:
    RequestId:
      name: requestId
      in: path
      required: true
      description: The request's id.
      schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
      example: req_01JC8ZF6
  schemas:
    JsonObject:
      type: object
      description: An object whose shape a flow decides. Its numbers are exact.
      additionalProperties: true
    RequestStart:
      type: object
      description: A request to start.
      additionalProperties: false
      required: [type, data]
      properties:
        type: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        data: {$ref: '#/components/schemas/JsonObject'}
    StartableType:
      type: object
      description: A type of request, as its active flow describes it.
      required: [type, inputSchema]
      properties:
        type: {type: string}
        title: {type: string}
        description: {type: string}
        inputSchema: {$ref: '#/components/schemas/JsonObject'}
    StartableTypeList:
      type: object
      description: The types of request that the caller can start.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/StartableType'}}
    RequestEvent:
      type: object
      description: An event for a request. No `payload` is an empty one.
      additionalProperties: false
      required: [event]
      properties:
        event: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
        payload: {$ref: '#/components/schemas/JsonObject'}
    RequestSummary:
      type: object
      description: A request in brief.
      required: [requestId, type, partnerId, flowId, flowVersion, state, status, sequence, erased, createdAt, updatedAt]
      properties:
        requestId: {type: string}
        type: {type: string}
        partnerId: {type: string}
        orderId: {type: string}
        externalOrderId: {type: string, description: The partner's own number for that order.}
        flowId: {type: string, description: The version that it started on and keeps.}
        flowVersion: {type: integer}
        startedByStaff: {type: boolean, description: 'Whether the retailer started it, and not the partner.'}
        state: {type: string, description: A state of its flow.}
        status: {$ref: '../vocabulary.yaml#/components/schemas/RequestStatus'}
        failure: {$ref: '#/components/schemas/RequestFailure'}
        sequence: {type: integer, description: That of the last entry in its history.}
        erased: {type: boolean, description: Whether its data and documents have been erased.}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
    RequestFailure:
      type: object
      description: Why a request is `STUCK`.
      required: [code, transition, attempts]
      properties:
        code: {type: string, description: 'Such as `NO_ANSWER`, `REFUND_FAILED` or `MORE_THAN_WAS_PAID`.'}
        transition: {type: string}
        action: {type: string}
        attempts: {type: integer}
        reason: {type: string, description: 'With `REFUND_FAILED`: the gateway''s own code.'}
    RequestWait:
      type: object
      description: What a `RUNNING` request waits for, and whether its attempts are failing.
      required: [text]
      properties:
        text: {type: string, description: In plain words.}
        phrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
    RequestRefusal:
      type: object
      description: Why a request has ended in the state `refused`.
      required: [code, message]
      properties:
        code: {type: string, description: 'Stable, such as `RETURN_WINDOW_CLOSED`. It is `DECLINED` if an agent or a rule said no.'}
        message: {type: string, description: 'A sentence for the customer, or the agent''s note. Show it only as text.'}
    Request:
      description: A request, whole.
      allOf:
        - $ref: '#/components/schemas/RequestSummary'
        - type: object
          required: [tasks, documents, history]
          properties:
            data: {$ref: '#/components/schemas/JsonObject'}
            refusal: {$ref: '#/components/schemas/RequestRefusal'}
            tasks: {type: array, description: 'What it waits for, from any role.', items: {$ref: '#/components/schemas/Task'}}
            timer: {$ref: '#/components/schemas/RequestTimer'}
            documents: {type: array, items: {$ref: '#/components/schemas/Document'}}
            wait: {$ref: '#/components/schemas/RequestWait'}
            history: {type: array, description: Oldest first., items: {$ref: '#/components/schemas/RequestHistoryEntry'}}
    RequestTimer:
      type: object
      description: What happens to a waiting request if no event comes first. It is absent if the state has no timer.
      required: [event, dueAt]
      properties:
        event: {type: string, description: The event that the history will show.}
        dueAt: {type: string, format: date-time}
    RequestPage:
      type: object
      description: A page of requests.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RequestSummary'}}
        nextCursor: {type: string, description: Absent on the last page.}
    RequestHistoryKind:
      type: string
      description: '`MOVED` is a finished transition. New values may appear.'
      x-extensible-enum: [STARTED, MOVED, STUCK, RESUMED, ABANDONED]
    RequestHistoryEntry:
      type: object
      description: One thing that happened to a request.
      required: [sequence, at, kind, state]
      properties:
        sequence: {type: integer}
        at: {type: string, format: date-time}
        kind: {$ref: '#/components/schemas/RequestHistoryKind'}
        state: {type: string, description: The state afterwards.}
        fromState: {type: string}
        transition: {type: string}
        event: {type: string}
        role: {type: string, description: The role in which someone did it. A step that nobody asked for has none.}
        actor: {type: string, description: Who did it. Only staff see this.}
        failureCode: {type: string}
    Task:
      type: object
      description: Something that a request waits for. Complete it by sending its `event`.
      required: [taskId, requestId, requestType, state, type, event, roles, inputSchema, createdAt]
      properties:
        taskId: {type: string}
        requestId: {type: string}
        requestType: {type: string}
        orderId: {type: string}
        externalOrderId: {type: string, description: The partner's own number for that order.}
        state: {type: string}
        type: {type: string, x-extensible-enum: [FORM, DOCUMENT_UPLOAD]}
        event: {type: string}
        title: {type: string}
        description: {type: string}
        roles: {type: array, description: Who may complete it. Partners are `PARTNER`., items: {type: string}}
        inputSchema: {$ref: '#/components/schemas/JsonObject'}
        documentType: {type: string}
        mediaTypes: {type: array, description: The kinds of file that it takes., items: {type: string}}
        maxBytes: {type: integer}
        createdAt: {type: string, format: date-time}
    Document:
      type: object
      description: A file that was uploaded for a request.
      required: [documentId, documentType, mediaType, size, registered, createdAt]
      properties:
        documentId: {type: string}
        documentType: {type: string}
        fileName: {type: string, description: As the uploader gave it. Show it only as text.}
        mediaType: {type: string, description: As its content shows.}
        size: {type: integer, description: In bytes.}
        registered: {type: boolean, description: Whether the flow has taken it.}
        createdAt: {type: string, format: date-time}
