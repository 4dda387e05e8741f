# Operations that an overlay finds hard to reach, and tools that depend on one another.
openapi: 3.2.0
info: {title: Shop, version: "1"}
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List the orders
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {name: "no", in: query, schema: {type: string}}
        - {name: "filter[state]", in: query, schema: {type: string}}
        - {name: page, in: query, schema: {type: integer}}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getOrder, summary: Get an order}
    put: {operationId: change, summary: Replace an order}
    patch: {operationId: change, summary: Change an order}
  /o'clock/"now":
    post: {operationId: searchTimes, summary: Search the times}
  /shown:
    x-mcp: true
    get: {operationId: getShown, summary: Get what its path shows}
  /stock: {$ref: "other.yaml#/stock"}
  /twins:
    put: {operationId: putTwin, summary: Feed the twins}
    patch: {operationId: patchTwin, summary: Feed the twins}
  /admin:
    get: {operationId: getAdmin, summary: Get the administrator}
x-ms-paths:
  /stock?op=count: {$ref: "other.yaml#/count"}
