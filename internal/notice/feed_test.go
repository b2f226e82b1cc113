package notice

import "testing"

func TestAWatcherResumesOrIsToldToStartOver(t *testing.T) {
	feed := NewFeed()
	opening, changed := feed.After("")
	for i := range kept {
		feed.Publish(Notice{Topic: Log, Sequence: int64(i)})
	}
	<-changed
	items, _ := feed.After(opening[0].Cursor)
	if len(items) != kept || items[0].Notice.Sequence != 0 {
		t.Fatalf("resumed with %d notices", len(items))
	}
	if rest, _ := feed.After(items[kept-1].Cursor); len(rest) != 0 {
		t.Fatalf("repeated %v", rest)
	}

	feed.Publish(Notice{Topic: Log})
	elsewhere, _ := NewFeed().After("")
	for _, cursor := range []string{"", opening[0].Cursor, elsewhere[0].Cursor, feed.epoch + "-1", feed.epoch + "999999"} {
		if items, _ := feed.After(cursor); len(items) != 1 || items[0].Notice.Topic != Reset {
			t.Errorf("%q: got %d notices, want one reset", cursor, len(items))
		}
	}
}
