//go:build e2e

package e2e

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

func (p product) testS3(t *testing.T) {
	const (
		keyID   = "AKIDTEST"
		key     = "a b/c+d=e&f;g/ünï (1)*~!$'@:,%41?#.txt"
		content = "Grüße, signed\n"
	)
	secretKey := rand.Text() + "/+"
	store := startSeaweedFS(t, keyID, secretKey)
	server := p.With("serve", "testdata/objects.yaml", "--base-url", store.URL())
	connect := func(env ...string) client.Client {
		server.Env = env
		return client.Go(t, overStdio(server))
	}
	object := client.Object{"Bucket": "notes", "Key": key}
	write := func(body string) client.Object { return client.Object{"Bucket": "notes", "Key": key, "body": body} }

	c := connect("OBJECTS_MCP_AWS_ACCESS_KEY_ID="+keyID, "OBJECTS_MCP_AWS_SECRET_ACCESS_KEY="+secretKey)
	client.Call[any](t, c, "objects_create_bucket", client.Object{"Bucket": "notes"})
	client.Call[any](t, c, "objects_create_object", write(content))

	wrong := connect("OBJECTS_MCP_AUTH_SIGNATURE=" + keyID + ":a-wrong-secret")
	client.WantError(t, wrong, "objects_create_object", write("overwritten"), "403", "SignatureDoesNotMatch")
	unsigned := connect("AWS_ACCESS_KEY_ID="+keyID, "AWS_SECRET_ACCESS_KEY="+secretKey)
	client.WantError(t, unsigned, "objects_get_object", object, "403", "AccessDenied")

	if got := client.Call[string](t, c, "objects_get_object", object).Data; got != content {
		t.Errorf("the object holds %q, want %q", got, content)
	}
	list := client.Call[string](t, c, "objects_list_objects", client.Object{"Bucket": "notes", "prefix": "a b/c+d=e&f;g/"}).Data
	if want := strings.NewReplacer("&", "&amp;", "'", "&#39;").Replace(key); !strings.Contains(list, "<Key>"+want+"</Key>") {
		t.Errorf("the list lacks the key %s: %s", want, list)
	}
}

// startSeaweedFS runs an S3-compatible store on loopback, which takes one pair of keys.
func startSeaweedFS(t *testing.T, keyID, secretKey string) *process.Server {
	t.Helper()
	folder := t.TempDir()
	weed := process.New(t, "weed", "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-dir="+folder,
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=1", "-volume.max=20", "-volume.minFreeSpace=0",
		"-s3.port.iceberg=0", "-s3.config="+configure(t, "seaweedfs.json", "KEY_ID", keyID, "SECRET_KEY", secretKey),
		"-s3.localSocket="+filepath.Join(folder, "s3"), "-filer.localSocket="+filepath.Join(folder, "filer"))
	weed.Env = []string{"HOME=" + folder}
	addresses := map[string]string{}
	for _, flag := range []string{
		"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port",
	} {
		addresses[flag] = process.FreeAddress(t)
		port := process.Port(addresses[flag])
		weed = weed.With("-" + flag + "=" + port)
		if service, isGRPC := strings.CutSuffix(flag, ".port.grpc"); isGRPC {
			// No flag moves these sockets, and a killed store leaves them behind.
			t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + service + "-grpc-" + port + ".sock") })
		}
	}
	store := weed.Serve(t, addresses["s3.port"])

	// The store listens before it has anywhere to put an object.
	process.Await(t, "SeaweedFS to have a volume", func() bool {
		response, err := http.Get("http://" + addresses["master.port"] + "/dir/assign")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
	return store
}
