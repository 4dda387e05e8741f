package result

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// spentRateLimit reports whether a header says that no calls are left, and gives its word on when there are more.
func spentRateLimit(header http.Header) (reset string, spent bool) {
	for _, prefix := range []string{"X-RateLimit-", "X-Rate-Limit-", "RateLimit-"} {
		if isZero(header.Get(prefix + "Remaining")) {
			return header.Get(prefix + "Reset"), true
		}
	}
	// The IETF's draft has one field, with an item for each limit: "hourly";r=0;t=30.
	for item := range strings.SplitSeq(strings.Join(header.Values("RateLimit"), ","), ",") {
		parameters := map[string]string{}
		for parameter := range strings.SplitSeq(item, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
			parameters[name] = value
		}
		if isZero(parameters["r"]) {
			return parameters["t"], true
		}
	}
	return "", false
}

func isZero(text string) bool {
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && number == 0
}

// describeReset says when a limit resets. APIs give the seconds to wait, a Unix time in seconds or milliseconds, or a date.
// A model may not know the time, so it is always told the wait if that can be known.
func describeReset(reset string) string {
	const (
		leastUnixSeconds = 1e9
		leastUnixMillis  = 1e12
		mostUnixMillis   = 1e13
	)
	number, err := strconv.ParseFloat(reset, 64)
	isTime := err == nil && number >= 0 && number < mostUnixMillis
	var at time.Time
	switch {
	case !isTime:
		return "(" + wording.Clip(reset, 40) + ")"
	case number < leastUnixSeconds:
		return "in " + (time.Duration(number) * time.Second).String()
	case number < leastUnixMillis:
		at = time.Unix(int64(number), 0)
	default:
		at = time.UnixMilli(int64(number))
	}
	wait := max(time.Until(at), 0).Round(time.Second)
	return "in " + wait.String() + ", at " + at.UTC().Format(time.RFC3339)
}
