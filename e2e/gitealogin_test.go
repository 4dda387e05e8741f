//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"html"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// testGiteaLogin logs in for a generated server and one from serve, both of which are already running.
// Gitea's document has no OAuth scheme, so variables name the provider.
func (p product) testGiteaLogin(t *testing.T, generatedPath, gitea, token string) {
	const whoAmI = "gitea_user_get_current"
	home := t.TempDir()
	homeOnly := []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home}
	flags := []string{"--base-url", gitea, "--mode", "direct", "--toolsets", "user"}
	generated := process.Command{Path: generatedPath, Args: flags, Env: homeOnly}
	served := p.With("serve", gitea+"/swagger.v1.json").With(flags...)
	served.Env = append(homeOnly,
		"GITEA_MCP_LOGIN_CLIENT_ID="+registerApplication(t, gitea, token),
		"GITEA_MCP_LOGIN_METADATA_URL=/.well-known/openid-configuration",
	)
	clients := []*mcp.ClientSession{client.Go(t, overStdio(served)), client.Go(t, overStdio(generated))}

	// The person runs just what the model is told, in a terminal with none of the server's variables.
	refused, err := clients[0].CallTool(t.Context(), &mcp.CallToolParams{Name: whoAmI})
	if err != nil {
		t.Fatal(err)
	}
	told := regexp.MustCompile("`(.*)`").FindStringSubmatch(client.Text(refused))
	if told == nil {
		t.Fatalf("the model was told no command: %s", client.Text(refused))
	}
	login := process.New(t, "sh", "-c", "exec "+told[1])
	login.Env = homeOnly
	person := newGiteaBrowser(t, gitea)

	if output, err := person.follow(t, login, "false"); err == nil || !strings.Contains(output, "denied") || storedLogin(t, home) != nil {
		t.Fatalf("a denied login gave %v, and stored %v: %s", err, storedLogin(t, home), output)
	}
	if output, err := person.follow(t, login, "true"); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	// Gitea takes each refresh token once, so a process that did not see the other's refresh would fail.
	refreshTokens := map[string]bool{}
	process.Await(t, "two refreshes", func() bool {
		var calls sync.WaitGroup
		for _, c := range clients {
			calls.Go(func() {
				result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: whoAmI})
				if err != nil {
					t.Error(err)
				} else if text := client.Text(result); !strings.Contains(text, `"login":"`+giteaUser+`"`) {
					t.Errorf("got %s, want the user %s", text, giteaUser)
				}
			})
		}
		calls.Wait()
		refreshTokens[storedLogin(t, home).RefreshToken] = true
		return len(refreshTokens) > 2 || t.Failed()
	})

	generated.With("logout").Run(t)
	for _, c := range clients {
		client.WantError(t, c, whoAmI, nil, "401", "Nobody is logged in", " login ", "--client-id")
	}
	if storedLogin(t, home) != nil {
		t.Error("the login is still stored")
	}
}

type loginFile struct {
	RefreshToken string `json:"refresh_token"`
}

// storedLogin returns nil if there is none under home.
func storedLogin(t *testing.T, home string) (login *loginFile) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(home, "openapi2mcp", "*.json")) // the pattern is sound
	if len(files) == 0 {
		return nil
	}
	if err := json.Unmarshal(read(t, files[0]), &login); err != nil {
		t.Fatal(err)
	}
	return login
}

// registerApplication returns the id of a new public client.
func registerApplication(t *testing.T, gitea, token string) string {
	const application = `{"name": "mcp", "confidential_client": false, "redirect_uris": ["http://127.0.0.1/callback"]}`
	request, err := http.NewRequestWithContext(
		t.Context(), http.MethodPost, gitea+"/api/v1/user/applications/oauth2", strings.NewReader(application))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "token "+token)
	request.Header.Set("Content-Type", "application/json")
	var registered struct {
		ID string `json:"client_id"`
	}
	answer := fetch(t, http.DefaultClient, request)
	if err := json.Unmarshal(answer, &registered); err != nil {
		t.Fatalf("%v: %s", err, answer)
	}
	return registered.ID
}

// giteaBrowser is a browser in which the person has signed in to Gitea.
type giteaBrowser struct {
	client *http.Client
	gitea  string
}

func newGiteaBrowser(t *testing.T, gitea string) giteaBrowser {
	jar, err := cookiejar.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	b := giteaBrowser{client: &http.Client{Jar: jar}, gitea: gitea}
	b.submit(t, gitea+"/user/login", "/user/login", url.Values{"user_name": {giteaUser}, "password": {giteaPassword}})
	return b
}

// submit opens a page, and posts its hidden fields with the typed ones to action.
func (b giteaBrowser) submit(t *testing.T, address, action string, typed url.Values) {
	t.Helper()
	open, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	hidden := regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)
	for _, field := range hidden.FindAllStringSubmatch(string(fetch(t, b.client, open)), -1) {
		typed.Set(field[1], html.UnescapeString(field[2]))
	}
	post, err := http.NewRequestWithContext(t.Context(), http.MethodPost, b.gitea+action, strings.NewReader(typed.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	post.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	fetch(t, b.client, post)
}

// follow runs a login command to its end, opens the address that it prints, and answers Gitea's question.
func (b giteaBrowser) follow(t *testing.T, login process.Command, granted string) (output string, err error) {
	cmd := login.Cmd(t.Context())
	printed, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		output += lines.Text() + "\n"
		if address := strings.TrimSpace(lines.Text()); strings.HasPrefix(address, b.gitea) {
			b.submit(t, address, "/login/oauth/grant", url.Values{"granted": {granted}})
		}
	}
	return output, cmd.Wait()
}
