tags:
  - {name: monitoring, description: For Prometheus., x-audience: operator}
paths:
  /metrics:
    get:
      operationId: getMetrics
      tags: [monitoring]
      summary: Read this process's metrics
      description: >-
        Send the setting `telemetry.metrics_secret` as `Authorization: Bearer …`. With none set, it answers nobody.
      security: []
      x-problems: [UNAUTHENTICATED]
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
              example: 'andes_dead_letters{service="orders",topic="andes.fulfillment.events.v1"} 0.0'
