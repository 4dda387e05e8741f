// Package sigv4 signs a server's requests with AWS Signature Version 4. It is optional, as it needs AWS's library.
//
//	server, err := runtimeapi.New(catalog, runtimeapi.Options{AWS: runtimeapi.AWS{Sign: sigv4.Sign}})
//
// It uses only that library's signer, so it reads no variable or profile of AWS's, and asks no metadata service.
package sigv4

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// Sign adds a signature to the headers of a request, whose body it reads by GetBody. It also writes the query, and for
// S3 the path, in the spelling that is signed. It leaves alone a request for a presigned URL, as AWS refuses two signatures.
func Sign(request *http.Request, with runtimeapi.AWSSigning) error {
	// The signer would silently drop a pair that it cannot parse, such as one with a semicolon.
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, ";", "%3B")
	query, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return fmt.Errorf("the query cannot be signed: %w", err)
	}
	if query.Has("X-Amz-Signature") {
		return nil
	}
	payloadHash, err := hashBody(request)
	if err != nil {
		return fmt.Errorf("the body cannot be signed: %w", err)
	}
	request.Header.Set("X-Amz-Content-Sha256", payloadHash) // S3 and a few others require it, and the rest allow it

	// Other services sign the path escaped once more. S3 signs it as it is, in one spelling.
	isS3 := with.Service == "s3" || strings.HasPrefix(with.Service, "s3-") || with.Service == "s3express"
	if isS3 {
		request.URL.RawPath = s3Path(request.URL)
	}
	signer := v4.NewSigner(func(options *v4.SignerOptions) { options.DisableURIPathEscaping = isS3 })
	keys := aws.Credentials{AccessKeyID: with.AccessKeyID, SecretAccessKey: with.SecretAccessKey, SessionToken: with.SessionToken}
	return signer.SignHTTP(request.Context(), keys, request, payloadHash, with.Service, with.Region, time.Now())
}

func hashBody(request *http.Request) (string, error) {
	hash := sha256.New()
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return "", err
		}
		defer body.Close()
		if _, err := io.Copy(hash, body); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// s3Path escapes all but the unreserved characters of each segment. An escaped slash stays so, or a bucket's name could hold a key.
func s3Path(address *url.URL) string {
	segments := strings.Split(address.EscapedPath(), "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment) // EscapedPath is always well formed
		segments[i] = httpbinding.EscapePath(plain, true)
	}
	return strings.Join(segments, "/")
}
