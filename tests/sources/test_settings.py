import os

import pytest

from godocent.base import settings as config
from godocent.base.errors import InvalidInput
from godocent.base.settings import Settings
from godocent.sources.http import file_url_path
from godocent.sources.proxy import parse_list


def fake_go(folder, version="go1.23.4", go_env=""):
    (folder / "src" / "runtime").mkdir(parents=True)
    (folder / "bin").mkdir()
    (folder / "bin" / "go").touch()
    (folder / "VERSION").write_text(f"{version}\ntime now\n")
    (folder / "go.env").write_text(go_env)
    return folder


def test_the_environment_wins_over_the_users_file_and_that_over_goroots(tmp_path):
    root = fake_go(tmp_path / "go", go_env="GOPROXY=a.test\nGOSUMDB=a\nGOTOOLCHAIN=auto\n")
    (tmp_path / "env").write_bytes(b"\xef\xbb\xbfGOPROXY=b.test\r\nGOSUMDB=b\r\n")
    env = {"PATH": str(root / "bin"), "GOENV": str(tmp_path / "env"), "GOSUMDB": "c", "GOPROXY": ""}
    go = Settings.load(env).go
    assert (go.proxy, go.sumdb, go.toolchain, go.version) == ("b.test", "c", "auto", "go1.23.4")
    sources = [go.values[name].source for name in ("GOPROXY", "GOSUMDB", "GOTOOLCHAIN")]
    assert sources == [str(tmp_path / "env"), "environment", str(root / "go.env")]


def test_go_is_found_through_a_link_and_behind_a_shim(tmp_path):
    for version in ("1.9.0", "1.24.1"):
        root = fake_go(tmp_path / "installs" / "go" / version)
    for name in ("shims", "bin"):
        (tmp_path / name).mkdir()
    (tmp_path / "shims" / "go").touch()
    (tmp_path / "bin" / "go").symlink_to(root / "bin" / "go")
    for name in ("shims", "bin"):
        assert Settings.load({"PATH": str(tmp_path / name), "GOENV": "off"}).go.goroot == str(root)


def test_without_go_there_is_no_proxy_and_a_wrong_goroot_is_named(tmp_path):
    gopath = os.pathsep.join(["/one", "/two"])
    go = Settings.load({"GOENV": "off", "GOROOT": str(tmp_path), "GOPATH": gopath}).go
    assert (go.goroot, go.proxy, go.modcache) == (None, "", "/one/pkg/mod")
    assert str(tmp_path) in go.problems[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GODOCENT_CACHE_TTL", "-1"),
        ("GODOC_MCP_REQUEST_TIMEOUT", "0"),
        ("GODOCENT_CACHE_MAX_MB", "nan"),
        ("GODOCENT_OFFLINE", "maybe"),
        ("GODOCENT_LOG_LEVEL", "loud"),
        ("GODOCENT_PKGSITE_URL", "ftp://me:secret@host"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InvalidInput, match=name) as caught:
        Settings.load({name: value})
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "proxy",
    [
        "https://me:secret@a.test,direct",
        "me:secret@a.test",
        "https://a.test|https://me:se,cret@b.test",
        "https://me:p@secret@a.test",
        "https://me:secret@a.test/x@v/",
    ],
)
def test_credentials_are_in_nothing_that_is_shown(proxy):
    settings = Settings.load({"GOPROXY": proxy, "GOENV": "off"})
    assert "cret" not in f"{settings!r} {settings.go.values}"


def test_private_globs_match_leading_elements():
    settings = Settings.load({"GOPRIVATE": "*.corp.test,a.org/team/", "GOENV": "off"})
    assert all(map(settings.is_private, ["git.corp.test/x/y", "a.org/team", "a.org/team/z"]))
    assert not any(map(settings.is_private, ["corp.test", "a.org/teams", "a.org", "x/a.corp.test"]))


def test_the_proxy_list_ends_at_a_keyword():
    servers, end = parse_list("a.test|file:///p/, direct,b.test")
    assert (servers, end) == ([("https://a.test", True), ("file:///p", False)], "direct")
    with pytest.raises(InvalidInput):
        parse_list("nonsense")


def test_each_system_has_its_own_folders(tmp_path):
    env = {"HOME": "/h", "USERPROFILE": str(tmp_path), "APPDATA": "/roaming"}
    assert config.go_env_file(env, "linux") == "/h/.config/go/env"
    assert config.go_env_file(env, "darwin") == "/h/Library/Application Support/go/env"
    assert config.go_env_file(env, "win32") == "/roaming/go/env"
    assert config.netrc_file(env, "win32") == str(tmp_path / ".netrc")
    (tmp_path / "_netrc").touch()
    assert config.netrc_file(env, "win32") == str(tmp_path / "_netrc")


def test_file_urls_take_drive_letters_and_shares():
    assert file_url_path("file:///C:/my%20proxy/a", windows=True) == "C:\\my proxy\\a"
    assert file_url_path("file://host/share/a", windows=True) == "\\\\host\\share\\a"
    assert file_url_path("file:///caf%C3%A9/!a", windows=False) == "/café/!a"
