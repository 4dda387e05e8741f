openapi: 3.0.0
paths:
  /a: {get: [}
