package send

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	readTries        = 3
	unprocessedTries = 5
	firstBackoff     = 100 * time.Millisecond
)

// retry sends a read again after a fault that may pass.
func (d *delivery) retry(request *http.Request) (*Response, error) {
	for try := 1; ; try++ {
		response, err := d.follow(request)
		if !d.Read || try == readTries || !mayPass(response, err) {
			return response, err
		}
		wait, asked := retryAfter(response)
		if !asked {
			wait = backoff(try)
		}
		if !sleep(request.Context(), wait) {
			return response, err
		}
	}
}

// mayPass reports whether another try could end better.
func mayPass(response *Response, err error) bool {
	if err != nil {
		var fault *connectionFault
		return errors.As(err, &fault) && !fault.untrusted()
	}
	switch response.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// retryAfter returns the wait that the API asks for, if there is a response and it asks for one.
func retryAfter(response *Response) (time.Duration, bool) {
	if response == nil {
		return 0, false
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	return time.Until(date), err == nil
}

func backoff(try int) time.Duration {
	wait := firstBackoff << (try - 1)
	return wait + rand.N(wait)
}

// unprocessedBackoff does not wait after the first try, as a connection that is being retired is the usual cause.
func unprocessedBackoff(try int) time.Duration {
	if try == 1 {
		return 0
	}
	return backoff(try - 1)
}

// sleep reports whether it waited. It does not begin a wait that ctx would not outlast.
func sleep(ctx context.Context, wait time.Duration) bool {
	if deadline, limited := ctx.Deadline(); limited && time.Until(deadline) <= wait {
		return false
	}
	select {
	case <-time.After(wait):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
