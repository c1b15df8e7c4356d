from cardhall_tournament.ratings.paired_rounds import Round, WinChances


def test_a_game_of_penalties_ends_when_the_lowest_score_reaches_the_target():
    rounds = [Round(1, 0, (0, 0), points, 1, 0) for points in ((0, -26), (-26, 0))]
    chances = WinChances(rounds, -100, 200)
    over, goes_on = (Round(5, 0, (-80, low), (0, -26), 1, 0) for low in (-74, -73))
    assert chances.after(over)[1] == 1
    assert 0.4 < chances.after(goes_on)[1] < 0.6
