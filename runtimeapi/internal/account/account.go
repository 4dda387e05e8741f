// Package account keeps the record of the changes that a script has sent, so that none is hidden or repeated.
package account

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const (
	// mostListed is how many calls of one kind are named one by one.
	mostListed = 5
	// listedBytes limits the words for each of them.
	listedBytes = 200
)

// Account is what became of a script's changes. The zero value is empty. It is carried as JSON while the person is asked.
type Account struct {
	// Sent are the changes that the API accepted.
	Sent Calls `json:"sent"`
	// Failed are those that were refused, by the API or before they left.
	Failed Calls `json:"failed"`
	// Unknown are those that may or may not have taken effect.
	Unknown Calls `json:"unknown"`
}

// Calls counts calls by their tools.
type Calls struct {
	Counts []Count `json:"counts,omitempty"`
	// First describes the first few calls, and Last the latest.
	First []string `json:"first,omitempty"`
	Last  string   `json:"last,omitempty"`
}

// Count is the number of calls of one tool.
type Count struct {
	Tool  string `json:"tool"`
	Calls int    `json:"calls"`
}

// Add counts one call of a tool. description tells it from the others.
func (c *Calls) Add(tool, description string) {
	i := slices.IndexFunc(c.Counts, func(count Count) bool { return count.Tool == tool })
	if i < 0 {
		i = len(c.Counts)
		c.Counts = append(c.Counts, Count{Tool: tool})
	}
	c.Counts[i].Calls++
	c.Last = wording.Clip(description, listedBytes)
	if len(c.First) < mostListed {
		c.First = append(c.First, c.Last)
	}
}

// Total returns the number of calls.
func (c *Calls) Total() int {
	total := 0
	for _, count := range c.Counts {
		total += count.Calls
	}
	return total
}

// JSON returns the counts as an object with a member for each tool, or "" if there are none.
func (c *Calls) JSON() string {
	var object rawjson.Object
	for _, count := range c.Counts {
		object = append(object, rawjson.Member{Key: count.Tool, Value: strconv.Itoa(count.Calls)})
	}
	if object == nil {
		return ""
	}
	return object.String()
}

// String returns the counts in words, such as "2 × t_create, 1 × t_update".
func (c *Calls) String() string {
	counts := make([]string, len(c.Counts))
	for i, count := range c.Counts {
		counts[i] = fmt.Sprintf("%d × %s", count.Calls, count.Tool)
	}
	return strings.Join(counts, ", ")
}

func (c *Calls) listed() string {
	list := strings.Join(c.First, "; ")
	if more := c.Total() - len(c.First); more > 0 {
		list += fmt.Sprintf("; and %d more", more)
	}
	return c.String() + " (" + list + ")"
}

// MayHaveChanged reports whether any change has been made, or may have been.
func (a *Account) MayHaveChanged() bool { return a.Sent.Counts != nil || a.Unknown.Counts != nil }

// Trouble returns a sentence for the changes that failed, and one for those whose outcome is unknown, if there are any.
func (a *Account) Trouble() []string {
	var sentences []string
	if a.Failed.Counts != nil {
		sentences = append(sentences, "Failed, and changed nothing: "+a.Failed.listed()+".")
	}
	if a.Unknown.Counts != nil {
		sentences = append(sentences, "Outcome unknown, so check with a read before you repeat: "+a.Unknown.listed()+".")
	}
	return sentences
}

// Sentences returns the whole account, for an error.
func (a *Account) Sentences() []string {
	switch {
	case a.Sent.Counts != nil:
		sent := "Already sent, so do not repeat: " + a.Sent.String() + ". The last was " + a.Sent.Last + "."
		return append([]string{sent}, a.Trouble()...)
	case a.Unknown.Counts == nil:
		return append(a.Trouble(), "No change was made.")
	}
	return a.Trouble()
}
