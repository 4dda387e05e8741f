package naming_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
)

// request reads "METHOD path id summary...".
func request(line string) naming.Request {
	fields := strings.Fields(line)
	return naming.Request{Method: fields[0], Path: fields[1], ID: fields[2], Summary: strings.Join(fields[3:], " ")}
}

func TestBetterNames(t *testing.T) {
	const long = "AdmissionregistrationV1MutatingWebhookConfiguration"
	for _, c := range []struct {
		name     string
		requests []string
		want     string
	}{
		{"FastAPI's suffix", []string{"GET /tasks/{task_id} read_task_tasks__task_id__get"}, "read_task"},
		{"FastAPI's root", []string{"GET / root__get"}, "root"},
		{"a handler that is the path", []string{"POST /auth/login login_auth_login_post"}, "login"},
		{"a handler that is only a verb", []string{"POST /api/users/ create_api_users__post"}, "create_users"},
		{"one handler's name twice", []string{"GET /v1/a read_all_v1_a_get", "GET /v2/a read_all_v2_a_get"}, "read_all_v1_a read_all_v2_a"},
		{
			"a handler whose path adds nothing",
			[]string{"POST /queues create_queue_queues_post", "POST /pools/{id}/queues create_queue_pools__id__queues_post"},
			"create_queue create_queue_pools",
		},
		{"a handler's name that is taken", []string{"GET /x get_pet_x_get", "GET /y getPet"}, "get_pet_x get_pet"},
		{"an id that only ends in its method", []string{"GET /pets pets_get"}, "pets_get"},
		{
			"the summary",
			[]string{"POST /a create" + long + "ForAllClusters create a MutatingWebhookConfiguration"},
			"create_mutating_webhook_configuration",
		},
		{
			"a summary that another has",
			[]string{"GET /a list" + long + "Status List things", "GET /b things List things"},
			"list_mutating_webhook_config_status things",
		},
		{
			"a summary that is another's name",
			[]string{"GET /a list" + long + "Status List things", "GET /b listThings"},
			"list_mutating_webhook_config_status list_things",
		},
		{
			"the word that tells from a neighbour",
			[]string{
				"DELETE /a deleteCollectionOfficialRegistrationMutatingWebhookHandlers",
				"DELETE /a/{b} deleteOfficialRegistrationMutatingWebhookHandlers",
			},
			"delete_collection_webhook_handlers delete_mutating_webhook_handlers",
		},
		{
			"a collection and its member",
			[]string{
				"GET /a GetCustomersCustomerCashBalanceTransactionsRecords",
				"GET /a/{b} GetCustomersCustomerCashBalanceTransactionsRecordsRecord",
			},
			"get_cash_balance_transactions_records get_customer_cash_balance_txns_record",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var requests []naming.Request
			for _, line := range c.requests {
				requests = append(requests, request(line))
			}
			var got []string
			for _, name := range naming.Tools("kubernetes", requests) {
				got = append(got, strings.TrimPrefix(name.Text, "kubernetes_"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAFormerNameCanBeChosen(t *testing.T) {
	for line, former := range map[string]string{
		"GET /tasks/{id} read_task_tasks__id__get":                         "github_read_task_tasks_id_get",
		"GET / actions/add-custom-labels-to-self-hosted-runner-for-an-org": "github_actions_add_custom_labels_self_org_c767",
	} {
		r := request(line)
		if got := naming.Tools("github", []naming.Request{r})[0].Former; got != former {
			t.Errorf("%s was %s, want %s", r.ID, got, former)
		}
		r.Chosen = former
		if got := naming.Tools("github", []naming.Request{r})[0]; got.Text != former || got.Former != "" {
			t.Errorf("choosing %s gives %+v", former, got)
		}
	}
}

func TestAHashIsTheLastResort(t *testing.T) {
	names := naming.Tools("t", []naming.Request{request("GET /a-b get"), request("GET /a_b get")})
	for _, name := range names {
		if !regexp.MustCompile(`^t_get_[0-9a-f]{4}$`).MatchString(name.Text) {
			t.Errorf("got %s, want a hash", name.Text)
		}
	}
}

func TestSuggest(t *testing.T) {
	got := naming.Suggest("t", []naming.Titled{
		{Name: "t_a", Title: "Find a pet"},
		{Name: "t_b", Title: "Feed a pet"},
		{Name: "t_c", Title: "Feed the pet"},
		{Name: "t_d", Title: "Sell pets"},
		{Name: "t_sell_pets"},
		{Name: "t_e", Title: "Watch individual changes to several kinds of extremely large objects"},
	})
	if want := []string{"find_pet", "b", "c", "d", "", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBetterPrefix(t *testing.T) {
	for _, c := range []struct{ title, url, file, want string }{
		{"Stripe API", "https://api.example.org", "", ""},
		{"Alertmanager API", "", "", ""},
		{"NetworkManagementClient", "", "", ""},
		{"API Reference", "https://us.sentry.io", "openapi.json", "sentry"},
		{"Complete InfluxDB Cloud API", "", "", "influxdb"},
		{"Authentication API", "", "", "authentication"},
		{"Consolidate Services", "http://localhost", "docs/argocd.swagger.json", "argocd"},
		{"FastAPI", "https://api.acme.co.uk/v1", "", "acme"},
		{"OpenAPI definition", "http://127.0.0.1:8080", "<stdin>", "your_product"},
		{"", "https://api.example.com", "openapi.yaml", "your_product"},
	} {
		if got := naming.BetterPrefix(naming.Identity{Title: c.title, URLs: []string{c.url}, File: c.file}); got != c.want {
			t.Errorf("%q gives %q, want %q", c.title, got, c.want)
		}
	}
}
