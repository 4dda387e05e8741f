openapi: 3.0.3
paths:
  /a:
    get:
      x-mcp: {effect: safe, fixed: {tenent: acme}, descripton: A slip.}
      parameters: [{name: tenant, in: query, schema: {type: string}}]
    put:
      x-mcp: hide
      parameters: [{$ref: "https://elsewhere.invalid/shared/parameters.yaml#/limit"}]
