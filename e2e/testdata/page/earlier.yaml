overlay: 1.0.0
info: {title: Earlier settings, version: "1"}
actions:
  - target: $.paths['/orders'].get
    update: {x-mcp: {name: find_orders, arguments: {q: {name: email}, "no": {default: x}}}}
  - target: $
    update:
      x-mcp:
        tools:
          - {name: total_stock, description: Add up the stock., effect: read, script: 'return await call("count_stock")'}
