package send

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

// InProcess returns a transport that hands each request to handler, with no socket.
// The handler sees the values of the request's context, but for those of a router.
func InProcess(handler http.Handler) http.RoundTripper { return handlerTransport{handler} }

type handlerTransport struct{ handler http.Handler }

// RoundTrip streams the handler's reply through a pipe, so that the limits on time and size hold for it too.
func (t handlerTransport) RoundTrip(outbound *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(withoutRouting{outbound.Context()})
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	w := &pipeResponse{header: http.Header{}, body: writer, started: make(chan *http.Response, 1)}
	failed := make(chan error, 1)
	go func() {
		defer cancel()
		defer func() {
			var err error
			if problem := recover(); problem != nil {
				err = fmt.Errorf("the API's handler panicked: %v", problem)
			}
			if err != nil && !w.wrote {
				failed <- err
				return
			}
			w.WriteHeader(http.StatusOK)
			writer.CloseWithError(err)
		}()
		t.handler.ServeHTTP(w, asReceived(ctx, outbound))
	}()

	select {
	case response := <-w.started:
		response.Body = releaseOnClose{io.NopCloser(reader), cancel}
		return response, nil
	case err := <-failed:
		return nil, err
	case <-outbound.Context().Done():
		return nil, context.Cause(outbound.Context())
	}
}

// asReceived returns the request as a server would present it.
func asReceived(ctx context.Context, outbound *http.Request) *http.Request {
	request := outbound.Clone(ctx)
	request.RequestURI = outbound.URL.RequestURI()
	request.RemoteAddr = "in-process:0"
	request.URL.Scheme = ""
	request.URL.Host = ""
	clear(request.Header)
	for name, values := range outbound.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	if request.Body == nil {
		request.Body = http.NoBody
	}
	return request
}

// pipeResponse is the http.ResponseWriter of a handler in this process.
type pipeResponse struct {
	header  http.Header
	body    io.Writer
	started chan *http.Response
	wrote   bool
}

func (w *pipeResponse) Header() http.Header { return w.header }

func (w *pipeResponse) WriteHeader(status int) {
	if !w.wrote && status >= http.StatusOK {
		w.wrote = true
		w.started <- &http.Response{StatusCode: status, Header: w.header.Clone(), ContentLength: -1}
	}
}

func (w *pipeResponse) Write(chunk []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(chunk)
}

func (w *pipeResponse) Flush() { w.WriteHeader(http.StatusOK) }
