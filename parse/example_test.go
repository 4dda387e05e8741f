package parse_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse"
)

func ExampleParse() {
	const document = `
openapi: 3.1.0
info: {title: Pets}
paths:
  /pets/{id}:
    delete: {operationId: deletePet, summary: Delete a pet}`
	result, err := parse.Parse(context.Background(), parse.Options{Spec: "-", Stdin: strings.NewReader(document)})
	if err != nil {
		log.Fatal(err)
	}
	for _, op := range result.Catalog.Operations {
		fmt.Println(op.Name, "-", op.Description)
	}
	// Output: pets_delete_pet - Delete a pet. Irreversible.
}
