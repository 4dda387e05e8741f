openapi: 3.0.3
info: {title: Tracker, version: 1.0.0}
servers: [{url: "http://127.0.0.1"}]
security: [{token: []}]
paths:
  /projects/{size}/tickets:
    get:
      operationId: listTickets
      summary: List a project's tickets
      parameters: &listParameters
        - {name: size, in: path, required: true, description: How many tickets the project has., schema: {type: integer}}
        - {name: per_page, in: query, schema: {type: integer}}
        - {name: page, in: query, schema: {type: integer, default: 1}}
      responses: &listResponses
        "200":
          description: A page of tickets.
          content:
            application/json:
              schema:
                type: object
                properties:
                  total_count: {type: integer}
                  items: {type: array, items: {$ref: "#/components/schemas/Ticket"}}
  /projects/{size}/redacted-tickets:
    get:
      operationId: listRedactedTickets
      summary: List a project's tickets without people's addresses
      x-mcp: {redact: [items.author.email, items.assignees.email]}
      parameters: *listParameters
      responses: *listResponses
  /comments:
    post:
      operationId: addComment
      summary: Add a comment
      requestBody: &commentBody
        required: true
        content:
          application/json:
            schema: {type: object, required: [text], properties: {text: {type: string}}}
      responses: *listResponses
  /aws/comments:
    post:
      operationId: addCommentWithSignature
      summary: Add a comment with an AWS signature
      security: [{aws: []}]
      requestBody: *commentBody
      responses: *listResponses
  /digest/comments:
    post:
      operationId: addCommentWithDigest
      summary: Add a comment with HTTP Digest
      security: [{digest: []}]
      requestBody: *commentBody
      responses: *listResponses
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    digest: {type: http, scheme: digest}
    aws: {type: apiKey, in: header, name: Authorization, x-amazon-apigateway-authtype: awsSigv4}
  schemas:
    Person:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        email: {type: string}
        avatar_url: {type: string}
        admin: {type: boolean}
    Ticket:
      type: object
      properties:
        id: {type: integer}
        url: {type: string}
        title: {type: string}
        state: {type: string, enum: [open, closed]}
        author: {$ref: "#/components/schemas/Person"}
        assignees: {type: array, items: {$ref: "#/components/schemas/Person"}}
        labels: {type: array, items: {type: object, properties: {name: {type: string}, color: {type: string}}}}
        comments: {type: integer}
        estimate: {type: number}
        created_at: {type: string, format: date-time}
        closed_at: {type: string, format: date-time, nullable: true}
        reaction: {type: string}
        body: {type: string}
