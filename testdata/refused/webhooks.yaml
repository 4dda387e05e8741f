openapi: 3.1.0
webhooks: {ping: {post: {}}}
