tags:
  - {name: flows, description: 'Administering flows, and the work that their requests give to staff.', x-audience: staff}
paths:
  /v1/admin/flows:
    post:
      operationId: createFlow
      tags: [flows]
      summary: Draft a flow
      description: Makes a `DRAFT`, the next version of its key. A draft need only decode and have a `key`.
      security: &staff [oauth: []]
      x-roles: [FLOW_EDITOR]
      requestBody: &definitionBody
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/FlowDefinition'}
            example: &definition
              schemaVersion: 1
              key: note
              dataSchema: {type: object, additionalProperties: false, properties: {text: {type: string}}}
              initialState: received
              states: [{id: received}, {id: filed, terminal: true}]
              transitions: [{id: file, from: received, event: file, automatic: true, to: filed}]
      responses:
        '201':
          description: The draft.
          <<: &flowReply
            headers: &etag
              ETag: {description: 'The revision, in quotes. Send it as `If-Match`.', required: true, schema: {type: string}}
            content:
              application/json:
                schema: {$ref: '#/components/schemas/Flow'}
                example:
                  <<: &flow {flowId: flw_01JC8ZE5, key: note, version: 1, status: DRAFT, revision: 1,
                             createdAt: '2026-11-10T18:00:00Z', updatedAt: '2026-11-10T18:00:00Z'}
                  definition: *definition
    get:
      operationId: listFlows
      tags: [flows]
      summary: List flows
      description: Every version, newest first, without its definition.
      security: *staff
      x-roles: &readers [FLOW_EDITOR, FLOW_PUBLISHER, FLOW_ADMIN, OPERATOR, SUPPORT]
      parameters:
        - {name: key, in: query, description: Only the versions of this key.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: status, in: query, description: Only those in this status.,
           schema: {type: string, enum: [DRAFT, PUBLISHED, RETIRED]}}
        - $ref: 'api.yaml#/components/parameters/Limit'
        - $ref: 'api.yaml#/components/parameters/Cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FlowPage'}
              example: {items: [*flow]}
  /v1/admin/flows/{flowId}:
    get:
      operationId: getFlow
      tags: [flows]
      summary: Read a flow
      description: A published definition is in its canonical form, with its versions pinned.
      security: *staff
      x-roles: [FLOW_EDITOR, FLOW_PUBLISHER, FLOW_ADMIN, OPERATOR, SUPPORT, PRIVACY_OFFICER, RETURNS_AGENT, FLOW_AGENT]
      x-problems: [NOT_FOUND]
      parameters:
        - &flowId {name: flowId, in: path, required: true, description: The id of one version.,
                   schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, example: flw_01JC8ZE5}
      responses:
        '200': {description: The flow., <<: *flowReply}
    put:
      operationId: editFlow
      tags: [flows]
      summary: Edit a draft
      description: Replaces a draft's definition. Its `key` cannot change.
      security: *staff
      x-roles: [FLOW_EDITOR]
      x-problems: &changing [NOT_FOUND, INVALID_STATE, REVISION_MISMATCH, PRECONDITION_REQUIRED]
      parameters:
        - *flowId
        - &ifMatch {name: If-Match, in: header, description: 'The `ETag` that you last read. Without it, the answer is 428.',
                    schema: {type: string}, example: '"1"'}
      requestBody: *definitionBody
      responses:
        '200': {description: The draft., <<: *flowReply}
    delete:
      operationId: deleteFlow
      tags: [flows]
      summary: Delete a draft
      description: Only the audit trail still names it. Its version number is never given to another draft.
      security: *staff
      x-roles: [FLOW_EDITOR]
      x-problems: *changing
      parameters: [*flowId, *ifMatch]
      responses:
        '204': {description: It is deleted.}
  /v1/admin/flows/{flowId}/validate:
    post:
      operationId: validateFlow
      tags: [flows]
      summary: Validate a flow
      description: Reports every error, against this installation's catalogue. It changes nothing.
      security: *staff
      x-roles: [FLOW_EDITOR, FLOW_PUBLISHER]
      x-problems: [NOT_FOUND]
      parameters: [*flowId]
      responses:
        '200':
          description: The report.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FlowReport'}
              example: {valid: true, errors: []}
  /v1/admin/flows/{flowId}/publish:
    post:
      operationId: publishFlow
      tags: [flows]
      summary: Publish a draft
      description: >-
        Validates it, pins the versions that it omits, and sets its `checksum`. From then on it never changes.
        `INVALID_FLOW` has the report in `errors`.
      security: *staff
      x-roles: [FLOW_PUBLISHER]
      x-problems: [NOT_FOUND, INVALID_STATE, REVISION_MISMATCH, PRECONDITION_REQUIRED, INVALID_FLOW]
      parameters: [*flowId, *ifMatch]
      responses:
        '200': {description: The published flow., <<: *flowReply}
  /v1/admin/flows/{flowId}/retire:
    post:
      operationId: retireFlow
      tags: [flows]
      summary: Retire a published flow
      description: Each type that points to it is left with no active flow. Running requests finish on it.
      security: *staff
      x-roles: [FLOW_ADMIN]
      x-problems: *changing
      parameters: [*flowId, *ifMatch]
      responses:
        '200': {description: The retired flow., <<: *flowReply}
  /v1/admin/catalogue:
    get:
      operationId: getFlowCatalogue
      tags: [flows]
      summary: Read the trusted catalogue
      description: The roles, handlers, integrations and document policies that a flow may name here.
      security: *staff
      x-roles: *readers
      responses:
        '200':
          description: The catalogue.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FlowCatalogue'}
              example: {catalogue: {roles: [PARTNER, RETURNS_AGENT]}}
  /v1/admin/request-types:
    get:
      operationId: listRequestTypes
      tags: [flows]
      summary: List request types
      description: All of them, by key. They come from configuration.
      security: *staff
      x-roles: *readers
      responses:
        '200':
          description: The types.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RequestTypeList'}
              example:
                items: [&type {key: return, enabled: true, revision: 2, activeFlowId: flw_01JC8ZE5}]
  /v1/admin/request-types/{key}:
    get:
      operationId: getRequestType
      tags: [flows]
      summary: Read a request type
      description: With the flow that its new requests get.
      security: *staff
      x-roles: *readers
      x-problems: [NOT_FOUND]
      parameters:
        - &typeKey {name: key, in: path, required: true, description: The type's key.,
                    schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}, example: return}
      responses:
        '200':
          description: The type.
          <<: &typeReply
            headers: *etag
            content:
              application/json:
                schema: {$ref: '#/components/schemas/RequestType'}
                example: *type
  /v1/admin/request-types/{key}/active-flow:
    put:
      operationId: activateFlow
      tags: [flows]
      summary: Give a type its flow
      description: >-
        New requests of this type get this flow, and running ones keep theirs. The flow must be published and the type
        enabled. `If-Match` is the type's `ETag`.
      security: *staff
      x-roles: [FLOW_ADMIN]
      x-problems: *changing
      parameters: [*typeKey, *ifMatch]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Activation'}
            example: {flowId: flw_01JC8ZE5}
      responses:
        '200': {description: The type., <<: *typeReply}
  /v1/admin/audit:
    get:
      operationId: listFlowAudit
      tags: [flows]
      summary: Read the audit trail
      description: Who changed flows, types and requests, newest first.
      security: *staff
      x-roles: *readers
      parameters:
        - {name: flowId, in: query, description: Only entries about this flow.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: typeKey, in: query, description: Only entries about this request type.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: requestId, in: query, description: Only entries about this request.,
           schema: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}}
        - {name: about, in: query, description: 'Only entries about flows and types, or only those about requests.',
           schema: {type: string, enum: [FLOWS, REQUESTS]}}
        - $ref: 'api.yaml#/components/parameters/Limit'
        - {name: cursor, in: query, description: The `nextCursor` of the page before.,
           schema: {type: string, pattern: '^[0-9]{1,18}$', x-format: cursor}}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/FlowAuditPage'}
              example:
                items:
                  - {auditId: '41', at: '2026-11-10T18:00:00Z', operation: RETIRE, actor: admin, roles: [FLOW_ADMIN],
                     correlationId: 01JC8ZB7Q2X8, flowId: flw_01JC8ZE5, revision: 3, deactivatedTypeKeys: [return]}
  /v1/admin/requests/{requestId}/retry:
    post:
      operationId: retryRequest
      tags: [flows]
      summary: Retry a stuck request
      description: The action that failed gets its attempts back. Those that succeeded do not run again.
      security: *staff
      x-roles: [OPERATOR]
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters: [$ref: 'requests.yaml#/components/parameters/RequestId']
      responses:
        '202':
          description: The request.
          <<: &requestReply
            content:
              application/json:
                schema: {$ref: 'requests.yaml#/components/schemas/Request'}
                example: {requestId: req_01JC8ZF6, type: return, partnerId: shop, flowId: flw_01JC8ZE5, flowVersion: 1,
                          state: refunding, status: RUNNING, sequence: 4, erased: false, tasks: [], documents: [],
                          history: [], createdAt: '2026-11-12T09:00:00Z', updatedAt: '2026-11-12T09:30:00Z'}
  /v1/admin/requests/{requestId}/abandon:
    post:
      operationId: abandonRequest
      tags: [flows]
      summary: Abandon a request
      description: >-
        Ends a `STUCK` or `WAITING` request where it stands. Nothing that it did is undone, and a command that orders
        has not yet answered may still take effect.
      security: *staff
      x-roles: [OPERATOR]
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters: [$ref: 'requests.yaml#/components/parameters/RequestId']
      responses:
        '200': {description: The request., <<: *requestReply}
  /v1/admin/requests/{requestId}/erase:
    post:
      operationId: eraseRequest
      tags: [flows]
      summary: Erase a request's personal data
      description: Deletes the data and documents of a request that has ended. Its history, which holds none, stays.
      security: *staff
      x-roles: [PRIVACY_OFFICER]
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters: [$ref: 'requests.yaml#/components/parameters/RequestId']
      responses:
        '200': {description: The request., <<: *requestReply}
  /v1/tasks:
    get:
      operationId: listTasks
      tags: [flows]
      summary: List your tasks
      description: >-
        The open tasks of your business roles, oldest request first, except those that you must leave to a second
        person. `limit` counts requests. `FLOW_AGENT` is for staff whose business role is one that the retailer has added
        to the catalogue.
      security: *staff
      x-roles: &business [RETURNS_AGENT, FLOW_AGENT]
      parameters:
        - name: q
          in: query
          description: >-
            Only the tasks whose external order id, order id or request id contains this, in any letter case. Space
            around it is ignored.
          schema: {type: string, maxLength: 200, pattern: '^[^\x00]*$', x-format: text}
          example: mkp-778899
        - $ref: 'api.yaml#/components/parameters/Limit'
        - $ref: 'api.yaml#/components/parameters/Cursor'
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TaskPage'}
              example:
                items:
                  - &task {taskId: tsk_01JC8ZF6_3_0, requestId: req_01JC8ZF6, requestType: return, state: review,
                           orderId: ord_01JC8ZB7Q2X9, type: FORM, event: decide, roles: [RETURNS_AGENT],
                           inputSchema: {type: object}, createdAt: '2026-11-12T09:10:00Z'}
  /v1/tasks/{taskId}:
    get:
      operationId: getTask
      tags: [flows]
      summary: Read a task
      description: One that is no longer open gives `INVALID_STATE`.
      security: *staff
      x-roles: *business
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters:
        - &taskId {name: taskId, in: path, required: true, description: The task's id.,
                   schema: {type: string, pattern: '^tsk_[A-Z0-9]{1,26}_[0-9]{1,9}_[0-9]{1,4}$'}, example: tsk_01JC8ZF6_3_0}
      responses:
        '200':
          description: The task.
          content:
            application/json:
              schema: {$ref: 'requests.yaml#/components/schemas/Task'}
              example: *task
  /v1/tasks/{taskId}/order:
    get:
      operationId: getTaskOrder
      tags: [flows]
      summary: Read the goods and the money that a task is about
      description: >-
        The `lines` and `amount` in the request's data, checked against its order as it stands now. The data itself
        may be older than another request's refund. A request with no order gives `NOT_FOUND`.
      security: *staff
      x-roles: *business
      x-problems: [NOT_FOUND, INVALID_STATE]
      parameters: [*taskId]
      responses:
        '200':
          description: The order's side of the task.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TaskOrder'}
              example:
                currency: COP
                total: '319800.00'
                refunded: '0.00'
                refundable: '319800.00'
                amount: '159900.00'
                goods: [{lineId: '1', sku: SKU-1001, name: Coffee mug, quantity: 1, unitPrice: '159900.00', refunded: 0}]
  /v1/tasks/{taskId}/complete:
    post:
      operationId: completeTask
      tags: [flows]
      summary: Complete a task
      description: Sends the task's event. Of two people who complete it at once, the second gets `INVALID_STATE`.
      security: *staff
      x-roles: *business
      x-problems: [NOT_FOUND, INVALID_STATE, SECOND_PERSON_NEEDED]
      parameters: [*taskId]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TaskCompletion'}
            example: {payload: {approved: true, note: The lid is cracked.}}
      responses:
        '202': {description: The request., <<: *requestReply}
