# The champion on the sixty-game benchmark, at the standard clocks. It needs GVGAI_GAMES.
name: sixty
games: sixty
levels: [0, 1, 2, 3, 4]
repetitions: 1
seed: 2016
controllers: [champion]
