package naming

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const (
	longestPrefix        = 24
	longestDefaultPrefix = 12
)

// CheckPrefix returns an error unless a prefix can start the names of tools and variables.
func CheckPrefix(prefix string) error {
	startsWithLetter := prefix != "" && unicode.IsLetter(rune(prefix[0]))
	if !startsWithLetter || prefix != Snake(prefix) || len(prefix) > longestPrefix {
		return fmt.Errorf("a prefix is up to %d lower-case letters, digits and underscores, starting with a letter; %q is not",
			longestPrefix, prefix)
	}
	return nil
}

// Prefix returns a short word from an API's title, or "api" if it has none that tells it apart.
// Its rule must not change, as that would rename every tool and variable of a running server.
func Prefix(title string) string {
	if words := prefixWords(title, longestDefaultPrefix); len(words) > 0 {
		return words[0]
	}
	return "api"
}

// prefixWords returns the words of text that could be a prefix, each of at most longest bytes.
func prefixWords(text string, longest int) []string {
	neverFirst := []string{
		"the", "a", "an", "my", "our", "open", "swagger", "rest", "restful", "web", "http", "public", "official",
		"sample", "simple", "www", "apis",
	}
	var found []string
	for token := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("-_/:,.()|", r) }) {
		words := slices.DeleteFunc(Words(strings.TrimSuffix(strings.TrimSuffix(token, "'s"), "’s")),
			func(word string) bool { return word == "api" })
		word := strings.Join(words, "")
		if len(word) > longest {
			word = wording.Clip(words[0], longest)
		}
		word = strings.TrimLeft(word, "0123456789")
		if word != "" && !isVersion(word) && !slices.Contains(neverFirst, word) {
			found = append(found, word)
		}
	}
	return found
}

// Identity is what a document says of whose API it describes.
type Identity struct {
	Title string
	// URLs are those of the server, the documentation and the like, the most telling first.
	URLs []string
	// File is the document's path or URL.
	File string
}

// BetterPrefix returns a prefix to use in place of the default, or "" if the default is good.
// The default is weak if it is a word that any API's title could have, or a word that is cut short.
func BetterPrefix(api Identity) string {
	current := Prefix(api.Title)
	titleWords := prefixWords(api.Title, longestPrefix)
	isCut := len(current) == longestDefaultPrefix && !slices.Contains(Words(api.Title), current) && !slices.Contains(titleWords, current)
	if !isCut && !isGeneric(current) {
		return ""
	}
	candidates := titleWords
	for _, address := range api.URLs {
		candidates = append(candidates, prefixWords(owner(address), longestPrefix)...)
	}
	file, _, _ := strings.Cut(filepath.Base(api.File), ".")
	candidates = append(candidates, prefixWords(file, longestPrefix)...)
	for _, word := range candidates {
		if !isGeneric(word) {
			return word
		}
	}
	return "your_product"
}

// owner returns the name that is registered in a URL's host, as "sentry" is in https://us.sentry.io, or "".
func owner(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if _, isPublic := publicsuffix.PublicSuffix(u.Hostname()); !isPublic {
		return ""
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname()) // a bare suffix has no owner
	name, _, _ := strings.Cut(domain, ".")
	return strings.ReplaceAll(name, "-", "")
}

// isGeneric reports whether a word describes a document or a kind of software, and so names no product.
func isGeneric(word string) bool {
	const (
		documents  = " api reference documentation doc document definition description specification spec schema openapi oas title untitled stdin "
		qualifiers = " complete full combined consolidate consolidated merged bundled unified generated new latest default main core" +
			" internal external private test example demo beta fast this your all for of and to with "
		software = " service server client backend gateway endpoint application app platform system project interface json" +
			" developer management admin integration cloud "
	)
	return len(word) < 2 || strings.Contains(documents+qualifiers+software, " "+wording.Singular(word)+" ")
}
