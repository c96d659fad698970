package text

import "strings"

// Abbreviate cuts clean names to a width, so that they still differ: each keeps
// its start, and its end or else the part where it departs from the most similar name.
func Abbreviate(names []string, width int) []string {
	short := make([]string, len(names))
	taken := map[string]int{}
	for i, name := range names {
		short[i] = startAndEnd(name, width)
		taken[short[i]]++
	}
	for i, name := range names {
		if taken[short[i]] == 1 || short[i] == name {
			continue
		}
		head := fitting(name, width/3)
		departure := max(len(head), sharedStart(names, i))
		leadIn := fittingEnd(name[len(head):departure], width/3)
		room := width - Width(head) - 1
		short[i] = head + "…" + Shorten(leadIn+name[departure:], room)
	}
	return short
}

// startAndEnd cuts the middle out of a name that is too wide.
func startAndEnd(name string, width int) string {
	if Width(name) <= width {
		return name
	}
	head := fitting(name, width/2)
	room := width - Width(head) - 1
	return head + "…" + fittingEnd(name[len(head):], room)
}

// sharedStart gives the length, in bytes, of the longest run of whole characters
// with which one of the names begins as another does.
func sharedStart(names []string, place int) (length int) {
	name := names[place]
	for i, other := range names {
		for i != place && length < len(name) {
			longer := length + len(firstCharacter(name[length:]))
			if !strings.HasPrefix(other, name[:longer]) {
				break
			}
			length = longer
		}
	}
	return length
}

// fittingEnd gives the longest end of the text that fits.
func fittingEnd(text string, width int) string {
	for text != "" && Width(text) > width {
		text = strings.TrimPrefix(text, firstCharacter(text))
	}
	return text
}

func firstCharacter(text string) string { return fitting(text, 0) }
