$schema: https://json-schema.org/draft/2020-12/schema
title: Flow definition
description: A versioned state machine. This is its structure; `andes flow validate` also checks its meaning.
type: object
additionalProperties: false
required: [schemaVersion, key, dataSchema, initialState, states, transitions]
properties:
  $schema: {type: string, description: Where a text editor finds this schema. Publishing drops it.}
  schemaVersion: {const: 1, description: The version of the language.}
  key:
    type: string
    description: 1 to 64 lower-case letters, digits or "-", the first a letter
    pattern: '^[a-z][a-z0-9-]{0,63}$'
  title: {$ref: '#/$defs/title'}
  description: {$ref: '#/$defs/description'}
  dataSchema: {type: object, description: A JSON Schema of all that a request holds.}
  initialDataSchema: {type: object, description: A JSON Schema of what starts a request. By default it is `dataSchema`.}
  startRoles:
    type: array
    description: The roles that can start a request. If it names none, partners can.
    maxItems: 20
    uniqueItems: true
    items: {$ref: '#/$defs/name'}
  staffOnlyData:
    type: array
    description: The fields of a request's data that its partner is not shown.
    maxItems: 100
    uniqueItems: true
    items: {type: string, maxLength: 500}
  initialState: {$ref: '#/$defs/name'}
  states: {type: array, minItems: 1, maxItems: 500, items: {$ref: '#/$defs/state'}}
  transitions: {type: array, maxItems: 2000, items: {$ref: '#/$defs/transition'}}
