package runtimeapi

import (
	"errors"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

func (o *Options) naming() setting.Naming {
	if o.NameFlags {
		return setting.ByFlag
	}
	return setting.ByOption
}

// nameSettingsIn returns the error of a call, with its advice for the operator in that person's terms. An *Error stays one.
func (s *Server) nameSettingsIn(err error) error {
	if err == nil {
		return nil
	}
	naming := s.options.naming()
	var failure *Error
	if errors.As(err, &failure) {
		failure.Err = naming.Advice(failure.Err)
	}
	return naming.Advice(err)
}
