package chars

import (
	"strings"
	"testing"
)

func TestASCIIGoesByTheAgentsOwnRule(t *testing.T) {
	for n := range 40 {
		for tokenizer, each := range map[Tokenizer]int{Anthropic: 3, OpenAI: 4, Google: 4, AnyModel: 4} {
			if got, want := tokenizer.Tokens(strings.Repeat("a", n)), (n+each-1)/each; got != want {
				t.Errorf("%d letters are %d tokens for tokenizer %d, want %d", n, got, tokenizer, want)
			}
		}
	}
}

// The counts are those of the real tokenizers. A single sentence strays further than a whole skill.
func TestTokensAreNearATokenizersCount(t *testing.T) {
	for text, counts := range map[string]rates{
		"根据已合并的更改起草发布说明。当用户要求编写发布说明或更新日志时使用。":                                   {29, 24, 22},
		"マージされた変更からリリースノートの下書きを作成します。変更履歴を求められたときに使います。":                        {43, 33, 21},
		"병합된 변경 사항으로 릴리스 노트 초안을 작성합니다. 변경 기록을 요청할 때 사용하세요.":                     {44, 25, 25},
		"Составляет черновик заметок о выпуске по принятым изменениям в ветке.": {36, 21, 19},
		"Συντάσσει σημειώσεις έκδοσης από τις αλλαγές που έχουν συγχωνευθεί.":   {82, 23, 25},
		"يكتب مسودة ملاحظات الإصدار من التغييرات التي تم دمجها في الفرع.":       {55, 22, 21},
		"כותב טיוטה של הערות גרסה מתוך השינויים שמוזגו לענף הראשי.":             {50, 23, 26},
		"मर्ज किए गए बदलावों से रिलीज़ नोट्स का मसौदा तैयार करता है।":           {66, 19, 16},
		"ร่างบันทึกประจำรุ่นจากการเปลี่ยนแปลงที่รวมเข้ามาแล้ว ใช้เมื่อผู้ใช้ขอให้สรุปคอมมิต แก้ไขแท็ก หรือเขียนประกาศเวอร์ชันใหม่": {213, 54, 33},
		"Soạn ghi chú phát hành từ những thay đổi đã được hợp nhất.": {41, 15, 15},
		"✅ Done 🚀 Shipped 🐛 Fixed 📝 Noted":                           {17, 14, 13},
	} {
		for tokenizer, want := range counts {
			if got := Tokenizer(tokenizer).Tokens(text); 100*got < 65*want || 100*got > 135*want {
				t.Errorf("%s: %d tokens for tokenizer %d, which counts %d", text, got, tokenizer, want)
			}
		}
		if got := AnyModel.Tokens(text); got < Google.Tokens(text)*9/10 || got > Anthropic.Tokens(text) {
			t.Errorf("%s: %d tokens is not between the others", text, got)
		}
	}
}

func TestTokensOfOddBytes(t *testing.T) {
	for text, want := range map[string]int{"\xff": 2, "\u0080": 1, "\U0010FFFF": 2, "12345678汉12345678": 7} {
		if got := Anthropic.Tokens(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
