openapi: 3.0.3
info: {title: Library, version: "1"}
servers: [{url: /api}]
security: [{bearer: []}]
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
paths:
  /shelves/{shelf}/books/{book}:
    parameters:
      - {name: shelf, in: path, required: true, schema: {type: string}}
      - {name: book, in: path, required: true, schema: {type: string}}
    get: {operationId: getBook, responses: &ok {200: {description: OK}}}
    post: {operationId: lendBook, responses: *ok}
    delete: {operationId: deleteBook, responses: *ok}
