"""A site's folder is replaced whole or not at all, and nothing else is ever deleted."""

from contextlib import chdir

import pytest

from betting.errors import UserError
from web.site import folder

OLD, NEW = [("index.html", "old"), ("gone.html", "old")], [("index.html", "new")]


def tree(root):
    return {str(path.relative_to(root)): path.is_file() and path.read_text() for path in root.rglob("*")}


@pytest.fixture
def site(tmp_path):
    folder.replace(tmp_path / "site", OLD, "1")
    return tmp_path / "site"


def test_a_new_site_leaves_nothing_of_the_old_or_of_a_killed_run_but_keeps_the_mode(site):
    site.chmod(0o750)
    (site.parent / ".site.tipster-work/new").mkdir(parents=True)

    folder.replace(site, NEW, "2")

    assert tree(site.parent).keys() == {"site", "site/index.html", "site/.tipster-site"}
    assert ((site / "index.html").read_text(), folder.edition_of(site), site.stat().st_mode & 0o777) == (
        "new",
        "2",
        0o750,
    )


def test_a_failure_half_way_leaves_the_old_site_as_it_was(site):
    def files():
        yield from NEW
        raise OSError("No space left on device")

    before = tree(site.parent)
    with pytest.raises(OSError, match="No space"):
        folder.replace(site, files(), "2")

    assert tree(site.parent) == before


@pytest.mark.parametrize(
    ("theirs", "target", "said"),
    [
        ("mine/index.html", "mine", "holds 'index.html'"),
        ("mine/.tipster-site", "mine", "holds '.tipster-site'"),
        ("site/CNAME", "site", "holds 'CNAME'"),
        ("site/.git/config", "site", "holds '.git'"),
        ("notes.txt", "notes.txt", "is a file"),
    ],
)
def test_what_tipster_did_not_write_is_refused_by_name_and_kept(site, theirs, target, said):
    (site.parent / theirs).parent.mkdir(exist_ok=True)
    (site.parent / theirs).write_text("mine")
    before = tree(site.parent)

    with pytest.raises(UserError, match=said):
        folder.replace(site.parent / target, NEW, "2")

    assert tree(site.parent) == before


def test_a_file_that_is_put_there_while_the_site_is_written_is_kept(site):
    def files():
        (site / "CNAME").write_text("mine")
        yield from NEW

    with pytest.raises(UserError, match="CNAME"):
        folder.replace(site, files(), "2")

    assert (site / "CNAME").exists()


def test_a_link_to_the_folder_stays_a_link(site):
    (link := site.parent / "link").symlink_to(site)

    folder.replace(link, NEW, "2")

    assert link.is_symlink() and (site / "index.html").read_text() == "new"


def test_the_current_folder_is_not_replaced_under_the_shell(site):
    with chdir(site), pytest.raises(UserError, match="the current folder"):
        folder.replace(site, NEW, "2")
