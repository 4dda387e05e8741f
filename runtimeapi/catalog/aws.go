package catalog

import (
	"slices"
	"strings"
)

// SignsForAWS reports whether the document asks for AWS Signature Version 4.
func (c *Catalog) SignsForAWS() bool {
	return slices.ContainsFunc(c.Schemes, func(s Scheme) bool { return s.Kind == AWS })
}

// IsOfAWSSignature reports whether a header or query parameter of this name is a part of an AWS Signature Version 4.
func IsOfAWSSignature(name string) bool {
	switch strings.ToLower(name) {
	case "x-amz-algorithm", "x-amz-content-sha256", "x-amz-credential", "x-amz-date", "x-amz-expires",
		"x-amz-security-token", "x-amz-signature", "x-amz-signedheaders":
		return true
	}
	return false
}
