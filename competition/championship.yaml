# The form of the 2014 competition, on the bundled games and with its clocks. It takes many hours of CPU time.
name: championship
controllers: bundled
phases:
  training: {games: training}
  validation: {games: validation}
  test: {games: test, repetitions: 10}
