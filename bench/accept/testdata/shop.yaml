openapi: 3.0.3
info: {title: Shop, version: "1"}
paths:
  /shops/{shop}/orders:
    post:
      operationId: createOrder
      parameters:
        - {name: shop, in: path, required: true, schema: {type: string, pattern: '^S[0-9]+$'}}
        - name: created
          in: query
          style: deepObject
          explode: true
          schema:
            anyOf:
              - {type: object, properties: {gt: {type: integer, minimum: 5}}}
              - {type: integer}
        - name: has
          in: query
          schema:
            oneOf:
              - {type: string}
              - {type: array, items: {type: string, enum: [a, b]}}
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            encoding:
              lines: {style: deepObject, explode: true}
            schema:
              type: object
              required: [lines]
              properties:
                note: {type: string, minLength: 6}
                tags: {type: array, items: {type: string}}
                lines:
                  type: array
                  items:
                    type: object
                    required: [count]
                    properties:
                      count: {type: integer, minimum: 2}
                      due: {type: string, format: date}
      responses:
        "204": {description: Created}
