# Part 3 of the sixty-game benchmark: the 2015 training puzzles.
games:
  - gridphysics/bait
  - gridphysics/boloadventures
  - gridphysics/brainman
  - gridphysics/chipschallenge
  - gridphysics/modality
  - gridphysics/painter
  - gridphysics/realportals
  - gridphysics/realsokoban
  - gridphysics/thecitadel
  - gridphysics/zenpuzzle
