openapi: 3.1.0
info:
  title: Notes API
  version: 1.0.0
  description: Keeps short notes, each with tags and attached files.
servers:
  - url: http://127.0.0.1:8080/api
security:
  - token: []
x-mcp:
  instructions: Search by tag before you create a note, as one may exist.
  prompts:
    - name: digest
      description: Summarize the notes that have a tag.
      arguments: [{name: tag, required: true}]
      text: Use {{listNotes}} to read every note tagged {{tag}}, and summarize them.
tags:
  - {name: Notes, description: Notes and their text.}
  - {name: Attachments, description: Files that are attached to notes.}
paths:
  /notes:
    get:
      operationId: listNotes
      summary: List notes
      description: Returns the notes, **oldest first**. See [paging](https://example.com/paging).
      tags: [Notes]
      parameters:
        - {name: tag, in: query, description: Only notes with this tag., schema: {type: string}}
        - {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: per_page, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
      responses:
        "200":
          description: A page of notes. A Link header points to the next.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Note"}}
    post:
      operationId: createNote
      summary: Create a note
      tags: [Notes]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/Note"}, {required: [title]}]
      responses:
        "201": {$ref: "#/components/responses/Note"}
  /notes/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getNote
      summary: Get a note
      tags: [Notes]
      x-mcp: {resource: true}
      responses:
        "200": {$ref: "#/components/responses/Note"}
    patch:
      operationId: updateNote
      summary: Update a note
      description: Changes only the fields that are given.
      tags: [Notes]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "200": {$ref: "#/components/responses/Note"}
    delete:
      operationId: deleteNote
      summary: Delete a note and its attachments
      tags: [Notes]
      responses:
        "204": {description: The note is gone.}
  /notes/{id}/attachments:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: addAttachment
      summary: Add a file to a note
      tags: [Attachments]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "201": {$ref: "#/components/responses/Note"}
  /notes/{id}/attachments/{filename}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: filename, in: path, required: true, schema: {type: string}}
    get:
      operationId: getAttachment
      summary: Download an attached file
      tags: [Attachments]
      responses:
        "200":
          description: The file.
          content:
            application/octet-stream: {}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, description: The note's id., schema: {type: integer}}
  responses:
    Note:
      description: The note.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Note"}
  schemas:
    Note:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string, minLength: 1}
        text: {type: string}
        tags: {type: array, items: {type: string}}
        attachments: {type: array, readOnly: true, items: {type: string}}