components:
  schemas:
    FlowDefinition:
      type: object
      description: A definition in the flow language. All but its `key` is checked by validating it.
      additionalProperties: true
      required: [key]
      properties:
        key: {type: string, pattern: '^[a-z][a-z0-9-]{0,63}$', x-format: key}
    FlowStatus:
      type: string
      description: Only a `DRAFT` can be edited, and only a `PUBLISHED` flow activated. New values may appear.
      x-extensible-enum: [DRAFT, PUBLISHED, RETIRED]
    FlowSummary:
      type: object
      description: One version of a flow, without its definition.
      required: [flowId, key, version, status, revision, createdAt, updatedAt]
      properties:
        flowId: {type: string}
        key: {type: string}
        version: {type: integer}
        status: {$ref: '#/components/schemas/FlowStatus'}
        revision: {type: integer, description: Grows by 1 with each change.}
        checksum: {type: string, description: The SHA-256 of the canonical form. A draft has none.}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
    Flow:
      description: One version of a flow.
      allOf:
        - $ref: '#/components/schemas/FlowSummary'
        - type: object
          required: [definition]
          properties:
            definition: {$ref: 'requests.yaml#/components/schemas/JsonObject'}
    FlowPage:
      type: object
      description: A page of flows.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/FlowSummary'}}
        nextCursor: {type: string, description: Absent on the last page.}
    FlowReport:
      type: object
      description: What the validator found.
      required: [valid, errors]
      properties:
        valid: {type: boolean}
        errors: {type: array, items: {$ref: '#/components/schemas/FlowError'}}
    FlowError:
      type: object
      description: One error in a definition.
      required: [pointer, code, message]
      properties:
        pointer: {type: string, description: A JSON Pointer into the definition.}
        code: {type: string}
        message: {type: string}
        phrase: {$ref: 'phrases.yaml#/components/schemas/Phrase'}
    FlowCatalogue:
      type: object
      description: The catalogue, in the form that `andes flow validate` takes.
      required: [catalogue]
      properties:
        catalogue: {$ref: 'requests.yaml#/components/schemas/JsonObject'}
    RequestType:
      type: object
      description: A kind of request. Without an active flow, none can start.
      required: [key, enabled, revision]
      properties:
        key: {type: string}
        enabled: {type: boolean}
        revision: {type: integer, description: Grows by 1 with each change.}
        activeFlowId: {type: string}
    RequestTypeList:
      type: object
      description: The request types.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RequestType'}}
    Activation:
      type: object
      description: The flow for new requests.
      additionalProperties: false
      required: [flowId]
      properties:
        flowId: {$ref: '../vocabulary.yaml#/components/schemas/Identifier'}
    FlowOperation:
      type: string
      description: What an audit entry records. New values may appear.
      x-extensible-enum: [CREATE, EDIT, DELETE, PUBLISH, ACTIVATE, RETIRE, CONFIGURE_TYPE, START_REQUEST,
                          RETRY_REQUEST, ABANDON_REQUEST, ERASE_REQUEST, REVEAL_REQUEST]
    FlowAuditEntry:
      type: object
      description: One change, with who made it as their token said.
      required: [auditId, at, operation, actor, roles, correlationId]
      properties:
        auditId: {type: string}
        at: {type: string, format: date-time}
        operation: {$ref: '#/components/schemas/FlowOperation'}
        actor: {type: string}
        roles: {type: array, items: {type: string}}
        correlationId: {type: string}
        flowId: {type: string}
        flowKey: {type: string}
        flowVersion: {type: integer}
        flowDeleted: {type: boolean, description: Whether that flow was a draft which has been deleted since.}
        typeKey: {type: string}
        requestId: {type: string}
        revision: {type: integer, description: That of the flow or type afterwards.}
        checksum: {type: string, description: With `PUBLISH`.}
        previousFlowId: {type: string, description: 'With `ACTIVATE`: the flow that the type had before.'}
        deactivatedTypeKeys: {type: array, items: {type: string}, description: With `RETIRE`.}
    FlowAuditPage:
      type: object
      description: A page of the audit trail.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/FlowAuditEntry'}}
        nextCursor: {type: string, description: Absent on the last page.}
    TaskPage:
      type: object
      description: A page of tasks.
      required: [items]
      properties:
        items: {type: array, items: {$ref: 'requests.yaml#/components/schemas/Task'}}
        nextCursor: {type: string, description: Absent on the last page.}
    TaskOrder:
      type: object
      description: What a task is about, in its order's currency.
      required: [currency, total, refunded, refundable, goods]
      properties:
        currency: {type: string}
        total: {type: string, description: The order's total.}
        refunded: {type: string, description: What the order has had back so far.}
        refundable: {type: string, description: The most that it can still have back.}
        goods: {type: array, description: The lines that the request names., items: {$ref: '#/components/schemas/TaskGoods'}}
        amount: {type: string, description: What the request is worth now. Absent if it names no money or has an `obstacle`.}
        obstacle: {$ref: '#/components/schemas/TaskObstacle'}
    TaskObstacle:
      type: string
      description: Why what the request asks for can no longer be refunded. New values may appear.
      x-extensible-enum: [ALREADY_REFUNDED, MORE_THAN_IS_LEFT]
    TaskGoods:
      type: object
      description: Some units of one line of an order.
      required: [lineId, sku, quantity, unitPrice, refunded]
      properties:
        lineId: {type: string}
        sku: {type: string}
        name: {type: string, description: As the catalogue has it.}
        quantity: {type: integer, description: The units that the request names.}
        unitPrice: {type: string}
        refunded: {type: integer, description: The units of the line that have been refunded already.}
    TaskCompletion:
      type: object
      description: What the task asks for. `payload` must fit its `inputSchema`.
      additionalProperties: false
      required: [payload]
      properties:
        payload: {$ref: 'requests.yaml#/components/schemas/JsonObject'}
