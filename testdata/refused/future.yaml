openapi: 4.0.0
