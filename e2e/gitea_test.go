//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

const (
	giteaUser     = "ada"
	giteaPassword = "only-on-loopback"
)

func (p product) testGitea(t *testing.T) {
	url, token := startGitea(t)
	document := url + "/swagger.v1.json"
	server := p.build(t, document, "gitea-mcp").With("--mode", "direct", "--base-url", url)
	server.Env = []string{"GITEA_MCP_TOKEN=" + token}

	t.Run("vet", func(t *testing.T) {
		process.New(t, "go", "vet", "-C", filepath.Dir(server.Path), asBuildCompiles, "./...").Run(t)
	})

	// These are the two ways in which a person can be asked.
	operations := countOperations(t, download(t, document))
	t.Run("sdk/stdio", func(t *testing.T) { useGitea(t, client.V1.Connect(t, overStdio(server)), operations) })
	t.Run("client/http", func(t *testing.T) { useGitea(t, client.V2.Connect(t, overHTTP(t, server)), operations) })
	t.Run("login", func(t *testing.T) { p.testGiteaLogin(t, server.Path, url, token) })
}

func startGitea(t *testing.T) (url, token string) {
	address := process.FreeAddress(t)
	config := configure(t, "gitea.ini", "{{port}}", process.Port(address))
	home := filepath.Dir(config)
	gitea := process.New(t, "gitea", "--config", config, "--work-path", home)
	gitea.Env = []string{"HOME=" + home}

	gitea.With("migrate").Run(t)
	users := gitea.With("admin", "user")
	users.With("create", "--username", giteaUser, "--email", giteaUser+"@example.com", "--password", giteaPassword,
		"--must-change-password=false").Run(t)
	output, _ := users.With("generate-access-token", "--username", giteaUser, "--scopes", "all", "--raw").Run(t)
	words := strings.Fields(output) // a warning may come first
	return gitea.With("web").Serve(t, address).URL(), words[len(words)-1]
}

func useGitea(t *testing.T, c *client.TypeScript, operations int) {
	wantTools(t, c, operations)
	r := createRepository(t, c)
	r.commitFile(t)
	r.pageThroughIssues(t)
	r.pageThroughLabels(t)
	r.attachFile(t)
	r.declineThenDelete(t)
}

type repository struct {
	c    *client.TypeScript
	name string
}

// createRepository makes it private, so that no later call succeeds without the token.
func createRepository(t *testing.T, c *client.TypeScript) repository {
	r := repository{c, "repo-" + rand.Text()}
	client.Call[struct{}](t, c, "gitea_create_current_user_repo", client.Object{"name": r.name, "private": true, "auto_init": true})
	return r
}

// with returns the arguments that name the repository, and others.
func (r repository) with(others client.Object) client.Object {
	arguments := client.Object{"owner": giteaUser, "repo": r.name}
	maps.Copy(arguments, others)
	return arguments
}

func (r repository) commitFile(t *testing.T) {
	type file struct {
		Path    string
		Content []byte
	}
	want := file{"docs/guide/first steps.md", []byte("# First steps\n")}
	client.Call[struct{}](t, r.c, "gitea_repo_create_file",
		r.with(client.Object{"filepath": want.Path, "content": want.Content, "message": "Add a guide"}))

	got := client.Call[file](t, r.c, "gitea_repo_get_contents", r.with(client.Object{"filepath": want.Path})).Data
	if got.Path != want.Path || !slices.Equal(got.Content, want.Content) {
		t.Errorf("read back %q, want %q", got, want)
	}
}

func (r repository) pageThroughIssues(t *testing.T) {
	titles := []string{"a", "b", "c", "d", "e"}
	for _, title := range titles {
		client.Call[struct{}](t, r.c, "gitea_issue_create_issue", r.with(client.Object{"title": title}))
	}
	got := r.readThreePages(t, "gitea_issue_list_issues", client.Object{"limit": 2}, "title")
	if slices.Sort(got); !slices.Equal(got, titles) {
		t.Errorf("following next gave %q, want %q", got, titles)
	}
}

// pageThroughLabels reads a list for which Gitea sends X-Total-Count, and no Link.
func (r repository) pageThroughLabels(t *testing.T) {
	names := []string{"a", "b", "c", "d", "e"}
	for _, name := range names {
		client.Call[struct{}](t, r.c, "gitea_issue_create_label", r.with(client.Object{"name": name, "color": "#aabbcc"}))
	}
	got := r.readThreePages(t, "gitea_issue_list_labels", client.Object{"page": 1, "limit": 2}, "name")
	if !slices.Equal(got, names) {
		t.Errorf("following next gave %q, want %q", got, names)
	}
}

// readThreePages follows next through a list that must have three pages, and returns one field of each item.
func (r repository) readThreePages(t *testing.T, tool string, arguments client.Object, field string) (values []string) {
	t.Helper()
	const wantPages = 3
	pages := 0
	for next := r.with(arguments); next != nil && pages <= wantPages; pages++ {
		page := client.Call[[]client.Object](t, r.c, tool, next)
		for _, item := range page.Data {
			values = append(values, fmt.Sprint(item[field]))
		}
		next = page.Next
	}
	if pages != wantPages {
		t.Errorf("%s took %d pages, want %d", tool, pages, wantPages)
	}
	return values
}

func (r repository) attachFile(t *testing.T) {
	type attachment struct {
		Name string
		Size int
	}
	const text = "It fails on Tuesdays.\n"
	want := []attachment{{"report.txt", len(text)}}
	file := client.Object{"filename": want[0].Name, "content_type": "text/plain", "text": text}
	client.Call[struct{}](t, r.c, "gitea_issue_create_issue_attachment", r.with(client.Object{"index": 1, "attachment": file}))

	got := client.Call[[]attachment](t, r.c, "gitea_issue_list_issue_attachments", r.with(client.Object{"index": 1})).Data
	if !slices.Equal(got, want) {
		t.Errorf("attachments = %v, want %v", got, want)
	}
}

func (r repository) declineThenDelete(t *testing.T) {
	wantAsked := func() {
		t.Helper()
		if asked := r.c.Questions; len(asked) != 1 || !strings.Contains(asked[0], r.name) {
			t.Errorf("the person was asked %q, want one question that names %s", asked, r.name)
		}
	}

	r.c.Answer = "decline"
	client.WantError(t, r.c, "gitea_repo_delete", r.with(nil), "declined")
	wantAsked()
	if got := client.Call[struct{ Name string }](t, r.c, "gitea_repo_get", r.with(nil)).Data.Name; got != r.name {
		t.Errorf("after declining, the repository is %q, want %q", got, r.name)
	}

	r.c.Answer = "accept"
	client.Call[struct{}](t, r.c, "gitea_repo_delete", r.with(nil))
	wantAsked()
	client.WantError(t, r.c, "gitea_repo_get", r.with(nil), "404")
}
