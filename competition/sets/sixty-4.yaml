# Part 4 of the sixty-game benchmark: the 2014 test games.
sets: [cig2014-test]
