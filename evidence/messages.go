package evidence

import (
	"encoding/binary"
	"errors"
	"math"
)

// MessageID is the hash of a model message's id, the same in every copy. Zero is no message.
type MessageID uint64

// Message is one model response.
type Message struct {
	ID     MessageID
	Tokens Tokens
}

// Messages are most of the store, and every report loads them all. They are
// stored packed, which loads several times as fast as a CBOR array of each.
type Messages []Message

// A packed message is its id in eight bytes, and then so many varints.
const idBytes, packedNumbers = 8, 5

var errPacking = errors.New("its messages are cut short")

// MarshalBinary packs the messages, after their number.
func (m Messages) MarshalBinary() ([]byte, error) {
	packed := binary.AppendUvarint(make([]byte, 0, 20*len(m)), uint64(len(m)))
	for _, message := range m {
		t := message.Tokens
		packed = binary.LittleEndian.AppendUint64(packed, uint64(message.ID))
		for _, n := range [packedNumbers]uint64{uint64(t.Input), uint64(t.Output), uint64(t.CacheRead), uint64(t.CacheWrite), math.Float64bits(t.CostUSD)} {
			packed = binary.AppendUvarint(packed, n)
		}
	}
	return packed, nil
}

// UnmarshalBinary undoes MarshalBinary.
func (m *Messages) UnmarshalBinary(packed []byte) error {
	count, at := binary.Uvarint(packed)
	if at <= 0 || count > uint64(len(packed)/(idBytes+packedNumbers)) {
		return errPacking
	}
	*m = make(Messages, count)
	for i := range *m {
		if len(packed) < at+idBytes {
			return errPacking
		}
		id := binary.LittleEndian.Uint64(packed[at:])
		at += idBytes
		var n [packedNumbers]uint64
		for j := range n {
			var size int
			if n[j], size = binary.Uvarint(packed[at:]); size <= 0 {
				return errPacking
			}
			at += size
		}
		(*m)[i] = Message{MessageID(id), Tokens{
			Input: int64(n[0]), Output: int64(n[1]), CacheRead: int64(n[2]), CacheWrite: int64(n[3]), CostUSD: math.Float64frombits(n[4]),
		}}
	}
	return nil
}

// DistinctMessages joins lists of messages and drops the copies, keeping the largest usage of each:
// agents log a message more than once, and some copies carry a partial or zeroed count.
func DistinctMessages(lists ...Messages) Messages {
	total := 0
	for _, list := range lists {
		total += len(list)
	}
	at := make(map[MessageID]int, total)
	distinct := make(Messages, 0, total)
	for _, list := range lists {
		for _, message := range list {
			if i, seen := at[message.ID]; !seen {
				at[message.ID] = len(distinct)
				distinct = append(distinct, message)
			} else if message.Tokens.Total() > distinct[i].Tokens.Total() {
				distinct[i] = message
			}
		}
	}
	return distinct
}

// SumTokens sums the usage of messages.
func SumTokens(messages Messages) Tokens {
	var sum Tokens
	for _, message := range messages {
		sum.Add(message.Tokens)
	}
	return sum
}
