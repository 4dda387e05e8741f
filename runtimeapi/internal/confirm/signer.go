package confirm

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Lifetime is how long a person has to answer.
const Lifetime = 5 * time.Minute

// ErrUsed is the error for an approval that comes a second time.
var ErrUsed = errors.New("the approval was already used, and its calls may have been sent")

// Signer signs questions, and accepts each approval once. It is safe for concurrent use.
type Signer struct {
	key []byte

	mu      sync.Mutex
	used    map[string]time.Time // by signature, until it expires
	sweptAt time.Time
}

// NewSigner returns a Signer that signs with key, or with a random one if key is empty.
func NewSigner(key string) *Signer {
	if key == "" {
		key = rand.Text()
	}
	return &Signer{key: []byte(key), used: map[string]time.Time{}}
}

// Ask returns q as a question for the person. Its state is "signature.expiry.nonce.carried".
func (s *Signer) Ask(q Question) *Pending {
	expiry := strconv.FormatInt(time.Now().Add(Lifetime).Unix(), 10)
	signed := expiry + "." + rand.Text() + "." + base64.RawURLEncoding.EncodeToString(q.Carried)
	return &Pending{Message: Message(q.Calls), State: s.sign(signed, q) + "." + signed}
}

// Carried returns what a request's state claims that its question carried. It is true only if Verify finds no forgery.
func Carried(request *mcp.CallToolRequest) []byte {
	state := request.Params.RequestState
	carried, _ := base64.RawURLEncoding.DecodeString(state[strings.LastIndexByte(state, '.')+1:]) // Verify refuses a malformed one
	return carried
}

// Verify returns nil if the request carries the person's approval of q, and it has not been used before.
// A forged one is a *jsonrpc.Error.
func (s *Signer) Verify(q Question, request *mcp.CallToolRequest) error {
	signature, signed, _ := strings.Cut(request.Params.RequestState, ".")
	if !hmac.Equal([]byte(signature), []byte(s.sign(signed, q))) {
		return &jsonrpc.Error{
			Code:    jsonrpc.CodeInvalidParams,
			Message: "the approval is not for this call, these arguments and this caller. Call again without it",
		}
	}
	seconds, _, _ := strings.Cut(signed, ".")
	unix, _ := strconv.ParseInt(seconds, 10, 64) // it is signed, so it is well formed
	expiry := time.Unix(unix, 0)
	if time.Now().After(expiry) {
		return errors.New("the approval has expired. Call again without it")
	}
	if !s.useOnce(signature, expiry) {
		return ErrUsed
	}
	return readAnswer(request)
}

func (s *Signer) sign(signed string, q Question) string {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(rawjson.Strings([]string{signed, q.Caller})))
	for _, call := range q.Calls {
		mac.Write([]byte(rawjson.Strings([]string{call.Tool, call.Target, call.Arguments.String()})))
	}
	return hex.EncodeToString(mac.Sum(nil))
}

// Tag returns a short signature of some texts. It never passes for the signature of a question.
func (s *Signer) Tag(texts ...string) string {
	const tagBytes = 16
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte("tag" + rawjson.Strings(texts)))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:tagBytes])
}

// useOnce records a signature, and reports whether it was new.
func (s *Signer) useOnce(signature string, expiry time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); now.Sub(s.sweptAt) > time.Minute {
		maps.DeleteFunc(s.used, func(_ string, expiry time.Time) bool { return now.After(expiry) })
		s.sweptAt = now
	}
	_, used := s.used[signature]
	s.used[strings.Clone(signature)] = expiry // without the clone, the key would keep the whole state in memory
	return !used
}
