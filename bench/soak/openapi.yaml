openapi: 3.0.3
info: {title: Soak, version: "1"}
paths:
  /echo:
    get:
      operationId: read
      parameters:
        - {name: token, in: query, required: true, schema: {type: string}}
        - {name: fault, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Echo"}
    post:
      operationId: write
      parameters:
        # net/http would resend a request with this header by itself.
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [token, fault]
              properties:
                token: {type: string}
                fault: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Echo"}
    delete:
      operationId: delete
      parameters:
        - {name: token, in: query, required: true, schema: {type: string}}
        - {name: fault, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Echo"}
components:
  responses:
    Echo:
      description: The caller's token, once or many times.
      content:
        application/json:
          schema:
            type: object
            properties:
              fetch: {type: integer, description: Tells this reply from any other to the same request.}
              tokens: {type: array, items: {type: string}}
