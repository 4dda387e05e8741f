//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

func (p product) testReplicas(t *testing.T) {
	server := p.build(t, notesDocument, "notes-mcp")
	t.Run("tokens", func(t *testing.T) { deploy(t, server).testTokens(t) })
	t.Run("read scope", func(t *testing.T) { deploy(t, server).testReadScope(t) })
	t.Run("confirmation", func(t *testing.T) { deploy(t, server).testConfirmation(t) })
	t.Run("a script's confirmation", func(t *testing.T) { deploy(t, server).testScriptConfirmation(t) })
	t.Run("SIGKILL during a script", func(t *testing.T) { testKillDuringScript(t, server) })
	t.Run("SIGTERM", func(t *testing.T) { deploy(t, server).testStopUnderLoad(t) })
}

func (d *deployment) testTokens(t *testing.T) {
	for _, test := range []struct {
		name   string
		tokens oauth2.TokenSource
		status int
		code   string
	}{
		{"missing", nil, http.StatusUnauthorized, ""},
		{"wrong audience", d.issuer.Token(t, "elsewhere"), http.StatusUnauthorized, "invalid_token"},
		{"expired", d.issuer.Token(t, "expired"), http.StatusUnauthorized, "invalid_token"},
		{"wrong scope", d.issuer.Token(t, "unscoped"), http.StatusForbidden, "insufficient_scope"},
	} {
		t.Run(test.name, func(t *testing.T) {
			status, challenge := d.post(t, test.tokens)
			if status != test.status || challenge["error"] != test.code {
				t.Errorf("status %d with the challenge %q, want %d with the error %q", status, challenge, test.status, test.code)
			}
			d.wantMetadata(t, challenge["resource_metadata"])
		})
	}

	// The same request, with a good token, shows that the token was all that the others lacked.
	if status, _ := d.post(t, d.issuer.Token(t, "writer")); status != http.StatusOK {
		t.Errorf("a good token got status %d", status)
	}
	d.api.wantRequests(t, "POST raw")
}

// post makes a write without a client, which would hide the status and the challenge.
func (d *deployment) post(t *testing.T, tokens oauth2.TokenSource) (status int, challenge map[string]string) {
	t.Helper()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"notes_create_note","arguments":{"title":"raw"}}}`
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, d.url, strings.NewReader(call))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	request.Header.Set("Mcp-Protocol-Version", earlierRevision)
	response, err := oauth2.NewClient(t.Context(), tokens).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := response.Body.Close(); err != nil {
		t.Fatal(err)
	}

	challenge = map[string]string{}
	for _, match := range regexp.MustCompile(`(\w+)="(.*?)"`).FindAllStringSubmatch(response.Header.Get("WWW-Authenticate"), -1) {
		challenge[match[1]] = match[2]
	}
	return response.StatusCode, challenge
}

// wantMetadata checks that a refused client can find out where to get a token, as RFC 9728 says.
func (d *deployment) wantMetadata(t *testing.T, url string) {
	t.Helper()
	var metadata struct {
		Resource string
		Issuers  []string `json:"authorization_servers"`
	}
	err := json.Unmarshal(download(t, url), &metadata)
	if err != nil || metadata.Resource != d.url || !slices.Equal(metadata.Issuers, []string{d.issuer.URL}) {
		t.Errorf("metadata = %+v, %v; want the resource %s and the issuer %s", metadata, err, d.url, d.issuer.URL)
	}
}

func (d *deployment) testReadScope(t *testing.T) {
	reader := d.connect(t, "reader")
	reads := []string{"notes_get_attachment", "notes_get_note", "notes_list_notes", "notes_more", "notes_run_read"}
	if got := client.Tools(t, reader); !slices.Equal(got, reads) {
		t.Errorf("a reader sees %q, want %q", got, reads)
	}
	wantTools(t, d.connect(t, "writer"), countOperations(t, read(t, notesDocument)))

	client.Call[struct{}](t, reader, "notes_get_note", client.Object{"id": 1})
	if err := createNote(t.Context(), reader, "forbidden"); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("a reader's write ended with %v, want a 403", err)
	}
	d.api.wantRequests(t, "GET")
}

func (d *deployment) testConfirmation(t *testing.T) {
	client.Call[struct{}](t, d.connect(t, "writer"), "notes_delete_note", client.Object{"id": 1})

	got := []string{strings.Join(d.outcomes(t, 0), " "), strings.Join(d.outcomes(t, 1), " ")}
	if slices.Sort(got); !slices.Equal(got, []string{"asked", "ok"}) {
		t.Errorf("the replicas logged %q, want one to ask and the other to finish", got)
	}
	d.api.wantRequests(t, "DELETE")
}

func (d *deployment) testStopUnderLoad(t *testing.T) {
	const writers, callsPerPhase = 8, 200
	var calls atomic.Int64
	var load sync.WaitGroup
	loading, stopLoad := context.WithCancel(t.Context())
	stalling, release := context.WithCancel(t.Context())
	finish := func() {
		release()
		stopLoad()
		load.Wait()
	}
	defer finish()
	for range writers {
		c := d.connect(t, "writer")
		load.Go(func() {
			for loading.Err() == nil {
				if err := createNote(t.Context(), c, strconv.FormatInt(calls.Add(1), 10)); err != nil {
					t.Errorf("a call failed: %v", err)
					return
				}
			}
		})
	}
	awaitMoreCalls := func() {
		enough := calls.Load() + callsPerPhase
		process.Await(t, "more calls", func() bool { return calls.Load() >= enough || t.Failed() })
	}

	// One write stays in flight for as long as the replica listens, so that there is surely one to drain.
	awaitMoreCalls()
	d.api.stall.Store(new(stalling.Done()))
	process.Await(t, "a write to stall", func() bool { return d.api.stall.Load() == nil })
	d.replicas[0].Terminate(t)
	release()
	if code := d.replicas[0].Wait(t); code != 0 {
		t.Errorf("the replica exited with %d", code)
	}
	awaitMoreCalls()
	finish()

	writes := d.api.takeRequests()
	slices.Sort(writes)
	arrived := len(writes)
	distinct := len(slices.Compact(writes))
	if arrived != int(calls.Load()) || distinct != arrived {
		t.Errorf("%d calls reached the API as %d writes, %d of them distinct", calls.Load(), arrived, distinct)
	}
}

func createNote(ctx context.Context, c client.Client, title string) error {
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "notes_create_note", Arguments: client.Object{"title": title}})
	if err == nil && result.IsError {
		return errors.New(client.Text(result))
	}
	return err
}
