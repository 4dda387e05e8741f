//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/host"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// galleryServerVariable tells TestHostsInNamespace where the server is.
const galleryServerVariable = "E2E_GALLERY_SERVER"

// testHosts builds a server, and has the hosts use it where there is no network but loopback.
func (p product) testHosts(t *testing.T) {
	inside := host.Isolated(t, "TestHostsInNamespace")
	inside.Env = []string{galleryServerVariable + "=" + p.build(t, writeGalleryDocument(t), "gallery-mcp").Path}
	output, _ := inside.Run(t)
	if !strings.Contains(output, "--- PASS: TestHostsInNamespace ") {
		t.Error("the tests did not run")
	}
	t.Log(output)
}

// TestHostsInNamespace is the part of Test/Hosts that runs in a second process.
func TestHostsInNamespace(t *testing.T) {
	path := os.Getenv(galleryServerVariable)
	if path == "" {
		t.Skip("Test/Hosts runs this in a network namespace")
	}
	server := process.New(t, path)
	for _, each := range []host.Host{host.Codex{}, host.ClaudeCode{}} {
		t.Run(each.Name(), func(t *testing.T) {
			t.Parallel()
			t.Run("Defaults", func(t *testing.T) { testHostWithDefaults(t, each, server) })
			t.Run("Unattended", func(t *testing.T) { testHostUnattended(t, each, server) })
			t.Run("Remote", func(t *testing.T) { testHostWithRemoteServer(t, each, server) })
		})
	}
}

// hostSession is a host that uses the gallery's server.
type hostSession struct {
	*host.Session
	api *gallery
}

// startHost gives a host exactly what config prints, and starts it from a shell that has the given variables.
func startHost(t *testing.T, h host.Host, server process.Command, shell ...string) *host.Session {
	t.Helper()
	settings, _ := server.With("config", h.Name()).Run(t)
	return host.Start(t, h, host.Setup{Server: "gallery", Settings: settings, Env: shell})
}

func testHostWithDefaults(t *testing.T, h host.Host, server process.Command) {
	api := startGallery(t)
	server.Env = []string{"GALLERY_MCP_BASE_URL=" + api.url}
	s := hostSession{startHost(t, h, server, "GALLERY_MCP_TOKEN="+galleryToken), api}

	t.Run("Descriptions", s.testDescriptions)
	t.Run("LargeID", s.testLargeID)
	t.Run("Images", s.testImages)
	t.Run("LargeFiles", s.testLargeFiles)
	t.Run("LongResult", s.testLongResult)
	t.Run("NoDelete", s.testNoDelete)
	t.Run("Script", func(t *testing.T) {
		const script = `const all = await call('list_photos'); return all.filter(photo => photo.number % 2).length`
		wantText(t, s.Call(t, "gallery_run_read", scriptArguments(script, 0)).Text, fmt.Sprintf(`"data":%d`, galleryPhotos/2))
	})
}

func (s hostSession) testDescriptions(t *testing.T) {
	// The first is within Codex's default limit once its nested descriptions are shed. The second's structure alone is over it.
	for tool, fitsDefault := range map[string]bool{"gallery_create_album": true, "gallery_create_exhibition": false} {
		schema := string(s.Tools[tool].InputSchema)
		wantText(t, schema, "The title that visitors see.", `"setting_29"`)
		if fits := len(schema) <= 5000; fits != fitsDefault {
			t.Errorf("the schema of %s has %d bytes", tool, len(schema))
		}
	}
}

func (s hostSession) testLargeID(t *testing.T) {
	var read struct{ Data struct{ ID json.RawMessage } }
	decodeResult(t, s.Call(t, "gallery_get_latest_photo", `{}`), &read)
	s.api.takeRequests()
	s.Call(t, "gallery_update_photo", fmt.Sprintf(`{"id":%s,"album_id":%[1]s}`, read.Data.ID))
	s.api.wantRequests(t, `PATCH /photos/`+latestPhotoID+` {"album_id":`+latestPhotoID+`}`)
}

func (s hostSession) testImages(t *testing.T) {
	// The document says that the second replies with JSON, so it has an output schema.
	for _, tool := range []string{"gallery_get_logo", "gallery_get_preview"} {
		if result := s.Call(t, tool, `{}`); !slices.Equal(result.Images, []string{pixelPNG}) {
			t.Errorf("%s gave the images %q and the text %q", tool, result.Images, result.Text)
		}
	}
}

func (s hostSession) testLargeFiles(t *testing.T) {
	text := s.Call(t, "gallery_get_catalogue", `{}`).Text
	wantText(t, text, fmt.Sprintf("%d bytes of application/pdf", len(largePDF())), "_save", "--files")
	wantNoBase64(t, text, largePDF())

	text = s.Call(t, "gallery_create_catalogue", `{}`).Text
	wantText(t, text, "application/pdf", "do not repeat it", "--files")
	wantNoBase64(t, text, largePDF())

	wantNoBase64(t, s.Call(t, "gallery_get_guide", `{}`).Text, largeSound())
}

