# The training games of the 2014 competition.
games:
  - gridphysics/aliens
  - gridphysics/boulderdash
  - gridphysics/butterflies
  - gridphysics/chase
  - gridphysics/frogs
  - gridphysics/missilecommand
  - gridphysics/portals
  - gridphysics/sokoban
  - gridphysics/survivezombies
  - gridphysics/zelda
