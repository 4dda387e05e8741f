//go:build e2e

package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"testing"
)

// Metadata is the part of an object's metadata that the tests use.
type Metadata struct {
	Name         string            `json:"name,omitempty"`
	GenerateName string            `json:"generateName,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	// DeletionTimestamp is set on an object that is being deleted.
	DeletionTimestamp string `json:"deletionTimestamp,omitempty"`
}

// Pod is the part of a pod that the tests use.
type Pod struct {
	Metadata Metadata `json:"metadata"`
	Spec     PodSpec  `json:"spec"`
}

// PodSpec says what a pod runs.
type PodSpec struct {
	Containers []Container `json:"containers"`
}

// Container is one program of a pod.
type Container struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

// PodList is the reply to a list of pods.
type PodList struct{ Items []Pod }

// Document saves the OpenAPI document at a path such as /openapi/v2, and returns the file's name.
func (c *Cluster) Document(t *testing.T, path string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "openapi.json"), Do[json.RawMessage](t, c, http.MethodGet, path, nil))
}

// Namespace is one test's part of a cluster.
type Namespace struct {
	Name    string
	cluster *Cluster
}

// Namespace creates an empty namespace.
func (c *Cluster) Namespace(t *testing.T) Namespace {
	t.Helper()
	type object struct {
		Metadata Metadata `json:"metadata"`
	}
	created := Do[object](t, c, http.MethodPost, "/api/v1/namespaces", object{Metadata{GenerateName: "test-"}})
	return Namespace{Name: created.Metadata.Name, cluster: c}
}

// CreatePod stores a pod.
func (n Namespace) CreatePod(t *testing.T, pod Pod) {
	t.Helper()
	Do[struct{}](t, n.cluster, http.MethodPost, n.podsPath(), pod)
}

// Pods returns all the pods, in the order of their names.
func (n Namespace) Pods(t *testing.T) []Pod {
	t.Helper()
	return Do[PodList](t, n.cluster, http.MethodGet, n.podsPath(), nil).Items
}

func (n Namespace) podsPath() string { return "/api/v1/namespaces/" + n.Name + "/pods" }

// Do sends a request that must succeed, with body as JSON unless it is nil, and decodes the reply.
func Do[Reply any](t *testing.T, c *Cluster, method, path string, body any) (reply Reply) {
	t.Helper()
	status, content, err := c.send(t.Context(), method, path, body)
	if err != nil || status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: status %d, %v: %s", method, path, status, err, content)
	}
	if err := json.Unmarshal(content, &reply); err != nil {
		t.Fatalf("%s %s: %v", method, path, err)
	}
	return reply
}

func (c *Cluster) send(ctx context.Context, method, path string, body any) (status int, reply []byte, err error) {
	var content []byte
	if body != nil {
		if content, err = json.Marshal(body); err != nil {
			return 0, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}
