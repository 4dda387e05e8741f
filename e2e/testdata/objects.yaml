openapi: 3.1.0
info: {title: Objects, version: "1", description: A few operations of an S3-compatible store.}
servers: [{url: "https://s3.eu-west-1.amazonaws.com"}]
security: [{signature: []}]
components:
  securitySchemes:
    signature: {type: apiKey, in: header, name: Authorization, x-amazon-apigateway-authtype: awsS3}
paths:
  /{Bucket}:
    parameters: [{name: Bucket, in: path, required: true, schema: {type: string}}]
    put: {operationId: createBucket}
    get:
      operationId: listObjects
      parameters: [{name: prefix, in: query, schema: {type: string}}]
  /{Bucket}/{Key}:
    parameters:
      - {name: Bucket, in: path, required: true, schema: {type: string}}
      - {name: Key, in: path, required: true, schema: {type: string}}
      - {name: X-Amz-Date, in: header, required: true, schema: {type: string}}
    get: {operationId: getObject}
    put:
      operationId: createObject
      requestBody: {required: true, content: {text/plain: {schema: {type: string}}}}
