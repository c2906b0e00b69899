# Part 5 of the sixty-game benchmark: the GECCO 2015 test games.
games:
  - gridphysics/solarfox
  - gridphysics/defender
  - gridphysics/enemycitadel
  - gridphysics/crossfire
  - gridphysics/lasers
  - gridphysics/sheriff
  - gridphysics/chopper
  - gridphysics/superman
  - gridphysics/waitforbreakfast
  - gridphysics/cakybaky
