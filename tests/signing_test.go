package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/sigv4"
)

const (
	gatewayScheme = "{type: apiKey, in: header, name: Authorization, x-amazon-apigateway-authtype: awsSigv4}"
	awsSecretKey  = "secret/key+0123456789"
	awsSession    = "session-token-0123456789"
)

func awsVariables() map[string]string {
	return map[string]string{
		"T_MCP_AWS_ACCESS_KEY_ID": "AKID", "T_MCP_AWS_SECRET_ACCESS_KEY": awsSecretKey, "T_MCP_AWS_SESSION_TOKEN": awsSession,
	}
}

func TestHowAWSSigningIsTurnedOn(t *testing.T) {
	const server = "\nservers: [{url: 'https://a1.execute-api.eu-west-1.amazonaws.com'}]"
	oneVariable := map[string]string{"T_MCP_AUTH_S": "AKID:" + awsSecretKey + ":" + awsSession}
	named := strings.Replace(securedBy(gatewayScheme), "title: T", "title: T, x-aws-signingName: ses", 1)
	for name, c := range map[string]struct {
		document string
		env      map[string]string
		aws      runtimeapi.AWS
		scope    string
	}{
		"by API Gateway's marker": {securedBy(gatewayScheme) + server, awsVariables(), runtimeapi.AWS{}, "eu-west-1/execute-api"},
		"with one variable":       {securedBy(gatewayScheme) + server, oneVariable, runtimeapi.AWS{Region: "r"}, "r/execute-api"},
		"with a signing name":     {named + server, awsVariables(), runtimeapi.AWS{}, "eu-west-1/ses"},
		"by an HTTP scheme":       {securedBy("{type: http, scheme: AWS4-HMAC-SHA256}"), oneVariable, runtimeapi.AWS{Region: "r"}, "r/execute-api"},
		"by the operator":         {securedBy("{type: http, scheme: basic}") + server, awsVariables(), runtimeapi.AWS{Service: "es"}, "eu-west-1/es"},
	} {
		t.Run(name, func(t *testing.T) {
			c.aws.Sign = sigv4.Sign
			rig := h.Start(t, h.Setup{Document: c.document, Env: c.env, API: echoHeaders, Options: runtimeapi.Options{AWS: c.aws}})
			h.Contains(t, rig.Succeed(t, "t_add", `{"a":"b"}`).Text, "Credential=AKID/", "!"+awsSession, "!"+awsSecretKey)
			sent := rig.API.Last(t).Header
			h.Contains(t, sent.Get("Authorization"), "/"+c.scope+"/aws4_request", "x-amz-security-token")
			h.Contains(t, sent.Get("X-Amz-Security-Token"), awsSession)
			listed, err := json.Marshal(rig.Server.Tools())
			h.Must(t, err)
			h.Contains(t, strings.ToLower(string(listed)), "acl", "!amz_date", "!amz-date", "!security")
		})
	}
}

func TestEachRequestIsSignedAnewAndOnlyForTheAPI(t *testing.T) {
	elsewhere := h.NewAPI(t, nil)
	var requests atomic.Int32
	rig := h.Start(t, h.Setup{
		Document: securedBy(gatewayScheme),
		Env:      awsVariables(),
		Options:  runtimeapi.Options{AWS: runtimeapi.AWS{Region: "r", Sign: sigv4.Sign}, RedirectHosts: []string{"127.0.0.1"}},
		API: func(w http.ResponseWriter, r *http.Request) {
			switch requests.Add(1) {
			case 1:
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusServiceUnavailable)
			case 2:
				http.Redirect(w, r, "/moved", http.StatusFound)
			default:
				http.Redirect(w, r, elsewhere.URL, http.StatusFound)
			}
		},
	})
	rig.Succeed(t, "t_get", `{}`)
	sent := rig.API.Requests()
	for _, request := range sent {
		h.Contains(t, request.Header.Get("Authorization"), "Signature=")
	}
	if sent[1].Header.Get("Authorization") == sent[2].Header.Get("Authorization") {
		t.Error("a redirect kept the signature of another path")
	}
	h.Contains(t, fmt.Sprint(elsewhere.Last(t).Header), "!Authorization", "!X-Amz")
}

func TestAPIGatewayGetsItsKeyAndASignature(t *testing.T) {
	document := securedBy(gatewayScheme + ", key: {type: apiKey, in: header, name: x-api-key}")
	env := awsVariables()
	env["T_MCP_AUTH_KEY"] = "usage"
	rig := h.Start(t, h.Setup{
		Document: strings.Replace(document, "[{s: []}]", "[{s: []}, {key: []}]", 1),
		Env:      env,
		Options:  runtimeapi.Options{AWS: runtimeapi.AWS{Region: "r", Sign: sigv4.Sign}},
	})
	rig.Succeed(t, "t_get", `{}`)
	h.Contains(t, fmt.Sprint(rig.API.Last(t).Header), "X-Api-Key:[usage]", ";x-api-key, Signature=")
}

