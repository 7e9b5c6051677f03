package probe

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestMessageFilter(t *testing.T) {
	const limit, next = 100 << 10, `{"jsonrpc":"2.0","id":0,"method":"ping"}`
	sized := func(text string, size int) string {
		return strings.Replace(text, "PAD", strings.Repeat("x", size-len(text)+len("PAD")), 1)
	}
	const request = `{"jsonrpc":"2.0","id":1,"method":"m","params":{"a":"PAD"}}`
	for name, c := range map[string]struct {
		line     string
		accepted bool
		replyID  string
	}{
		"at the limit":   {line: sized(request, limit), accepted: true},
		"a batch":        {line: "[" + next + "]", accepted: true},
		"one byte over":  {line: sized(request, limit+1), replyID: "1"},
		"id last":        {line: sized(`{"method":"m","params":{"id":2,"a":["\"}\\","PAD"]},"id":"a\"b"}`, 3*limit), replyID: `"a\"b"`},
		"long top level": {line: sized(`{"method":"m","a":"PAD", "id" : 7}`, 3*limit), replyID: "7"},
		"long id":        {line: sized(`{"method":"m","id":"PAD"}`, 3*limit)},
		"a notification": {line: sized(`{"method":"m","params":{"id":2,"a":"PAD"}}`, 3*limit)},
		"a reply":        {line: sized(`{"id":3,"result":"PAD"}`, 3*limit)},
		"cut short":      {line: `{"jsonrpc":"2.0","id":4,"method":"m","params":{"a`, replyID: "4"},
		"wrong version":  {line: `{"jsonrpc":"1.0","id":5,"method":"m"}`, replyID: "5"},
		"not JSON":       {line: "hello"},
		"an empty batch": {line: "[]"},
	} {
		var accepted, replies, notes strings.Builder
		err := messageFilter{limit, &accepted, &replies, &notes}.run(strings.NewReader(c.line + "\n\r\n" + next))
		want := next + "\n"
		if c.accepted {
			want = c.line + "\n" + want
		}
		if !errors.Is(err, io.EOF) || accepted.String() != want || (notes.Len() == 0) != c.accepted {
			t.Errorf("%s: passed on %.100q, noted %q, ended with %v", name, accepted.String(), notes.String(), err)
		}
		if got := gjson.Get(replies.String(), "id").Raw; got != c.replyID || (replies.Len() == 0) != (got == "") {
			t.Errorf("%s: replied %q", name, replies.String())
		}
	}
}