// testLongResult reads a list through to its end, in results that are each as long as the server allows.
func (s hostSession) testLongResult(t *testing.T) {
	seen := 0
	for arguments := json.RawMessage(`{}`); arguments != nil; {
		var part struct {
			Data []struct{ Number int }
			Next json.RawMessage
			Note string
		}
		decodeResult(t, s.Call(t, "gallery_list_photos", string(arguments)), &part)
		wantText(t, part.Note, fmt.Sprintf("Showing items %d to %d of %d.", seen+1, seen+len(part.Data), galleryPhotos))
		for _, photo := range part.Data {
			if seen++; photo.Number != seen {
				t.Fatalf("photo %d is in the place of %d", photo.Number, seen)
			}
		}
		arguments = part.Next
	}
	if seen != galleryPhotos {
		t.Errorf("the model saw %d of %d photos", seen, galleryPhotos)
	}
}

func (s hostSession) testNoDelete(t *testing.T) {
	s.api.takeRequests()
	wantText(t, s.Call(t, "gallery_delete_photo", `{"id":1}`).Text, "nobody to ask", "--confirm off")
	wantText(t, s.Call(t, "gallery_run_irreversible", scriptArguments(deleteTwoPhotos, 2)).Text, "nobody to ask", "--confirm off")
	s.api.wantRequests(t)
}

const deleteTwoPhotos = `for (const id of [2, 3]) await call('delete_photo', {id})`

// testHostUnattended has the settings that the errors of testHostWithDefaults name.
func testHostUnattended(t *testing.T, h host.Host, server process.Command) {
	api := startGallery(t)
	folder := t.TempDir()
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	relative, err := filepath.Rel(here, folder)
	if err != nil {
		t.Fatal(err)
	}
	server = server.With("--confirm", "off", "--files", relative)
	s := startHost(t, h, server, "GALLERY_MCP_TOKEN="+galleryToken, "GALLERY_MCP_BASE_URL="+api.url, "GALLERY_MCP_TOOLSETS=photos")

	s.Call(t, "gallery_delete_photo", `{"id":1}`)
	s.Call(t, "gallery_run_irreversible", scriptArguments(deleteTwoPhotos, 2))
	api.wantRequests(t, "DELETE /photos/1", "DELETE /photos/2", "DELETE /photos/3")

	wantText(t, s.Call(t, "gallery_get_catalogue", `{}`).Text, "call again with _save")
	wantText(t, s.Call(t, "gallery_get_catalogue", `{"_save":"catalogue.pdf"}`).Text, filepath.Join(folder, "catalogue.pdf"))
	if saved, err := os.ReadFile(filepath.Join(folder, "catalogue.pdf")); string(saved) != largePDF() {
		t.Errorf("saved %d bytes of %d: %v", len(saved), len(largePDF()), err)
	}

	if _, isListed := s.Tools["gallery_create_album"]; isListed {
		t.Error("the shell's GALLERY_MCP_TOOLSETS did not reach the server")
	}
}

func testHostWithRemoteServer(t *testing.T, h host.Host, server process.Command) {
	const inboundToken = "GALLERY_MCP_INBOUND_TOKEN=a-token-for-callers-of-the-server"
	api := startGallery(t)
	address := process.FreeAddress(t)
	server = server.With("--http", address, "--base-url", api.url, "--user-header", "X-Gallery-Token")
	server.Env = []string{inboundToken}
	server.Serve(t, address)
	s := hostSession{startHost(t, h, server, inboundToken, "GALLERY_API_TOKEN="+galleryToken), api}

	t.Run("LargeID", s.testLargeID)
	t.Run("Images", s.testImages)
	t.Run("NoDelete", s.testNoDelete)
}

// scriptArguments returns the arguments of a tool that runs a script. atMost is left out if it is 0.
func scriptArguments(script string, atMost int) string {
	if atMost == 0 {
		return fmt.Sprintf(`{"script":%q}`, script)
	}
	return fmt.Sprintf(`{"script":%q,"at_most":%d}`, script, atMost)
}

// decodeResult reads the JSON object in a result, around which a host may put words of its own.
func decodeResult(t *testing.T, result host.Result, into any) {
	t.Helper()
	object := result.Text[max(strings.IndexByte(result.Text, '{'), 0):]
	if err := json.NewDecoder(strings.NewReader(object)).Decode(into); err != nil {
		t.Fatalf("%v in the %d bytes of %.500q", err, len(result.Text), result.Text)
	}
}

func wantText(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("the model was given %.1000q, which lacks %q", text, piece)
		}
	}
}

func wantNoBase64(t *testing.T, text, file string) {
	t.Helper()
	if start := base64.StdEncoding.EncodeToString([]byte(file[:12])); strings.Contains(text, start) {
		t.Errorf("the model was given base64: %.300q", text)
	}
}
