# Ids and their suppliers, resources and prompts.
openapi: 3.0.3
info: {title: The Library API, version: "2.1", description: Books and their **reviews**.}
servers: [{url: "http://library.example/v2"}, {url: "https://{region}.library.example/v2", variables: {region: {default: eu}}}]
security: [{oauth: [read]}, {key: []}]
x-mcp:
  instructions: Quote titles exactly.
  prompts:
    review:
      description: Review a book.
      arguments: [{name: title, required: true}, stars]
      text: Find {{title}} and give it {{ stars }} stars with {{createReview}}.
tags: [{name: Reviews, description: What readers think.}]
paths:
  /search/books:
    get:
      operationId: searchBooks
      summary: Search for books
      tags: [Books]
      parameters:
        - {name: q, in: query, required: true, schema: {type: string}}
        - {name: cursor, in: query, schema: {type: string}}
      responses:
        200:
          description: OK
          content:
            application/json:
              schema: {properties: {results: {type: array, items: {$ref: "#/components/schemas/Summary"}}, next_cursor: {type: string}}}
  /books/{book_id}:
    parameters: [&book {name: book_id, in: path, required: true, schema: {type: integer, format: int64}}]
    get:
      operationId: getBook
      summary: Get a book
      description: Gets the book.
      tags: [Books]
      x-mcp: {resource: true}
      parameters: [{name: lang, in: query, schema: {type: string, example: en}}]
      responses:
        200:
          description: OK
          content:
            application/json:
              schema: {allOf: [{$ref: "#/components/schemas/Summary"}, {properties: {isbn: {type: string}}}]}
  /books/{book_id}/contributors:
    get: {operationId: listContributors, summary: List a book's contributors, tags: [Books], parameters: [*book]}
  /books/{book_id}/cover:
    get:
      operationId: getCover
      summary: Get a book's cover image
      tags: [Books]
      parameters: [*book]
      responses: {200: {description: OK, content: {image/png: {}}}}
  /books/{book_id}/reviews:
    parameters: [*book]
    get: {operationId: listReviews, summary: List reviews, tags: [Reviews], x-mcp: {fields: [id, stars]}}
    post:
      operationId: createReview
      summary: Create a review
      tags: [Reviews]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                stars: {type: integer, minimum: 1, maximum: 5}
                text: {type: string, nullable: true, description: "What you <em>thought</em>; see [the rules](https://library.example/rules)."}
              oneOf: [{required: [stars]}, {required: [text]}]
  /books/{book_id}/reviews/{review_id}:
    delete:
      operationId: deleteReview
      summary: Delete a review
      tags: [Reviews]
      parameters: [*book, {name: review_id, in: path, required: true, schema: {type: integer}}]
      responses: {204: {description: Gone}}
  /branches:
    get: {operationId: listBranches, summary: List branches, security: [], x-mcp: {resource: "library://branches"}}
components:
  schemas:
    Summary: {type: object, properties: {id: {type: integer}, title: {type: string}}}
  securitySchemes:
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /oauth/token, scopes: {read: Read}}}}
    key: {type: apiKey, in: header, name: X-Library-Key, description: From your *account* page.}
