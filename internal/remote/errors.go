package remote

import "github.com/gosql/gosql/internal/codec"

// portable returns err if it can travel, or else its text around those of its causes that can.
func portable(err error) error {
	if _, refusal := codec.Marshal(err); refusal == nil {
		return err
	}
	standIn := &standInError{text: err.Error()}
	switch wrapper := err.(type) { //nolint:errorlint // This walks the chain itself.
	case interface{ Unwrap() error }:
		standIn.add(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		standIn.add(wrapper.Unwrap()...)
	}
	return standIn
}

type standInError struct {
	text   string
	causes []error
}

func (e *standInError) add(causes ...error) {
	for _, cause := range causes {
		if cause != nil {
			e.causes = append(e.causes, portable(cause))
		}
	}
}

func (e *standInError) Error() string   { return e.text }
func (e *standInError) Unwrap() []error { return e.causes }
