openapi: 3.1.0
info: {title: T, version: "1"}
paths:
  /a: {get: {}}
---
  /b: {get: {}}
