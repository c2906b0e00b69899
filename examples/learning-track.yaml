# A learning track: nobody may plan, and the ranking comes from levels that nobody has trained on.
# For a real event, give the test phase level files of your own, as in levels: [secret/a.txt, secret/b.txt].
name: Learning track
forward_model: false
controllers: [random, donothing] # add the entries' folders here
repetitions: 5
phases:
  training: { games: mower, levels: [0, 1, 2] }
  test: { games: mower, levels: [3, 4] }
