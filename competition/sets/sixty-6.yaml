# Part 6 of the sixty-game benchmark: the CEEC 2015 validation games.
games:
  - gridphysics/lasers2
  - gridphysics/hungrybirds
  - gridphysics/cookmepasta
  - gridphysics/factorymanager
  - gridphysics/racebet2
  - gridphysics/intersection
  - gridphysics/blacksmoke
  - gridphysics/iceandfire
  - gridphysics/gymkhana
  - gridphysics/tercio
