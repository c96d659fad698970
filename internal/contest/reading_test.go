package contest

import "testing"

func TestThoseWhoWaitShareOnlyAReadingBegunAfterTheyAsked(t *testing.T) {
	t.Parallel()
	c := start(t, opened(t, ""), "spring", Settings{})
	retitle := func(title string) { c.set(func(s *Settings) { s.Title = title }) }
	titleFor := func(asked int64) string { return must(c.readAfter(t.Context(), asked)).Settings.Title }

	retitle("first")
	asked := c.readsBegun.Load()
	equal(t, "the title for the first who waited", titleFor(asked), "first")
	begun := c.readsBegun.Load()
	equal(t, "the title for the next", titleFor(asked), "first")
	equal(t, "the reads that it took", c.readsBegun.Load()-begun, 0)

	retitle("second")
	equal(t, "the title for one who asks after a change", c.state().Title, "second")
}
