from banyan_desktop.kernel.change.mutants import Mutant, spread_over_lines


def test_every_line_is_tried_once_before_any_is_tried_again():
    places = [("a.rs", 1), ("a.rs", 1), ("a.rs", 1), ("a.rs", 2), ("b.rs", 2), ("b.rs", 2)]
    mutants = [Mutant(*place, text) for place, text in zip(places, "abcdef", strict=True)]
    assert "".join(one.text for one in spread_over_lines(mutants)) == "adebfc"
