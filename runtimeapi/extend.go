package runtimeapi

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Call is a checked and confirmed call on its way to the API.
type Call struct {
	Operation *Operation
	Caller    Caller
	// Arguments is a JSON object. Request has already been built from it.
	Arguments string
	// Request may be edited or replaced. Credentials are added after all middleware.
	Request *http.Request

	// enough is the length at which a read may leave a stream that is still running. 0 is never.
	enough int
}

// Handler makes a call. A reply of any status is a Result; an error reaches the model as a tool error.
type Handler func(ctx context.Context, call *Call) (*Result, error)

// Middleware can edit a call's request, edit its result, or refuse it with an error.
type Middleware func(next Handler) Handler

// Tool is a tool written by hand. Unless its annotations say that it is read-only, read-only callers never see it.
type Tool struct {
	Definition *mcp.Tool
	// Handler may call generated operations with server.Call. Its error is a tool error, unless it is a *jsonrpc.Error.
	Handler func(ctx context.Context, server *Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error)
}

// Operation is one request of the API. It is shared between calls, and must not be changed.
type Operation = catalog.Operation

// Effect is what an operation does to the world.
type Effect = catalog.Effect

// The effects.
const (
	// Read changes nothing.
	Read = catalog.Read
	// Write changes something.
	Write = catalog.Write
	// Irreversible deletes, sends or pays, and is confirmed first.
	Irreversible = catalog.Irreversible
)

// Result is the API's reply, decoded and with credentials masked, before it is cut to size.
type Result = reply.Reply

// Caller is who makes a call.
type Caller = inbound.Caller

// Access says who may call the server over HTTP. The zero value admits only this machine.
type Access = inbound.Access

// Listening says where and how Server.ListenAndServe listens.
type Listening = inbound.Listening

// Exchange configures RFC 8693 token exchange.
type Exchange = credential.Exchange

// TLS names the PEM files for connections to the API.
type TLS = send.TLS

// The parts of an Operation.
type (
	// Argument is one input of an operation.
	Argument = catalog.Argument
	// Location is the part of a request that carries an argument.
	Location = catalog.Location
	// Encoding says how a value is written outside JSON.
	Encoding = catalog.Encoding
	// Style is a row of OpenAPI's table of styles.
	Style = catalog.Style
	// Paging is the way in which an argument chooses a page.
	Paging = catalog.Paging
	// Body describes a request's body.
	Body = catalog.Body
	// Format is the syntax of a body.
	Format = catalog.Format
	// Part is a field of a form.
	Part = catalog.Part
	// XMLName names an XML element.
	XMLName = catalog.XMLName
	// Requirement is a set of security schemes that together authorize a call.
	Requirement = catalog.Requirement
)