func TestAnS3KeyIsSentExactly(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: h.Document(`
components: {securitySchemes: {s: {type: apiKey, in: header, name: Authorization, x-amazon-apigateway-authtype: awsS3}}}
paths:
  /{Bucket}/{Key}:
    get: {operationId: get, parameters: [{name: Bucket, in: path, required: true}, {name: Key, in: path, required: true}]}`)})
	for key, want := range map[string]string{"a/b": "/n/a/b", "/a": "/n//a", "a//b/": "/n/a//b/", "%41 ?": "/n/%2541%20%3F"} {
		rig.Succeed(t, "t_get", fmt.Sprintf(`{"Bucket":"n","Key":%q}`, key))
		if got := rig.API.Last(t).RequestURI; got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
	rig.Fail(t, "t_get", `{"Bucket":"n","Key":"../other/a"}`, `".."`)
}

func TestAWSsOwnVariablesAreNotRead(t *testing.T) {
	env := map[string]string{"AWS_ACCESS_KEY_ID": "AKID", "AWS_SECRET_ACCESS_KEY": awsSecretKey}
	for name, value := range env {
		t.Setenv(name, value)
	}
	options := runtimeapi.Options{AWS: runtimeapi.AWS{Region: "r", Sign: sigv4.Sign}}
	rig := h.Start(t, h.Setup{Document: securedBy(gatewayScheme), Env: env, Options: options})
	rig.Succeed(t, "t_get", `{}`)
	h.Contains(t, fmt.Sprint(rig.API.Last(t).Header), "!Authorization")
}

func TestCredentialsThatAreRefusedAtStartUp(t *testing.T) {
	const bearer = "{type: http, scheme: bearer}"
	ready := runtimeapi.AWS{Region: "r", Sign: sigv4.Sign}
	turnedOn := runtimeapi.AWS{Service: "es", Region: "r", Sign: sigv4.Sign}
	withToken := awsVariables()
	withToken["T_MCP_TOKEN"] = "a-token"
	for want, c := range map[string]struct {
		scheme string
		aws    runtimeapi.AWS
		env    map[string]string
	}{
		"--with aws":                  {gatewayScheme, runtimeapi.AWS{Region: "r"}, awsVariables()},
		"set Options.AWS.Region":      {gatewayScheme, runtimeapi.AWS{Sign: sigv4.Sign}, awsVariables()},
		"needs both":                  {gatewayScheme, ready, map[string]string{"T_MCP_AWS_SECRET_ACCESS_KEY": awsSecretKey}},
		"T_MCP_TOKEN: AWS keys are":   {gatewayScheme, ready, map[string]string{"T_MCP_TOKEN": awsSecretKey}},
		"with Options.AWS.Service":    {bearer, ready, awsVariables()},
		"Options.AWS.Service needs":   {bearer, turnedOn, nil},
		"another credential":          {bearer, turnedOn, withToken},
		"cannot sign in by NTLM":      {"{type: http, scheme: NTLM}", ready, map[string]string{"T_MCP_AUTH_S": awsSecretKey}},
		"cannot sign in by negotiate": {"{type: http, scheme: negotiate}", ready, map[string]string{"T_MCP_TOKEN": awsSecretKey}},
		"<nil>":                       {"{type: http, scheme: SCRAM-SHA-256}", ready, nil},
	} {
		h.Contains(t, startUpError(t, securedBy(c.scheme), runtimeapi.Options{AWS: c.aws}, c.env), want, "!"+awsSecretKey)
	}
}

func TestACallersOwnCredentialIsProvedAndNotSent(t *testing.T) {
	for scheme, want := range map[string]string{
		gatewayScheme:                  "Credential=ann/",
		"{type: http, scheme: digest}": `"status":200`,
		"{type: http, scheme: ntlm}":   "cannot sign in by ntlm",
	} {
		options := runtimeapi.Options{UserHeader: "X-Own", AWS: runtimeapi.AWS{Region: "r", Sign: sigv4.Sign}}
		rig, url := serveHTTP(t, h.Setup{Document: securedBy(scheme), API: echoHeaders, Options: options})
		h.Contains(t, post(t, url, callGet, "X-Own", "ann:"+awsSecretKey), want)
		for _, request := range rig.API.Requests() {
			h.Contains(t, fmt.Sprint(request.Header), "!"+awsSecretKey)
		}
	}
}
