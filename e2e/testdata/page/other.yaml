stock:
  get: {operationId: listStock, summary: List the stock}
count:
  get: {operationId: countStock, summary: Count the stock}
