package config

import "cmp"

// Team says where the user's team keeps its files. Only the user's file sets it.
type Team struct {
	// Push is pushed to once a day, and read. Read is only read.
	Push, Read string
}

// Address is that of the team, or empty.
func (t Team) Address() string { return cmp.Or(t.Push, t.Read) }

func address(to *string) setter {
	return func(value any) string {
		if *to, _ = value.(string); *to == "" {
			return `a folder or a git URL, such as "git@example.com:team/counts.git"`
		}
		return ""
	}
}
