// Package tests checks what users meet, from a document through a real MCP client to a loopback API and back.
package tests
