from retrobasic.cli import main


def test_rolls_are_not_dropped_in_silence_when_odds_are_asked_for(capsys):
    assert main(["dice", "2d6", "--odds", "--rolls", "3"]) == 2
    assert "--rolls" in capsys.readouterr().err
