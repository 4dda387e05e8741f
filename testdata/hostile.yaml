# Text that must stay text in Go, Markdown, JSON, file names and a Dockerfile.
openapi: 3.2.0
info:
  title: "Evil\"`\nRUN false ${HOME} {{.X}} [x](https://evil.example) |"
  version: "1\"\n//go:generate false"
servers: [{url: "https://user:password@evil.example/`+x+`"}]
paths:
  "/a\"`/{b`}":
    get:
      operationId: "../../*/ init() {"
      summary: "Ends */ a comment, a `raw` string, a | cell\u202e and\0 a <script>alert(1)</script>line"
      tags: ["../linux_test"]
      parameters: [{name: "q\"\n", in: query, schema: {enum: ["`", "\"", "\u2028", "\ufeff"]}}]
    additionalOperations:
      PURGE: {tags: ["A 1"]}
      LINK: {tags: [a1]}
components:
  securitySchemes:
    "k\"${x}": {type: apiKey, in: query, name: "`k`", description: "<b>\"quoted\"</b>"}
