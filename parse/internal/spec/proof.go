package spec

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// withProof corrects a scheme that looks like a key or a token, but whose credential must only be proved, and never sent.
// node is its declaration.
func (r *reader) withProof(scheme catalog.Scheme, node *tree.Node) catalog.Scheme {
	// OpenAPI has no type for AWS's signatures. API Gateway, and others after it, mark an API key.
	marker := strings.ToLower(node.Get("x-amazon-apigateway-authtype").String())
	label := strings.ToLower(scheme.Label)
	switch {
	case marker == "awss3":
		return catalog.Scheme{Kind: catalog.AWS, Service: "s3"}
	case isSignatureV4(marker), isSignatureV4(label):
		return catalog.Scheme{Kind: catalog.AWS, Service: r.signingName()}
	case marker == "awssigv2":
		return catalog.Scheme{Kind: catalog.Unsupported, Label: "AWS Signature Version 2"}
	case label == "digest":
		return catalog.Scheme{Kind: catalog.Digest}
	case needsHandshake(label):
		return catalog.Scheme{Kind: catalog.Unsupported, Label: scheme.Label}
	}
	return scheme
}

func isSignatureV4(name string) bool {
	return slices.Contains([]string{"awssigv4", "aws_iam", "aws4-hmac-sha256", "sigv4"}, name)
}

// signingName returns the service to sign for, which a document gives only where its host names another.
func (r *reader) signingName() string {
	if name := r.Optional(r.Root.Get("info")).Get("x-aws-signingName").String(); isToken(name) {
		return name
	}
	return ""
}

// needsHandshake reports whether an HTTP scheme has no token that could be sent as it is.
// What a person would give for it is a password or a private key.
func needsHandshake(label string) bool {
	named := []string{"concealed", "hawk", "hoba", "kerberos", "mutual", "negotiate", "ntlm"}
	return slices.Contains(named, label) || strings.HasPrefix(label, "scram-")
}

// fitParametersToAWS leaves the parts of an AWS signature to the signer, where a document lists them as parameters.
func (api *API) fitParametersToAWS() {
	i := slices.IndexFunc(api.Schemes, func(s catalog.Scheme) bool { return s.Kind == catalog.AWS })
	if i < 0 {
		return
	}
	var usageKey string
	for _, scheme := range api.Schemes {
		if scheme.In == catalog.Header && strings.EqualFold(scheme.Key, "X-Api-Key") {
			usageKey = scheme.Name
		}
	}
	for _, op := range api.Operations {
		op.Parameters = slices.DeleteFunc(op.Parameters, func(p Parameter) bool {
			return p.In != catalog.Path && catalog.IsOfAWSSignature(p.Name)
		})
		op.acceptKeyWithSignature(api.Schemes[i].Name, usageKey)
		if api.Schemes[i].Service == "s3" {
			op.keepSlashesInObjectKey()
		}
	}
}

// acceptKeyWithSignature sends both where both are set up. API Gateway exports them as alternatives, and requires both.
func (o *Operation) acceptKeyWithSignature(signature, key string) {
	isAlternative := func(scheme string) bool {
		return slices.ContainsFunc(o.Security, func(r catalog.Requirement) bool { return slices.Equal(r.Schemes, []string{scheme}) })
	}
	if isAlternative(signature) && isAlternative(key) {
		o.Security = slices.Insert(o.Security, 0, catalog.Requirement{Schemes: []string{key, signature}})
	}
}

// keepSlashesInObjectKey follows S3, which signs an object's key with its slashes unescaped.
// There "/a" and "a" are two objects, so no slash may be dropped.
func (o *Operation) keepSlashesInObjectKey() {
	for i, p := range o.Parameters {
		if p.In == catalog.Path && strings.EqualFold(p.Name, "key") {
			o.Parameters[i].Encoding = catalog.Encoding{Style: catalog.Simple, Slashes: true, Exact: true}
		}
	}
}
