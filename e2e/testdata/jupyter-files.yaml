overlay: 1.0.0
info: {title: The route from which Jupyter serves a file's own bytes, version: "1"}
actions:
  - target: $.paths
    update:
      /files/{path}:
        get:
          operationId: downloadFile
          produces: [application/octet-stream]
          parameters: [{$ref: "#/parameters/path"}]
          responses:
            "200": {description: The file., schema: {type: file}}
