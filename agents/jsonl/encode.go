package jsonl

import "github.com/go-json-experiment/json"

// Encode writes a value compactly, with the keys of maps sorted. It is empty for what JSON
// cannot hold, such as text that is not UTF-8.
func Encode(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true))
	return string(text)
}
