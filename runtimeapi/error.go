package runtimeapi

import (
	"errors"
	"fmt"
)

// Delivery is what is known of whether a request reached the API.
type Delivery string

// The values of Delivery.
const (
	// NotSent means that the API never got the request, so nothing has changed and the call is safe to repeat.
	NotSent Delivery = "not sent"
	// Answered means that the API got the request and answered. Error.Reply has the answer.
	Answered Delivery = "answered"
	// Unknown means that the API may have got the request. Check with a read before you repeat a write.
	Unknown Delivery = "unknown"
)

// Error is the failure of a call. Every error of Server.Do and Server.DoAll is one.
//
//	var failure *Error
//	if errors.As(err, &failure) && failure.Delivery == NotSent {
//		// Nothing has changed.
//	}
type Error struct {
	// Delivery says whether the request reached the API.
	Delivery Delivery
	// Reply is set if Delivery is Answered. Its status is 400 or more, or it is incomplete, or middleware rejected it.
	Reply *Reply
	// Err is the cause. Its text is written for a model, and says what to do next.
	Err error
}

// Error returns the text of the cause.
func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// notSent returns the Error for a call that ended before its request left.
func notSent(cause error) *Error {
	return &Error{Delivery: NotSent, Err: &notSentError{cause}}
}

// notSentError adds the words that tell a model that its call is safe to repeat.
type notSentError struct{ cause error }

func (e *notSentError) Error() string { return "nothing was sent: " + e.cause.Error() }

func (e *notSentError) Unwrap() error { return e.cause }

// asOneOfMany rewords an error for one call among others, of which some may have been sent.
func asOneOfMany(err error, what string) error {
	var unsent *notSentError
	if errors.As(err, &unsent) {
		return fmt.Errorf("%s was not sent: %w", what, unsent.cause)
	}
	return err
}
