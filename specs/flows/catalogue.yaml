$schema: https://json-schema.org/draft/2020-12/schema
title: Flow catalogue
description: What a flow may name. It holds no endpoint, header or secret.
type: object
additionalProperties: false
properties:
  $schema: {type: string}
  roles: {type: array, uniqueItems: true, items: {type: string}}
  handlers: {$ref: '#/$defs/contracts'}
  integrations: {$ref: '#/$defs/contracts'}
  profiles:
    type: object
    description: The ways to reach providers. The installation's settings give each version its endpoint.
    additionalProperties:
      $ref: '#/$defs/versioned'
      properties:
        versions:
          additionalProperties:
            type: object
            additionalProperties: false
            required: [integration]
            properties:
              description: {type: string}
              integration: {type: string, description: The key of the integration that it serves.}
  documents:
    type: object
    description: The policy for each type of document.
    additionalProperties:
      type: object
      additionalProperties: false
      required: [mimeTypes, maxBytes]
      properties:
        mimeTypes: {type: array, minItems: 1, maxItems: 20, uniqueItems: true, items: {type: string, maxLength: 127}}
        maxBytes: {type: integer, minimum: 1, maximum: 10485760}
$defs:
  versioned:
    type: object
    additionalProperties: false
    required: [defaultVersion, versions]
    properties:
      defaultVersion: {type: integer}
      versions:
        type: object
        propertyNames: {description: a version from 1 to 999999, pattern: '^[1-9][0-9]{0,5}$'}
  contracts:
    type: object
    additionalProperties:
      $ref: '#/$defs/versioned'
      properties:
        versions:
          additionalProperties:
            type: object
            additionalProperties: false
            required: [inputSchema, outputSchema]
            properties:
              description: {type: string}
              inputSchema: {type: object}
              outputSchema: {type: object}
