from xml.etree import ElementTree

import pytest

from betting.errors import UserError
from tests.kit.rounds import SATURDAY, coupon
from tipster.cli.system import write_files


def test_the_file_goes_into_a_new_folder_with_word_that_no_upload_has_been_tried(tmp_path, capsys):
    write_files(coupon([[1, 2]] * 7), tmp_path / "out", SATURDAY)

    (path,) = (tmp_path / "out").iterdir()
    assert len(ElementTree.parse(path).findall(".//v75Coupon/leg")) == 7
    assert "no upload has been tried" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_the_users_to_mend(tmp_path):
    (tmp_path / "taken").touch()

    with pytest.raises(UserError, match="Name another folder"):
        write_files(coupon([[1]] * 7), tmp_path / "taken", SATURDAY)
