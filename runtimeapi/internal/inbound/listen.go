package inbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// Listening says where and how the HTTP server listens.
// It is converted from the public type of the same name, which explains each field.
type Listening struct {
	Address           string
	CertFile, KeyFile string
	DrainDelay        time.Duration
}

// Listen opens the address, unless that would expose a server that authenticates nobody.
func (l Listening) Listen(ctx context.Context, access Access) (net.Listener, error) {
	address := l.Address
	if strings.Trim(address, ":0123456789") == "" {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	if !resolved.IP.IsLoopback() && access.isLoopbackOnly() {
		return nil, fmt.Errorf(
			"%s can be reached from other machines, and anyone there would act with this server's credentials; set --inbound-token or --oidc-issuer, or --no-auth if something in front authenticates",
			address,
		)
	}
	var config net.ListenConfig
	config.SetMultipathTCP(false) // its sockets take no filter, which a clean stop needs
	return config.Listen(ctx, "tcp", resolved.String())
}

// Serve serves routes, and /healthz and /readyz, until ctx ends. It then lets calls finish, for up to grace.
func (l Listening) Serve(
	ctx context.Context,
	listener net.Listener,
	routes *http.ServeMux,
	grace time.Duration,
	logger *slog.Logger,
) error {
	defer listener.Close()
	var draining atomic.Bool
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if draining.Load() {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if draining.Load() {
				w.Header().Set("Connection", "close") // closing an idle connection would race with its next request
			}
			routes.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       transferTime,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	serve := server.Serve
	scheme := "http"
	if l.CertFile != "" || l.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(l.CertFile, l.KeyFile)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
		serve = func(l net.Listener) error { return server.ServeTLS(l, "", "") }
		scheme = "https"
	}

	logger.Info("listening", "url", scheme+"://"+listener.Addr().String()+"/mcp")
	stopped := make(chan error, 1)
	go func() { stopped <- serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}

	logger.Info("stopping")
	draining.Store(true)
	time.Sleep(l.DrainDelay)
	// Closing the listener resets the connections in its queue, and Shutdown drops a
	// request that it has just read. Both are given a moment to reach the handler.
	ignoreNewConnections(listener)
	time.Sleep(200 * time.Millisecond)
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(deadline); err != nil {
		return errors.Join(fmt.Errorf("calls were still running after %s", grace), server.Close())
	}
	return nil
}
