package workdir

import "testing"

func TestRemoteID(t *testing.T) {
	const shop = "example.com/team/shop"
	for address, want := range map[string]string{
		"https://example.com/team/shop": shop, "https://ana:word@Example.com/Team/shop.git/": shop, "git@example.com:team/shop.git": shop,
		"ssh://git@example.com:2222/team/shop.git": shop, "example.com:team/shop": shop, "https://example.com/team/shop?token=word": shop,
		"/srv/shop.git/": "/srv/shop.git", "file:///srv/shop": "/srv/shop", "../shop": "/work/shop",
		"": "", "ext::ssh -i word host": "", "ana:word@example.com:team/shop": "", "https://ana:wo/rd@example.com/shop": "",
	} {
		if got := RemoteID(address, "/work/clone"); got != want {
			t.Errorf("%q is %q, want %q", address, got, want)
		}
	}
}

func TestChooseRemote(t *testing.T) {
	for list, want := range map[string]string{
		"remote.fork.url\na\x00remote.origin.url\nb\x00": "b", "remote.fork.url\na\x00remote.other.url\nb\x00": "a", "": "",
	} {
		if got := chooseRemote(list); got != want {
			t.Errorf("%q gave %q, want %q", list, got, want)
		}
	}
}
