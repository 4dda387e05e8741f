package runtimeapi

import (
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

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

// The parts of an Operation.
type (
	// Argument is one input of an operation.
	Argument = catalog.Argument
	// Member is a place inside an argument that a model cannot set.
	Member = catalog.Member
	// Location is the part of a request that carries an argument.
	Location = catalog.Location
	// Encoding says how a value is written outside JSON.
	Encoding = catalog.Encoding
	// Style is a row of OpenAPI's table of styles.
	Style = catalog.Style
	// Paging is the way in which an argument chooses a page.
	Paging = catalog.Paging
	// Pages says how a read's list is divided.
	Pages = catalog.Pages
	// Place is an argument, or one member of it.
	Place = catalog.Place
	// Start is the number from which pages or items are counted.
	Start = catalog.Start
	// Body describes a request's body.
	Body = catalog.Body
	// Format is the syntax of a body.
	Format = catalog.Format
	// Part is a field of a form.
	Part = catalog.Part
	// XMLName names an XML element.
	XMLName = catalog.XMLName
	// SavedScript is the JavaScript of a tool that the document's author wrote.
	SavedScript = catalog.Script
	// Callee is an operation that a SavedScript names.
	Callee = catalog.Callee
	// Requirement is a set of security schemes that together authorize a call.
	Requirement = catalog.Requirement
)
