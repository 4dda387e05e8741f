package main

import (
	"os"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const tasks = `openapi: 3.1.0
info: {title: Tasks}
paths:
  /tasks/{id}: {get: {operationId: read_task_tasks__id__get}}
  /hooks: {post: {operationId: createAdmissionregistrationV1MutatingWebhookConfigurationForAllClusters, summary: Create a webhook}}`

// firstLock is a lock file for tasks as the first release wrote it, without its file lines.
const firstLock = `version 1
tool tasks_create_admissionregistration_clusters_8c94 write - 8632bd4e45ec
tool tasks_read_task_tasks_id_get read - 8dad61456d21 id
`

func TestRenamesSinceTheFirstRelease(t *testing.T) {
	const (
		mechanical = "renamed tasks_read_task_tasks_id_get to tasks_read_task"
		hashed     = "renamed tasks_create_admissionregistration_clusters_8c94 to tasks_create_webhook"
	)
	workspace(t, map[string]string{"tasks.yaml": tasks, "o/openapi2mcp.lock": firstLock})
	h.Contains(t, command(t, 1, "generate tasks.yaml --out o --check"), mechanical, hashed, "!removed", "!added")
	h.Contains(t, command(t, 0, "generate tasks.yaml --out o"), mechanical, hashed, "x-mcp: {name: OLD_NAME}")
	h.Contains(t, command(t, 0, "generate tasks.yaml --out o"), "!renamed")
}

func TestAnOverlayKeepsOldNames(t *testing.T) {
	workspace(t, map[string]string{"tasks.yaml": tasks, "o/openapi2mcp.lock": firstLock, "keep.yaml": `overlay: 1.0.0
actions:
  - {target: "$.paths['/hooks'].post", update: {x-mcp: {name: tasks_create_admissionregistration_clusters_8c94}}}
  - {target: "$.paths['/tasks/{id}'].get", update: {x-mcp: {name: tasks_read_task_tasks_id_get}}}`})
	h.Contains(t, command(t, 0, "generate tasks.yaml --out o --overlay keep.yaml"), "!renamed")
	lock, err := os.ReadFile("o/openapi2mcp.lock")
	h.Must(t, err)
	h.Contains(t, string(lock), "tool tasks_create_admissionregistration_clusters_8c94 ", "tool tasks_read_task_tasks_id_get ")
}

func TestAnyRenameIsPrinted(t *testing.T) {
	workspace(t, nil)
	command(t, 0, "generate before.yaml --out o")
	write(t, "before.yaml", strings.Replace(before, "operationId: clear", "operationId: empty, x-mcp: {effect: read}", 1))
	h.Contains(
		t,
		command(t, 1, "generate before.yaml --out o --check"),
		"renamed shop_clear to shop_empty: lost its destructive annotation",
	)
	h.Contains(t, command(t, 0, "generate before.yaml --out o --prefix store"), "renamed shop_list_orders to store_list_orders")
}

func TestWeakPrefix(t *testing.T) {
	workspace(t, map[string]string{"api.yaml": `openapi: 3.1.0
info: {title: API Reference}
servers: [{url: "https://eu.acme.io"}]
paths: {/a: {get: {operationId: listThings}}}`})
	h.Contains(t, command(t, 0, "generate api.yaml --out o --strict"), "Generated reference-mcp", "--prefix acme")
	h.Contains(t, command(t, 0, "inspect api.yaml --strict"), "reference_list_things", "weak-prefix", "--prefix acme")
	h.Contains(t, command(t, 0, "inspect api.yaml --prefix reference"), "!weak-prefix")
}
