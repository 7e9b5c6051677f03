package edit

import (
	"fmt"
	"strings"
)

// Revert plans to take back a change that was made, byte for byte. It fails if the file has changed since.
func (d *Editor) Revert(made FileChange) error {
	if made.Copy != "" {
		return fmt.Errorf("the copy at %s cannot be put back as it was; `st off --keep` makes one again", made.Copy)
	}
	now, _, err := read(made.Path)
	if err != nil {
		return err
	} else if now.Before != made.After || now.Creates != made.Removes {
		return fmt.Errorf("%s has changed since, so st leaves it as it is", made.Path)
	}
	back := made.reversed()
	for _, line := range made.Summary {
		sign, rest, _ := strings.Cut(line, " ")
		back.Summary = append(back.Summary, strings.NewReplacer("+", "-", "-", "+").Replace(sign)+" "+rest)
	}
	d.own = append(d.own, back)
	return nil
}
