//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

func (p product) testAlertmanager(t *testing.T) {
	address := process.FreeAddress(t)
	api := process.New(t, "prometheus-alertmanager",
		"--config.file=testdata/alertmanager.yml", "--storage.path="+t.TempDir(),
		"--web.listen-address="+address, "--cluster.listen-address=",
	).Serve(t, address)
	server := p.build(t, corpus+"alertmanager.yaml", "alertmanager-mcp", "--without", "scripts").With("--base-url", api.URL())

	t.Run("no scripts", func(t *testing.T) { wantNoScripts(t, server, client.Go(t, overStdio(server))) })
	eachTransport(t, "sdk", server, func(t *testing.T, endpoint client.Endpoint) {
		c := client.V1.Connect(t, endpoint)
		c.Answer = "accept"
		listAlertmanager(t, c)
		manageSilence(t, c)
		sendBadSilences(t, c)
	})
	eachTransport(t, "client", server, func(t *testing.T, endpoint client.Endpoint) {
		c := client.V2.Connect(t, endpoint)
		if revision, err := c.Revision(t.Context()); revision != currentRevision {
			t.Errorf("revision = %q, %v; want %s", revision, err, currentRevision)
		}
		listAlertmanager(t, c)
		readStatus(t, c)
	})
	eachTransport(t, "go", server, func(t *testing.T, endpoint client.Endpoint) {
		readStatus(t, client.Go(t, endpoint))
	})
}

func listAlertmanager(t *testing.T, c client.Client) {
	want := []string{
		"alertmanager_delete_silence", "alertmanager_get_alert_groups", "alertmanager_get_alerts",
		"alertmanager_get_receivers", "alertmanager_get_silence", "alertmanager_get_silences",
		"alertmanager_get_status", "alertmanager_more", "alertmanager_post_alerts", "alertmanager_post_silences",
	}
	if got := client.Tools(t, c); !slices.Equal(got, want) {
		t.Fatalf("tools = %q, want %q", got, want)
	}
}

func readStatus(t *testing.T, c client.Client) {
	type status struct{ Cluster struct{ Status string } }
	if got := client.Call[status](t, c, "alertmanager_get_status", client.Object{}).Data.Cluster.Status; got != "disabled" {
		t.Errorf("the cluster is %q, want disabled", got)
	}
}

func manageSilence(t *testing.T, c client.Client) {
	created := client.Call[struct{ SilenceID string }](t, c, "alertmanager_post_silences", newSilence(t, time.Hour))
	id := client.Object{"silenceID": created.Data.SilenceID}
	wantState := func(state string) {
		t.Helper()
		type silence struct {
			Comment string
			Status  struct{ State string }
		}
		if got := client.Call[silence](t, c, "alertmanager_get_silence", id).Data; got.Comment != t.Name() || got.Status.State != state {
			t.Errorf("silence = %+v, want the comment %q and the state %s", got, t.Name(), state)
		}
	}

	wantState("active")
	if got := client.Call[struct{}](t, c, "alertmanager_delete_silence", id).Status; got != http.StatusOK {
		t.Errorf("deleting gave status %d, want 200", got)
	}
	wantState("expired") // Alertmanager keeps a deleted silence
}

func sendBadSilences(t *testing.T, c client.Client) {
	// The document forbids the first. Only the API can refuse the second.
	anonymous := newSilence(t, time.Hour)
	delete(anonymous, "createdBy")
	client.WantError(t, c, "alertmanager_post_silences", anonymous, "createdBy", "required")
	client.WantError(t, c, "alertmanager_post_silences", newSilence(t, -time.Hour), "400", "start time must be before end time")
}

func newSilence(t *testing.T, length time.Duration) client.Object {
	start := time.Now().Add(-time.Minute)
	return client.Object{
		"matchers": []client.Object{{"name": "job", "value": "backup", "isRegex": false}},
		"startsAt": start, "endsAt": start.Add(length), "createdBy": "e2e", "comment": t.Name(),
	}
}
