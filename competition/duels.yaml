# A round robin on the two-player games, with both seatings.
name: duels
controllers: [random, onestep, rhea, mcts, olets]
games: two-player
levels: [0, 1]
max_ticks: 500
clocks: {advances: 100}
