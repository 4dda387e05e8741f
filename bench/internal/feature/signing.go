package feature

import (
	"context"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/tracker"
)

// Signing returns the cases of a write with each kind of credential. The API checks the credential and the body.
func Signing() []Case {
	awsKeys := []string{"API_MCP_AWS_ACCESS_KEY_ID=" + tracker.AWSKeyID, "API_MCP_AWS_SECRET_ACCESS_KEY=" + tracker.AWSSecretKey}
	digestUser := []string{"API_MCP_AUTH_DIGEST=" + tracker.DigestUser + ":" + tracker.DigestPassword}
	bodies := []struct {
		name   string
		length int
	}{{"1 KB", 1000}, {"1 MB", 1_000_000}}

	var cases []Case
	for _, body := range bodies {
		plain := write("Write, "+body.name, "api_add_comment", body.length, tokenCredentials())
		signed := write("Write with SigV4, "+body.name, "api_add_comment_with_signature", body.length, awsKeys)
		signed.Baseline = plain.Name
		challenged := write("Write with Digest, "+body.name, "api_add_comment_with_digest", body.length, digestUser)
		challenged.Baseline = plain.Name
		cases = append(cases, plain, signed, challenged)
	}
	return cases
}

func write(name, tool string, length int, credentials []string) Case {
	return Case{
		Name:        name,
		ByDo:        true,
		Credentials: credentials,
		Prepare: func(ctx context.Context, server Server) (Job, error) {
			arguments := toJSON(map[string]string{"text": tracker.Comment(length)})
			return checkedCall(ctx, server, tool, arguments, itemsOf(toJSON(tracker.Tickets(0, 1))).checkStart), nil
		},
	}
}
