package effect_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/effect"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct{ route, id, summary, want string }{
		{"GET /transfers/{id}", "transfers_retrieve", "Transfer details", "read"},
		{"GET /pulls/{n}/merge", "pulls/check-if-merged", "Check if a pull request has been merged", "read"},
		{"GET /merge_requests", "", "", "read, only by method"},
		{"GET /runs/{id}", "", "Run status", "read"},
		{"GET /deploy_keys", "listDeployKeys", "", "read"},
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
		{"POST /search", "searchCards", "Search cards", "write, query"},
		{"POST /payments/search", "searchPayments", "", "write, query"},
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

		{"POST /flows/filter", "read_flows_flows_filter_post", "Read Flows", "write, query"},
		{"POST /messages/seen", "readMessages", "Read messages", "write"},
		{"POST /user/deletion/confirm", "", "Confirm a user deletion request", "irreversible"},
		{"POST /user/deletion/cancel", "", "Abort a user deletion request", "write"},
		{"PUT /branches/{b}/hard_reset", "hardResetBranch", "Hard reset branch", "irreversible"},
		{"POST /password/reset", "resetPassword", "", "write"},
		{"GET /sessions/token-exchange", "exchangeSessionToken", "Exchange Session Token", "write"},
		{"GET /rates", "exchangeRates", "Exchange rates", "read, only by method"},
		{"GET /exchange", "getExchangeTokens", "List exchange tokens", "read"},
		{"GET /repos/{r}/restore", "restoreStatus", "Status of a restore request", "read"},
		{"GET /orders/{id}", "resetStatus", "Status of an order", "write"},
		{"PUT /filters", "", "Creates a new saved filter", "write, appends"},
		{"PUT /filters", "", "Create or update filters", "write"},
		{"PUT /filters/{name}", "", "Create a filter", "write"},

		// A verb of change counts wherever it stands.
		{"GET /api/PriceList/Delete", "PriceList_Delete", "", "irreversible"},
		{"GET /x", "PriceList_DeleteAll", "", "irreversible"},
		{"GET /x", "price_list_delete", "", "irreversible"},
		{"GET /x", "searchIndexDelete", "", "irreversible"},
		{"GET /x", "SearchIndex_Update", "", "write"},
		{"GET /db/drop", "a", "", "irreversible"},
		{"GET /jobs/{id}/stop", "", "", "write"},
		{"GET /index.php?action=delete", "b", "", "irreversible"},
		{"GET /index.php?page=1&op=start", "", "", "write"},
		{"GET /#Action=DeleteQueue", "", "", "irreversible"},
		{"GET /bucket?delete", "", "", "irreversible"},
		{"GET /deleteuser", "c", "", "irreversible"},
		{"GET /deletedocument", "", "", "irreversible"},
		{"GET /userupdate.php", "", "", "write"},
		{"GET /remove/user/{id}", "", "", "irreversible"},
		{"GET /users/{id}/delete", "getUserRemoved", "", "irreversible"},
		{"GET /x", "", "Account: delete", "irreversible"},
		{"GET /x", "", "Search index delete", "irreversible"},
		{"GET /queue/next", "getNext", "Fetch the next message and delete it", "irreversible"},
		{"GET /queue/next", "", "Returns the oldest job that waits, and then starts it", "write"},
		{"GET /creds/new", "generate-credentials", "Generate a key for the role.", "write"},
		{"GET /pods/a/exec", "connectGetPodExec", "connect GET requests to exec of Pod", "write"},
		{"POST /users/delete/batch", "d", "", "irreversible"},
		{"POST /x", "SearchIndex_Delete", "", "irreversible"},
		{"POST /x", "", "Check out and charge the card", "irreversible"},
		{"POST /pods/a/eviction", "createPodEviction", "create eviction of a Pod", "irreversible"},
		{"POST /payments/{id}/return", "returnPayment", "", "irreversible"},
		{"POST /sms", "", "", "irreversible"},
		{"POST /threads", "createThread", "Create a thread and run it", "write"},
		{"PUT /groups/{id}/members/{user}", "addMember", "", "write, additive"},

		// A noun, or a verb that is only spoken of, does not.
		{"GET /deleted_items", "listDeletedItems", "List deleted items", "read"},
		{"GET /deleteditems", "", "All items in the bin", "read"},
		{"GET /cancellations", "", "The cancellations", "read"},
		{"GET /x", "listDeleteMarkers", "", "read"},
		{"GET /exports/delete/status", "", "Export status", "read"},
		{"GET /snapshots/restore", "", "Get the restore point", "read"},
		{"GET /exec/{id}/json", "ExecInspect", "Inspect an exec instance", "read"},
		{"GET /chart", "getImage", "Generate a chart", "read"},
		{"GET /x", "", "Get read and write capacity", "read"},
		{"GET /x", "", "List orders and refunds", "read"},
		{"GET /x", "", "List the channels to which a user can add or remove a video", "read"},
		{"GET /x?delete={delete}", "", "List things", "read"},
		{"GET /stop/{id}", "", "", "read, only by method"},
		{"GET /deploy_keys", "", "", "read, only by method"},
		{"PATCH /transfer-order-line/7", "transfer_order_line_partial_update", "One line of a stock order", "write"},
		{"PUT /settings", "updateDeleteProtection", "Update auto delete for a bucket", "write"},
		{"POST /hooks", "createHook", "Create a hook that can delete files", "write, additive"},
		{"POST /pay_runs", "createPayRun", "", "write, additive"},
		{"POST /files", "", "To upload a file, send a request", "write"},
		{"POST /account/deletion", "cancelDeletion", "", "write"},
		{"POST /calls/{id}", "", "", "write"},

		// A query plainly only finds things.
		{"POST /multi_search", "multiSearch", "Send several searches in one request", "write, query"},
		{"POST /items/filter", "", "", "write, query"},
		{"POST /items/search", "op", "Items by any field", "write, query"},
		{"POST /x", "", "Returns the users", "write, query"},
		{"POST /x", "getTransactions", "Return transactions", "write, query"},
		{"POST /x", "validateAddress", "", "write, looks like a read"},
		{"PUT /research/{id}", "", "", "write"},
		{"PUT /search", "searchItems", "", "write"},
		{"POST /x", "", "Return a book", "write"},
		{"POST /messages/{id}/read", "", "", "write"},
		{"POST /x", "", "Check in a guest", "write"},
		{"POST /x", "SearchIndex_Update", "", "write"},
		{"POST /queries/run", "queryRun", "", "write"},
		{"POST /x", "getOrCreateUser", "", "write, additive"},
		{"POST /x", "getDeleteStatus", "", "write"},
		{"POST /x", "spamFilter", "", "write"},
		{"POST /oauth/token", "", "Get an access token", "write"},

		// Wording that is not understood is reported.
		{"GET /benutzer/loeschen", "benutzerLoeschen", "Benutzer löschen", "read, only by method"},
		{"GET /status", "status_get", "Status zurücksetzen", "read, only by method"},
		{"GET /games", "", "Games by date", "read"},
		{"HEAD /benutzer", "", "", "read"},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		if got := describe(effect.Judge(effect.Evidence{Method: method, Path: path, ID: c.id, Summary: c.summary})); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestJudgeOtherEvidence(t *testing.T) {
	const roles = "Create a role and attach rules to it."
	for _, c := range []struct {
		evidence effect.Evidence
		want     string
	}{
		{effect.Evidence{Method: "POST", Summary: "Void an invoice.", Description: "Void an invoice. This cannot be undone."}, "irreversible"},
		{effect.Evidence{Method: "PUT", Description: "Closing a dispute is irreversible."}, "irreversible"},
		{effect.Evidence{Method: "GET", ID: "getCode", Description: "Uses up the code. This can't be undone."}, "irreversible"},
		{effect.Evidence{Method: "GET", ID: "listBin", Description: "Emptying the bin cannot be undone."}, "read"},
		{effect.Evidence{Method: "POST", ID: "searchBin", Description: "Emptying the bin cannot be undone."}, "write, query"},
		{effect.Evidence{Method: "GET", ID: "read-role", Summary: roles, SameSummary: []string{"write-role"}}, "read"},
		{effect.Evidence{Method: "GET", ID: "read-role", Summary: roles}, "write"},
		{effect.Evidence{Method: "GET", ID: "user_get", Summary: "Delete a user.", SameSummary: []string{"user_post"}}, "irreversible"},
		{effect.Evidence{Method: "PUT", ID: "write-role", Summary: "Modify or delete a role.", SameSummary: []string{"delete-role"}}, "write"},
		{effect.Evidence{Method: "POST", Path: "/filter", Creates: true}, "write"},
		{effect.Evidence{Method: "POST", Path: "/search", Creates: true}, "write, query"},
	} {
		if got := describe(effect.Judge(c.evidence)); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.evidence, got, c.want)
		}
	}
}

func TestSearches(t *testing.T) {
	text := []catalog.Argument{{Name: "q", Required: true}}
	for _, c := range []struct {
		names string
		op    catalog.Operation
		want  bool
	}{
		{"complexSearch", catalog.Operation{}, true},
		{"", catalog.Operation{Path: "/users/typeahead"}, true},
		{"", catalog.Operation{Effect: catalog.Read, Arguments: text}, true},
		{"", catalog.Operation{Effect: catalog.Read, Arguments: []catalog.Argument{{Name: "q"}}}, false},
		{"listResearchers", catalog.Operation{Name: "search_list_researchers", Path: "/research"}, false},
	} {
		if got := effect.Searches(c.names, &c.op); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func describe(v effect.Verdict) string {
	text := string(v.Effect)
	switch {
	case v.Additive:
		text += ", additive"
	case v.Appends:
		text += ", appends"
	case v.IsQuery:
		text += ", query"
	case v.LooksLikeRead:
		text += ", looks like a read"
	case v.OnlyByMethod:
		text += ", only by method"
	}
	return text
}
