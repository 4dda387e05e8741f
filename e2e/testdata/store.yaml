openapi: 3.0.3
info: {title: Store, version: "1"}
paths:
  /health:
    get: {operationId: health, responses: &ok {200: {description: OK}}}
  /items:
    get: {operationId: list, responses: *ok}
    post:
      operationId: add
      responses: *ok
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                numbers: {type: array, items: {type: integer}}
                colours: {type: array, items: {type: string, enum: [{{colours}}]}}