$defs:
  name:
    type: string
    description: 1 to 64 ASCII letters, digits, ".", "_" or "-", the first a letter
    pattern: '^[A-Za-z][A-Za-z0-9._-]{0,63}$'
  title: {type: string, maxLength: 200}
  description: {type: string, maxLength: 2000}
  version: {type: integer, minimum: 1, maximum: 1000000, description: Publishing fills in the catalogue's default.}
  pointer:
    type: string
    description: a JSON Pointer, which starts with "/"
    maxLength: 500
    pattern: '^(/([^~/]|~[01])*)+$'
  state:
    type: object
    additionalProperties: false
    required: [id]
    properties:
      id: {$ref: '#/$defs/name'}
      title: {$ref: '#/$defs/title'}
      description: {$ref: '#/$defs/description'}
      terminal: {type: boolean, description: Whether a request ends here.}
      tasks: {type: array, maxItems: 20, items: {$ref: '#/$defs/task'}}
  task:
    type: object
    description: Work that is offered to the roles of the transition with the same event.
    additionalProperties: false
    required: [type, event]
    properties:
      type: {enum: [FORM, DOCUMENT_UPLOAD]}
      event: {$ref: '#/$defs/name'}
      title: {$ref: '#/$defs/title'}
      description: {$ref: '#/$defs/description'}
      inputSchema: {type: object, description: The same schema as the transition's.}
      documentType: {$ref: '#/$defs/name'}
      mimeTypes: {type: array, minItems: 1, maxItems: 20, uniqueItems: true, items: {type: string, maxLength: 127}}
      maxBytes: {type: integer, minimum: 1}
  transition:
    type: object
    additionalProperties: false
    required: [id, from, event]
    properties:
      id: {$ref: '#/$defs/name'}
      title: {$ref: '#/$defs/title'}
      description: {$ref: '#/$defs/description'}
      from: {$ref: '#/$defs/name'}
      event: {$ref: '#/$defs/name'}
      automatic: {type: boolean, description: Whether it fires on entering its state.}
      after:
        type: string
        description: Makes it a timer, which fires after this long in its state. An ISO 8601 duration, such as P14D or PT5S.
      system: {type: boolean, description: 'Whether Andes itself sends its event, as it does RETURN_RECEIVED. No caller can.'}
      roles: {type: array, maxItems: 20, uniqueItems: true, items: {$ref: '#/$defs/name'}}
      notByStarter: {type: boolean, description: Whether the member of staff who started the request may not send its event.}
      inputSchema: {type: object, description: A JSON Schema of the event's payload. By default the payload is empty.}
      actions: {type: array, maxItems: 20, items: {$ref: '#/$defs/action'}}
      updates: {$ref: '#/$defs/updates'}
      to: {$ref: '#/$defs/name'}
      decision: {$ref: '#/$defs/decision'}
      targets:
        type: object
        description: The state for each output of the decision.
        maxProperties: 501
        additionalProperties: {$ref: '#/$defs/name'}
  action:
    type: object
    additionalProperties: false
    required: [id, handler]
    properties:
      id: {$ref: '#/$defs/name'}
      handler: {$ref: '#/$defs/name'}
      handlerVersion: {$ref: '#/$defs/version'}
      integration: {$ref: '#/$defs/versioned'}
      profile: {$ref: '#/$defs/versioned'}
      inputs: {type: object, maxProperties: 100, additionalProperties: {$ref: '#/$defs/operand'}}
      retry: {$ref: '#/$defs/retry'}
      onRefusal:
        type: object
        description: Where the request goes if the handler says no. Without it, the request waits for an operator.
        additionalProperties: false
        required: [to]
        properties:
          to: {$ref: '#/$defs/name'}
          updates: {$ref: '#/$defs/updates'}
  versioned:
    type: object
    additionalProperties: false
    required: [key]
    properties:
      key: {$ref: '#/$defs/name'}
      version: {$ref: '#/$defs/version'}
  retry:
    type: object
    additionalProperties: false
    properties:
      maxAttempts: {type: integer, minimum: 1, maximum: 1000, default: 5}
      initialDelaySeconds: {type: number, minimum: 0.01, maximum: 86400, default: 1}
      multiplier: {type: number, minimum: 1, maximum: 10, default: 2}
      maxDelaySeconds: {type: number, minimum: 0.01, maximum: 86400, default: 300}
  updates:
    type: array
    maxItems: 100
    items:
      type: object
      additionalProperties: false
      required: [path, source]
      properties:
        path: {$ref: '#/$defs/pointer'}
        source: {$ref: '#/$defs/operand'}
  operand:
    type: object
    description: either {"ref":POINTER} or {"value":LITERAL}
    additionalProperties: false
    minProperties: 1
    maxProperties: 1
    properties:
      ref: {$ref: '#/$defs/pointer'}
      value: {}
  decision:
    type: object
    additionalProperties: false
    required: [hitPolicy, rules]
    properties:
      hitPolicy: {enum: [FIRST, UNIQUE]}
      rules:
        type: array
        minItems: 1
        maxItems: 500
        items:
          type: object
          additionalProperties: false
          required: [when, output]
          properties:
            description: {$ref: '#/$defs/description'}
            when: {$ref: '#/$defs/expression'}
            output: {$ref: '#/$defs/name'}
      default: {$ref: '#/$defs/name'}
  expression:
    type: object
    additionalProperties: false
    required: [op, args]
    properties:
      op: {enum: [and, or, not, eq, ne, lt, lte, gt, gte, in, exists]}
      args: {type: array, minItems: 1}
    allOf:
      - if: {required: [op], properties: {op: {enum: [and, or, not]}}}
        then: {properties: {args: {items: {$ref: '#/$defs/expression'}}}}
      - if: {required: [op], properties: {op: {enum: [eq, ne, lt, lte, gt, gte, in]}}}
        then: {properties: {args: {minItems: 2, maxItems: 2, items: {$ref: '#/$defs/operand'}}}}
      - if: {required: [op], properties: {op: {enum: [not, exists]}}}
        then: {properties: {args: {maxItems: 1}}}
      - if: {required: [op], properties: {op: {const: exists}}}
        then: {properties: {args: {items: {$ref: '#/$defs/operand'}}}}
