# Part 2 of the sixty-game benchmark: the 2014 validation games.
sets: [cig2014-validation]
