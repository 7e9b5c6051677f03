package view

// First returns the first n items, or all for 0, as --limit does.
func First[T any](items []T, n int) []T {
	if n <= 0 {
		return items
	}
	return items[:min(n, len(items))]
}

// Last is First for the end of a list.
func Last[T any](items []T, n int) []T {
	if n <= 0 {
		return items
	}
	return items[max(0, len(items)-n):]
}
