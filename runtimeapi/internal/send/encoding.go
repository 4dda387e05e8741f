package send

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// mostEncodings bounds the decompressors of one body, each of which takes memory.
const mostEncodings = 4

// acceptGzip asks for gzip where net/http would. A range of a compressed body could not be decompressed.
func acceptGzip(request *http.Request) {
	chosen := request.Header.Get("Accept-Encoding") != "" || request.Header.Get("Range") != ""
	if !chosen && request.Method != http.MethodHead {
		request.Header.Set("Accept-Encoding", "gzip")
	}
}

// decompress returns the body with each of its content encodings undone, and removes the headers that described them.
func decompress(answer *http.Response) (io.Reader, error) {
	encodings := contentEncodings(answer.Header)
	if encodings == nil {
		return answer.Body, nil
	}
	buffered := bufio.NewReader(answer.Body)
	if _, err := buffered.Peek(1); errors.Is(err, io.EOF) {
		// The answer to HEAD, or a 304, names the encoding of a body that it does not have.
		return http.NoBody, nil
	} else if err != nil {
		return nil, err
	}
	if len(encodings) > mostEncodings {
		return nil, unreadableError(fmt.Sprintf("it encoded the body more than %d times", mostEncodings))
	}

	body := io.Reader(buffered)
	for _, encoding := range slices.Backward(encodings) {
		var err error
		if body, err = newDecompressor(encoding, body); err != nil {
			return nil, err
		}
	}
	answer.Header.Del("Content-Encoding")
	answer.Header.Del("Content-Length")
	answer.ContentLength = -1
	return body, nil
}

// contentEncodings returns the encodings in the order in which they were applied.
func contentEncodings(header http.Header) []string {
	var encodings []string
	for _, list := range header["Content-Encoding"] {
		for name := range strings.SplitSeq(list, ",") {
			switch name = strings.ToLower(strings.TrimSpace(name)); name {
			case "", "identity":
			case "none", "utf-8", "utf8", "iso-8859-1", "us-ascii", "binary", "7bit", "8bit", "chunked", "aws-chunked":
				// Servers put these here by mistake, over a body that is plain.
			default:
				encodings = append(encodings, name)
			}
		}
	}
	return encodings
}

func newDecompressor(encoding string, body io.Reader) (io.Reader, error) {
	switch encoding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		// The standard means zlib, but some servers send the bare stream.
		buffered := bufio.NewReader(body)
		if start, _ := buffered.Peek(2); isZlibHeader(start) {
			return zlib.NewReader(buffered)
		}
		return flate.NewReader(buffered), nil
	}
	return nil, unreadableError(fmt.Sprintf(
		"it sent the body in the encoding %.40q, and this server can decode only gzip and deflate", encoding))
}

// isZlibHeader checks the method and the checksum of RFC 1950, section 2.2.
func isZlibHeader(start []byte) bool {
	return len(start) == 2 && start[0]&0x0f == 8 && binary.BigEndian.Uint16(start)%31 == 0
}
