package git

import (
	"strconv"
	"testing"
	"unicode/utf8"
)

func FuzzStatusRecords(f *testing.F) {
	for _, seed := range []string{"# branch.oid (initial)", "# branch.head main", "1 .M N... 100644 100644 100644 a b caf\xe9", "u UU S.M. 1 2 3 4 a b c d", "? a b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, record string) {
		st := &status{}
		if _ = st.add(record); !utf8.ValidString(st.branch) {
			t.Errorf("%q gave the branch %q", record, st.branch)
		}
		if quoted := quotePath(record); quoted != record {
			if back, err := strconv.Unquote(quoted); back != record {
				t.Errorf("%q was quoted as %s: %v", record, quoted, err)
			}
		}
	})
}
