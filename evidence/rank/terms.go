package rank

// Terms turns text into the stems that the ranker compares, and remembers the words that it has met.
type Terms map[string]string

// Each visits the stem of each word that says something.
func (t Terms) Each(text string, visit func(stem string)) {
	eachWord(text, func(word string) {
		term, met := t[word]
		if !met {
			term = stem(word)
			t[word] = term
		}
		if term != "" {
			visit(term)
		}
	})
}
