package inbound

import (
	"net"

	"golang.org/x/sys/unix"
)

// ignoreNewConnections drops SYN packets. Their senders try again once the
// listener has closed, are refused before they send a request, and can safely go elsewhere.
func ignoreNewConnections(listener net.Listener) {
	const (
		tcpFlagsOffset = 13
		syn            = 0x02
	)
	program := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: tcpFlagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: syn, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
		{Code: unix.BPF_RET | unix.BPF_K, K: 1<<32 - 1},
	}
	if socket, err := listener.(*net.TCPListener).SyscallConn(); err == nil {
		// Where the kernel refuses the filter, the stop is only less clean.
		_ = socket.Control(func(fd uintptr) {
			_ = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER,
				&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})
		})
	}
}
