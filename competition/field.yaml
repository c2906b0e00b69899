# Every bundled controller on the bundled sets and the 2014 sets. It needs GVGAI_GAMES.
# A budget of advances makes the results the same on any machine.
name: field
controllers: bundled
games: [training, validation, test, cig2014]
levels: [0, 2]
seed: 2014
clocks:
  advances: 500
