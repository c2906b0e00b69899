# The test games of the 2014 competition.
games:
  - gridphysics/roguelike
  - gridphysics/surround
  - gridphysics/catapults
  - gridphysics/plants
  - gridphysics/plaqueattack
  - gridphysics/jaws
  - gridphysics/labyrinth
  - gridphysics/boulderchase
  - gridphysics/escape
  - gridphysics/lemmings
