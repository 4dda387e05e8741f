// Package confirm asks a person before an irreversible call, and checks that an answer is to that very question.
package confirm

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// Lifetime is how long a person has to answer.
const Lifetime = 5 * time.Minute

const (
	requestKey      = "confirm"
	shownValueBytes = 2000
)

// Question is what an approval binds to.
type Question struct {
	Tool      string
	Title     string
	Target    string // the method and the URL
	Arguments rawjson.Object
	Caller    string
}

// Notary signs questions and spends their answers. It is safe for concurrent use.
type Notary struct {
	key []byte

	mu      sync.Mutex
	spent   map[string]time.Time // by signature, until it expires
	sweptAt time.Time
}

// NewNotary returns a Notary that signs with key, or with a random one if key is empty.
func NewNotary(key string) *Notary {
	if key == "" {
		key = rand.Text()
	}
	return &Notary{key: []byte(key), spent: map[string]time.Time{}}
}

// CanAsk reports whether the client can show a form.
func CanAsk(request *mcp.CallToolRequest) bool {
	client := request.ClientCapabilities()
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// Answered reports whether the request claims to carry an answer.
func Answered(request *mcp.CallToolRequest) bool {
	return request.Params.InputResponses[requestKey] != nil
}

// Ask returns the result that puts q to the person.
func (n *Notary) Ask(q Question) *mcp.CallToolResult {
	ticket := strconv.FormatInt(time.Now().Add(Lifetime).Unix(), 10) + "." + rand.Text()
	return &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{requestKey: &mcp.ElicitParams{
			Mode: "form", Message: q.message(), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
		}},
		RequestState: n.sign(ticket, q) + "." + ticket,
	}
}

// Redeem returns nil if the request carries the person's unspent approval of q. A forged one is a protocol error.
func (n *Notary) Redeem(q Question, request *mcp.CallToolRequest) error {
	signature, ticket, _ := strings.Cut(request.Params.RequestState, ".")
	if !hmac.Equal([]byte(signature), []byte(n.sign(ticket, q))) {
		return &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: "the approval is not for this call, these arguments and this caller. Call again without it",
		}
	}
	seconds, _, _ := strings.Cut(ticket, ".")
	unix, _ := strconv.ParseInt(seconds, 10, 64) // signed, so well formed
	expiry := time.Unix(unix, 0)
	if time.Now().After(expiry) {
		return errors.New("the approval has expired. Call again without it")
	}
	if !n.spend(signature, expiry) {
		return errors.New("the approval was already used")
	}
	if answer, ok := request.Params.InputResponses[requestKey].(*mcp.ElicitResult); !ok || answer.Action != "accept" ||
		answer.Content[requestKey] == false {
		return errors.New("the user declined this call. Do not try it again unless they ask")
	}
	return nil
}

func (n *Notary) sign(ticket string, q Question) string {
	mac := hmac.New(sha256.New, n.key)
	mac.Write([]byte(rawjson.Strings([]string{ticket, q.Tool, q.Target, q.Arguments.String(), q.Caller})))
	return hex.EncodeToString(mac.Sum(nil))
}

func (n *Notary) spend(signature string, expiry time.Time) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if now := time.Now(); now.Sub(n.sweptAt) > Lifetime {
		maps.DeleteFunc(n.spent, func(_ string, expiry time.Time) bool { return now.After(expiry) })
		n.sweptAt = now
	}
	_, spent := n.spent[signature]
	n.spent[signature] = expiry
	return !spent
}

// message gives each argument a line of its own, so that a long one cannot hide another.
func (q Question) message() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Allow %s (%s)? It may not be possible to undo.\n\n%s\n", q.Title, q.Tool, q.Target)
	for _, argument := range q.Arguments {
		shown := wording.Clip(argument.Value, shownValueBytes)
		text.WriteString("\n" + argument.Key + ": ")
		for _, r := range shown {
			if wording.Invisible(r) {
				fmt.Fprintf(&text, `\u%04x`, r)
			} else {
				text.WriteRune(r)
			}
		}
		if more := len(argument.Value) - len(shown); more > 0 {
			fmt.Fprintf(&text, "… and %d more bytes", more)
		}
	}
	return strings.TrimSpace(text.String())
}
