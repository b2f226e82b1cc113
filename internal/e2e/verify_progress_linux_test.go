package e2e

import (
	"strings"
	"testing"
)

func TestVerifyNamesTheUndeclaredReadsOfACheckThatFailed(t *testing.T) {
	t.Parallel()
	dev := unservedPackages(t, twoPackages).ownCheckout()
	dev.Write("docs/prices.txt", "broken")
	told := dev.with(readsPrices).exits(10, "verify").Stderr
	contains(t, told, "outside its inputs", "Add them to the inputs of api")
	equal(t, "times that the file is named", strings.Count(told, "docs/prices.txt"), 1)
}

func TestVerifyWarnsAboutTheCheckoutOnce(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, twoPackages)
	p.repo.Write(".gitattributes", "*.bin filter=lfs\n")
	p.repo.Write("art.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:"+strings.Repeat("a", 64)+"\nsize 7\n")
	p.repo.Commit("Add a picture")
	told := p.ownCheckout().exits(10, "verify").Stderr
	p.hasRun("api web")
	equal(t, "warnings", strings.Count(told, "Git LFS pointers"), 1)
}
