package effect_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/effect"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct{ route, id, summary, want string }{
		{"GET /transfers/{id}", "transfers_retrieve", "Transfer details", "read"},
		{"GET /pulls/{n}/merge", "pulls/check-if-merged", "Check if a pull request has been merged", "read"},
		{"GET /merge_requests", "", "", "read"},
		{"GET /runs/{id}", "", "Run status", "read"},
		{"GET /deploy_keys", "getDeployKeys", "", "read"},
		{"GET /apps/{id}/triggers", "listAllTriggers", "Triggers in an app", "read"},
		{"GET /writeOffs", "WriteOff_Get", "Get a write-off", "read"},
		{"GET /items/{id}/delete", "get_items_by_id_delete", "", "irreversible"},
		{"GET /", "GET_DeleteQueue", "", "irreversible"},
		{"GET /x", "deleteUserUsingGET", "", "irreversible"},
		{"GET /x", "", "This endpoint permanently removes a user", "irreversible"},
		{"HEAD /clean", "clean", "Clean up the uploaded files", "irreversible"},
		{"GET /sandboxes/{name}/fork", "forkSandbox", "forkSandbox", "write"},
		{"GET /session", "getOrCreateSession", "", "write"},
		{"GET /jobs/{id}/start", "", "Starts the job", "write"},
		{"GET /logout", "", "", "write"},
		{"POST /search", "searchCards", "Search cards", "write, looks like a read"},
		{"POST /payments/search", "searchPayments", "", "write, looks like a read"},
		{"POST /merge_requests", "createMergeRequest", "Create a merge request", "write, additive"},
		{"POST /runners/remove-token", "create-remove-token", "Create a remove token", "write, additive"},
		{"POST /v1/payment_methods", "PostPaymentMethods", "Creates a PaymentMethod", "write, additive"},
		{"PUT /secrets/{name}", "createSecret", "", "write"},
		{"POST /files", "createFile", "Create or update a file", "write"},
		{"PUT /pulls/{n}/merge", "pulls/merge", "Merge a pull request", "irreversible"},
		{"POST /merge-upstream", "repos/merge-upstream", "Sync a fork", "irreversible"},
		{"POST /v1/charges/{id}/capture", "", "", "irreversible"},
		{"POST /values:batchDelete", "", "", "irreversible"},
		{"POST /jobs/{id}", "", "Cancel and delete a job", "irreversible"},
		{"POST /Messages.json", "CreateMessage", "Send a message", "irreversible"},
	} {
		method, route, _ := strings.Cut(c.route, " ")
		verdict := effect.Judge(effect.Evidence{Method: method, Route: route, ID: c.id, Summary: c.summary})
		got := string(verdict.Effect)
		if verdict.Additive {
			got += ", additive"
		}
		if verdict.LooksLikeRead {
			got += ", looks like a read"
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
