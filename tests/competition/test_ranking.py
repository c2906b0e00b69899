import numpy as np
import pytest

from gvgai.competition import ranking

# The points in each test game and in all, in the order of the final ranking, from Perez et al.,
# "The 2014 General Video Game Playing Competition", IEEE TCIAIG 8(3), 2016.
FINAL_2014 = """
    25  0 25  0 25 10 15 25 25  8  158
    18  6 18 25 15  6 18 18 12 12  148
    10 18  6  4 18 25  6 12  0  0   99
     6 25  0 12 10  8  0 10  6  0   77
    12  0  4 15  4 15 10  4  4  0   68
     2 12  8  1  8  4  8  6 10  2   61
    15  0  1  2 12 12  2 15  0  0   59
     0  8 15  0  0  1  1  0  2 25   52
     0  6 10  0  0  0 12  0 15  6   49
     0  0  0 10  0  0  0  1 18 18   47
     8  8  0  0  1 18  4  8  0  0   47
     4 10 12  0  0  2  0  0  8  4   40
     1  6  0  0  6  0 25  0  0  1   39
     0 15  0 18  2  0  0  0  0  0   35
     0  6  0  8  0  0  0  0  1 15   30
     0  6  0  0  0  0  0  0  1 10   17
     0  0  2  6  0  0  0  2  1  0   11
     0  4  0  0  0  0  0  0  0  0    4
"""


@pytest.mark.parametrize("seed", range(3))
def test_the_final_table_of_2014_follows_from_its_places(seed):
    table = np.array(FINAL_2014.split(), int).reshape(18, 11)
    place_of = {points: place for place, points in enumerate([25, 18, 15, 12, 10, 8, 6, 4, 2, 1, 0], 1)}
    order = np.random.default_rng(seed).permutation(18)
    places = np.vectorize(place_of.get)(table[order, :10]).T
    assert ranking.points_for(places).sum(axis=0).tolist() == table[order, 10].tolist()
    assert ranking.overall_ranks(places).tolist() == (order + 1).tolist()  # tenth and eleventh by count-back


def test_a_game_ranks_by_wins_then_score_then_time():
    wins, score, time = np.array([[1, 2, 2, 2], [99, 5, 6, 5], [1, 30, 50, 20]], float)
    assert ranking.game_places(wins, score, time).tolist() == [4, 3, 1, 2]


def test_ties_share_a_place_and_the_next_places_are_skipped():
    places = ranking.places([np.array([9, 8, 7, 6, 5, 5, 5, 4, 3, 2, 1, 0])])
    assert ranking.points_for(places).tolist() == [25, 18, 15, 12, 10, 10, 10, 4, 2, 1, 0, 0]


def test_the_order_of_adding_fractions_breaks_no_tie():
    scores = np.array([0.1 + 0.2 + 0.3, 0.3 + 0.2 + 0.1])
    assert ranking.game_places(np.zeros(2), scores, np.zeros(2)).tolist() == [1, 1]


def test_early_wins_and_late_losses_count_least():
    assert ranking.counted_time(True, 10, 2001) < ranking.counted_time(True, 20, 2001)
    assert ranking.counted_time(False, 20, 2001) < ranking.counted_time(False, 10, 2001)


def test_count_back_goes_on_past_the_points_and_can_end_in_a_tie():
    assert ranking.overall_ranks(np.array([[1, 2, 12, 11], [2, 1, 13, 14]])).tolist() == [1, 1, 4, 3]


def test_resampling_is_sure_of_a_clear_lead_and_unsure_of_a_split():
    def game(*wins):
        return np.array([[wins] * 4, np.zeros((4, 3)), np.zeros((4, 3))])

    ranks = ranking.resampled_ranks([game(1, 0.5, 0), game(1, 0, 0.5)] * 3)
    assert (ranks[:, 0] == 1).all()
    assert 0.25 < (ranks[:, 1] == 3).mean() < 0.45  # it loses 4 or more of 6 games with probability 11/32


def test_wilson_intervals():
    assert ranking.wilson_interval(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert ranking.wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
