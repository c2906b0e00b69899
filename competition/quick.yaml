# What `gvgai compete` plays when given no file: about a minute of CPU time.
name: quick
controllers: bundled
games: training
levels: [0]
max_ticks: 500
clocks:
  act_ms: 2
  grace_ms: 498 # on so short a clock a hiccup is no one's fault: it costs the tick, not the episode
  construct_ms: 100
