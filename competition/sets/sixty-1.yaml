# Part 1 of the sixty-game benchmark: the 2014 training games.
sets: [cig2014-training]
