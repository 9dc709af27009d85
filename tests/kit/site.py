"""Writing the stage's site, and reading its pages."""

from dataclasses import replace

from bs4 import BeautifulSoup

from tests.kit.stage import VALUE
from tipster.site import write_site


def files_in(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


def site_of(stage, open_tips=False, **context):
    folder = stage.job_context.home / "site"
    write_site(replace(stage.job_context, **context), folder, open_tips)
    return files_in(folder)


def words(page):
    return " ".join(BeautifulSoup(page, "html.parser").body.get_text(" ").split())


def win(stage, home="Ashwick"):
    stage.fixture(home, "Dunmere", odds=VALUE)
    stage.publish()
    stage.result(home, "Dunmere", 2, 0, closing=(2.0, 4.0, 4.0))
    stage.publish()
    stage.settle()
