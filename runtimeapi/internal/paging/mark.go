package paging

import (
	"crypto/hmac"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
)

// A mark starts with one of these.
const (
	markStart     = "~"
	linkStart     = markStart + "link."
	previousStart = markStart + "after."
)

// Skip is the value of _skip, in its two parts. Either may be empty.
type Skip struct {
	// Position is a point in a reply that was cut, or a count.
	Position string
	// Mark says what the other arguments cannot of which page is wanted.
	Mark string
}

// SplitSkip reads the JSON value of _skip, which may be "".
func SplitSkip(value string) Skip {
	text := rawjson.Text(gjson.Parse(value))
	position, _, _ := strings.Cut(text, markStart)
	return Skip{Position: position, Mark: text[len(position):]}
}

// JSON returns the value that SplitSkip reads.
func (s Skip) JSON() string { return rawjson.Quote(s.Position + s.Mark) }

// previousPage is what counting must remember of the page before. It needs no signature, as it changes no request.
type previousPage struct {
	size   int64  // the most items that a page has had
	digest uint32 // of its items
	facts  facts
}

// facts is a set of the facts below.
type facts uint8

const (
	// hadNoNumber says that it was the first page, and that its number is not known. Page 1 is then either the same or the next.
	hadNoNumber facts = 1 << iota
	// countsFromZero says that a reply has shown the first page to be page 0.
	countsFromZero
	// gaveNoSign says that nothing showed that a next page exists.
	gaveNoSign
	// namedNext says that it gave a link or a cursor, so that a page which gives none is the last.
	namedNext
)

func (f facts) has(fact facts) bool { return f&fact != 0 }

const previousFormat = previousStart + "%d.%x.%d"

func (p previousPage) mark() string { return fmt.Sprintf(previousFormat, p.size, p.digest, p.facts) }

func parsePrevious(mark string) (p previousPage, ok bool) {
	_, err := fmt.Sscanf(mark, previousFormat, &p.size, &p.digest, &p.facts)
	isInRange := p.size >= 0 && p.size <= mostCounted
	return p, err == nil && isInRange && p.mark() == mark
}

// linkMark returns the mark for a link, which is a query with or without a path.
func (c *Call) linkMark(link string) string {
	return linkStart + c.Signer.Tag(c.operation().Name, c.Caller.Identity(), c.arguments().String(), link) + "." + link
}

func (c *Call) withMark(values rawjson.Object, mark string) rawjson.Object {
	return values.With(tool.SkipArgument(c.operation()), Skip{Mark: mark}.JSON())
}

// Resume reads the mark in the call's _skip, if it has one, and points the request at the link in it.
func (c *Call) Resume(r *http.Request) error {
	c.url = r.URL
	name := tool.SkipArgument(c.operation())
	mark := SplitSkip(c.Values.Get(name)).Mark
	if mark == "" {
		return nil
	}
	if previous, ok := parsePrevious(mark); ok {
		c.previous = previous
		return nil
	}
	_, link, _ := strings.Cut(strings.TrimPrefix(mark, linkStart), ".")
	target, err := url.Parse(link)
	if err != nil || !hmac.Equal([]byte(mark), []byte(c.linkMark(link))) {
		return fmt.Errorf("%s is not what this server gave you for this tool and these arguments, or the server has restarted. "+
			"Pass next exactly as it came, or start again without %[1]s", name)
	}
	c.Builder.Relink(r.URL, target)
	c.followsLink = true
	return nil
}

// IsPastTheEnd reports whether a status says that a page which was only guessed at does not exist.
func (c *Call) IsPastTheEnd(status int) bool {
	return c.guessed() && (status == http.StatusNotFound || status == http.StatusRequestedRangeNotSatisfiable)
}

// guessed reports whether the page was asked for although nothing showed that it exists.
func (c *Call) guessed() bool { return c.AllPages && c.previous.facts.has(gaveNoSign) }
