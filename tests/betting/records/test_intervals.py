"""A mean and its 95% interval."""

import pytest

from betting.records.record import mean_of


@pytest.mark.parametrize(("values", "margin"), [([1, 3], 12.7062), ([1, 2, 3], 4.3027 / 3**0.5)])
def test_few_values_have_the_interval_of_students_table(values, margin):
    assert mean_of(values).margin == pytest.approx(margin, rel=1e-4)


def test_only_the_mean_is_written_with_a_sign():
    assert f"{mean_of([1, 3]):+.1f}" == "+2.0 ± 12.7"
