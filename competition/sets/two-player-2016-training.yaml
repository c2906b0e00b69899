# The training games of the 2016 two-player competition.
games:
  - 2player/akkaarrh
  - 2player/asteroids
  - 2player/captureflag
  - 2player/copsNrobbers
  - 2player/gotcha
  - 2player/klax
  - 2player/samaritan
  - 2player/sokoban
  - 2player/steeplechase
  - 2player/tron
