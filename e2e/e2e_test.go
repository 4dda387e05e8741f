//go:build e2e

// Package e2e tests the built command from the outside, with real APIs and the official clients.
// It needs the programs that .ci/run installs, and the public documents in ../../shared/corpus.
//
//	go test -tags e2e -count 1 -run /Gitea .
package e2e

import (
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

const (
	corpus        = "../../shared/corpus/"
	notesDocument = "../examples/notes/openapi.yaml"
	npmPrograms   = "node_modules/.bin/"

	currentRevision = "2026-07-28"
	earlierRevision = "2025-11-25"
)

// Test holds every test, so that all share one build of the command.
func Test(t *testing.T) {
	folder := t.TempDir()
	binary := filepath.Join(folder, "openapi2mcp")
	process.New(t, "go", "build", "-C", "..", "-o", binary, "./cmd/openapi2mcp").Run(t)
	p := product{Command: process.New(t, binary), buildFolder: filepath.Join(folder, "build")}

	t.Run("Alertmanager", p.testAlertmanager)
	t.Run("Cancellation", p.testCancellation)
	t.Run("Gitea", p.testGitea)
	t.Run("Hosts", p.testHosts)
	t.Run("Kubernetes", p.testKubernetes)
	t.Run("JupyterJobs", p.testJupyterJobs)
	t.Run("JupyterContents", p.testJupyterContents)
	t.Run("Gateway", p.testGateway)
	t.Run("Embedding", p.testEmbedding)
	t.Run("Memory", p.testMemory)
	t.Run("Replicas", p.testReplicas)
	t.Run("S3", p.testS3)
	t.Run("Conformance", p.testConformance)
	t.Run("Inspector", p.testInspector)
	t.Run("LargeLists", p.testLargeLists)
	t.Run("Manifest", p.testManifest)
	t.Run("Manual", testManual)
	t.Run("Page", p.testPage)
}
