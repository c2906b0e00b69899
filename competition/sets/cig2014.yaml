# All thirty games of the 2014 competition.
sets: [cig2014-training, cig2014-validation, cig2014-test]
