package memory

import (
	"context"
	"io"
)

// The bytes of memory that one byte takes while it is decoded, checked and copied.
const (
	RequestCost = 8
	ReplyCost   = 4
)

type shareKey struct{}

// WithShare returns a context in which ShareOf and Reader find share.
func WithShare(ctx context.Context, share *Share) context.Context {
	return context.WithValue(ctx, shareKey{}, share)
}

// ShareOf returns the share in ctx, or nil.
func ShareOf(ctx context.Context) *Share {
	share, _ := ctx.Value(shareKey{}).(*Share)
	return share
}

// Reader returns a reader that grows the share in ctx by cost for each byte that it reads, and so may wait.
// If ctx has no share, it returns from itself.
func Reader(ctx context.Context, from io.Reader, cost int) io.Reader {
	share := ShareOf(ctx)
	if share == nil {
		return from
	}
	return &countingReader{ctx: ctx, from: from, share: share, cost: cost}
}

type countingReader struct {
	ctx   context.Context
	from  io.Reader
	share *Share
	cost  int
}

func (r *countingReader) Read(into []byte) (int, error) {
	n, err := r.from.Read(into)
	if refused := r.share.Grow(r.ctx, n*r.cost); refused != nil {
		return n, refused
	}
	return n, err
}
