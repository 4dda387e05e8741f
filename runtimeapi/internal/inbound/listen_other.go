//go:build !linux

package inbound

import "net"

// ignoreNewConnections needs socket filters, which only Linux has.
func ignoreNewConnections(net.Listener) {}
