package wording

import (
	"fmt"
	"strconv"
)

// Number shortens a large figure: 950, 2.1k, 48k, 1.3M.
func Number[N int | int64](n N) string {
	switch f := float64(n); {
	case n < 1000:
		return strconv.FormatInt(int64(n), 10)
	case n < 9950:
		return fmt.Sprintf("%.1fk", f/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fk", f/1e3)
	case n < 999_950_000:
		return fmt.Sprintf("%.1fM", f/1e6)
	default:
		return fmt.Sprintf("%.1fG", f/1e9)
	}
}
