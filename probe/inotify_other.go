//go:build !linux

package probe

import (
	"errors"

	"example.com/st/evidence"
)

// Default is the back end that needs no privileges. Here there is none.
const Default = evidence.NoProbe

func (*Watch) inotify(*tree, *throttle) (func(), error) {
	return nil, errors.New("inotify exists only on Linux")
}
