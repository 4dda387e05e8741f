openapi: 3.0.3
paths:
  /a:
    get:
      parameters: [{$ref: "#/components/parameters/Missing"}]
    post:
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Loop"}}}}
  /b: {$ref: missing.yaml}
  /c:
    get:
      parameters: [{name: x, in: nowhere, required: true}]
components:
  schemas:
    Loop: {allOf: [{$ref: "#/components/schemas/Loop"}, {type: object}]}
