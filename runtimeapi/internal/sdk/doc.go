// Package sdk holds all that depends on how the MCP SDK works within, and not only on what it documents:
//
//   - [Tools] answers for a server's tools in middleware, in place of the SDK's own registry.
//   - [RawResultWriter] lets a result that is already JSON pass the SDK's encoder.
//   - [SetAsideArguments] keeps a call's large arguments from being decoded into maps.
//   - [Stdio] carries messages over a pair of streams, and outlives what would end a session on the SDK's own transport.
//
// Each assumption that these make has a test in assumptions_test.go, which says what to change if an upgrade breaks it.
package sdk

// Revisions of MCP, which compare as text.
const (
	// StatelessRevision is the first revision with no handshake.
	StatelessRevision = "2026-07-28"
	// unbatchedRevision is the first revision with no JSON-RPC batches.
	unbatchedRevision = "2025-06-18"
)
