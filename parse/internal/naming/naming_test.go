package naming_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
)

func TestPrefix(t *testing.T) {
	for title, want := range map[string]string{
		"GitHub's official OpenAPI spec": "github", "Swagger Petstore - OpenAPI 3.0": "petstore", "The Café API": "cafe",
		"NetworkManagementClient": "network", "1Password Connect": "password", "API v2": "api", "获取": "api",
	} {
		if got := naming.Prefix(title); got != want {
			t.Errorf("%q gives %s, want %s", title, got, want)
		}
	}
}

func TestToolNames(t *testing.T) {
	for id, want := range map[string]string{
		"GitHubListOAuthIDs": "github_list_oauth_ids", "getIPv6Address": "github_get_ipv6_address", "github": "github_github",
		"listSelectedRepositoriesForAnOrganizationSecret":            "github_list_selected_repositories_for_org_secret",
		"actions/add-custom-labels-to-self-hosted-runner-for-an-org": "github_add_custom_labels_self_hosted_runner_org",
	} {
		if got := naming.Tools("github", []naming.Request{{ID: id, Method: "GET", Path: "/"}})[0].Text; got != want {
			t.Errorf("%s gives %s, want %s", id, got, want)
		}
	}
}

func TestNamesAreUniqueAndIgnoreOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	valid := regexp.MustCompile(`^t_[a-z0-9_]{1,46}$`)
	ids := []string{"", "get", "get_a", "getA", "a", "a_get", "获取", "get_a_1", "aVeryLongIdentifierThatGoesOnAndOnPastEveryLimitOfLength"}
	for range 200 {
		requests := make([]naming.Request, 12)
		for i := range requests {
			requests[i] = naming.Request{
				ID:     ids[r.IntN(len(ids))],
				Method: []string{"GET", "PUT"}[i%2],
				Path:   []string{"/a/", "/A-"}[i/2%2] + strconv.Itoa(i/4),
			}
		}
		given := map[string]naming.Request{}
		for i, name := range naming.Tools("t", requests) {
			given[name.Text] = requests[i]
		}
		r.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
		for i, name := range naming.Tools("t", requests) {
			if given[name.Text] != requests[i] || !valid.MatchString(name.Text) {
				t.Fatalf("%v is named %s, which went to %v before", requests[i], name.Text, given[name.Text])
			}
		}
	}
}
