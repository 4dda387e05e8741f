package parse

import (
	"errors"
	"fmt"
)

// content returns the document if it is given in memory, and nil if it is to be read from Spec.
func (o Options) content() ([]byte, error) {
	switch {
	case o.Content != nil && o.Model != nil:
		return nil, errors.New("the document cannot be given as both Content and Model")
	case o.Content == nil && o.Model == nil && o.Spec == "":
		return nil, errors.New("no document is given")
	case o.Model == nil:
		return o.Content, nil
	}
	content, err := o.Model.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("cannot write the document as JSON: %w", err)
	}
	return content, nil
}
